// The packed tarball is fit to publish.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { test } from "node:test";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { dependency, installed, readJson } from "../harness/index.mjs";
import { run } from "../harness/process.mjs";

const { prefix, folder, tarball } = await installed();
const manifest = readJson(join(folder, "package.json"));
const files = readdirSync(folder, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name));

test("publint has nothing to say", async () => {
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
  assert.deepEqual(
    messages.map((message) => formatMessage(message, pkg, { color: false })),
    [],
  );
});

test("attw finds the types of every module entry", async () => {
  const attw = [process.execPath, dependency("@arethetypeswrong/cli/dist/index.js"), tarball];
  const flags = ["--profile=esm-only", "--no-definitely-typed", "--exclude-entrypoints=todograph.wasm"];
  // attw also succeeds on a package that has no types at all.
  assert.match(await run([...attw, ...flags], { cwd: prefix }), /"todograph\/browser"/);
});

test("it installs as one package, with no install script and with Pi's entry", () => {
  const packages = readdirSync(join(prefix, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(packages, ["todograph"]);
  for (const script of ["preinstall", "install", "postinstall"]) assert.equal(manifest.scripts[script], undefined);
  for (const entry of manifest.pi.extensions) assert.ok(existsSync(join(folder, entry)), `${entry} is packed`);
});

test("no file names a folder of the machine that built it", () => {
  const { CARGO_HOME, CARGO_TARGET_DIR, RUSTUP_HOME } = process.env;
  const roots = [resolve(import.meta.dirname, "../.."), homedir(), CARGO_HOME, CARGO_TARGET_DIR, RUSTUP_HOME];
  const paths = [...roots.filter(Boolean).map((root) => join(root, "/")), ".cargo/registry", ".rustup/toolchains"];
  assert.ok(files.some((file) => file.endsWith(".wasm")));
  const leaks = files.flatMap((file) => {
    const bytes = readFileSync(file);
    return paths.filter((path) => bytes.includes(path)).map((path) => `${relative(folder, file)} names ${path}`);
  });
  assert.deepEqual(leaks, []);
});
