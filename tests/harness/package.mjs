// The package as a user gets it: packed, then installed outside the checkout.
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { write } from "./files.mjs";
import { run } from "./process.mjs";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const TARBALL = "todograph.tgz";

function fingerprint(root) {
  if (!existsSync(join(root, "pkg"))) throw new Error("There is no pkg/ to test. Run `npm run build` first.");
  const built = readdirSync(join(root, "pkg"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
  const hash = createHash("sha256");
  for (const file of ["package.json", ...built.sort()]) hash.update(`${file}\0`).update(readFileSync(join(root, file)));
  return hash.digest("hex").slice(0, 16);
}

/** Prepared aside and renamed into place, so that parallel runs see a whole installation or none. */
async function install(root, target) {
  const staging = mkdtempSync(`${target}-`);
  const npm = (...args) => run(["npm", ...args, "--ignore-scripts", "--no-update-notifier"], { cwd: staging });
  try {
    await npm("pack", root);
    renameSync(join(staging, readdirSync(staging)[0]), join(staging, TARBALL));
    write(join(staging, "package.json"), { private: true });
    await npm("install", `./${TARBALL}`, "--prefer-offline", "--no-audit", "--no-fund");
    renameSync(staging, target);
  } catch (error) {
    rmSync(staging, { recursive: true, force: true });
    if (!existsSync(target)) throw error;
  }
}

/** Installs once per content of pkg/. Returns the installed `folder`, the `tarball` and the `prefix` holding both. */
export async function installed(root = repository) {
  const prefix = join(tmpdir(), `todograph-package-${fingerprint(root)}`);
  if (!existsSync(prefix)) await install(root, prefix);
  return { prefix, folder: join(prefix, "node_modules/todograph"), tarball: join(prefix, TARBALL) };
}
