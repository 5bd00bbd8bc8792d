// Small file helpers.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Writes text as it is and anything else as indented JSON, creating the folder. */
export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
}

/** A file of a test dependency. Binaries are found this way because both OpenCode packages claim the same bin name. */
export const dependency = (path) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));
