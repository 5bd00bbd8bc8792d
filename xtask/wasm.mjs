// Compiles the engine to wasm and generates its bindings.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { output, root, run } from "./shell.mjs";

export const TARGET = "wasm32-unknown-unknown";

/** Writes `todograph.js`, `todograph.d.ts` and `todograph_bg.wasm` into `folder`. */
export function buildWasm(folder, features = []) {
  if (!existsSync(output("rustc", ["--print", "target-libdir", "--target", TARGET]))) {
    run("rustup", ["target", "add", TARGET]);
  }
  // Panic messages name source files, which must not give away the builder's folders.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const env = {
    ...process.env,
    CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${join(cargoHome, "registry", "src")}=crates`,
  };
  run("cargo", ["build", "--locked", "--release", "--lib", "--target", TARGET, "--features", features.join()], { env });
  const wasm = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), TARGET, "release", "todograph.wasm");
  const flags = [
    "--target",
    "web",
    "--experimental-reset-state-function",
    "--omit-default-module-path",
    "--remove-name-section",
    "--remove-producers-section",
  ];
  run("cargo", [
    "run",
    "--quiet",
    "--locked",
    "--package",
    "xtask",
    "--bin",
    "bindgen",
    "--",
    wasm,
    ...flags,
    "--out-dir",
    folder,
  ]);
}
