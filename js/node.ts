/** The library's entry for Node and Bun. */

import { readFileSync } from "node:fs";
import { fileStore } from "./file-store.js";
import { findRoot, projectLayout } from "./layout.js";
import { type Settings, Todograph } from "./todograph.js";
import { loadWasm } from "./wasm.js";

export { fileStore } from "./file-store.js";
export * from "./index.js";
export { fileLayout, findRoot, type Layout, projectLayout } from "./layout.js";

/** Opens a project's lists: by default, those found from the current folder upwards. */
export async function open(settings: Partial<Settings> = {}): Promise<Todograph> {
  await loadWasm(async () => new WebAssembly.Module(readFileSync(new URL("./todograph.wasm", import.meta.url))));
  return new Todograph({ ...settings, store: settings.store ?? fileStore(projectLayout(findRoot(process.cwd()))) });
}
