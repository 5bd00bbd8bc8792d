/** The library's entry for Node and Bun. */

import { fileStore } from "./file-store.js";
import { findRoot, projectLayout } from "./layout.js";
import { type Settings, Todograph } from "./todograph.js";
import { loadWasmFile } from "./wasm-file.js";

export { fileStore } from "./file-store.js";
export * from "./index.js";
export { fileLayout, findRoot, type Layout, projectLayout } from "./layout.js";

/** Opens a project's lists: by default, those found from the current folder upwards. */
export async function open(settings: Partial<Settings> = {}): Promise<Todograph> {
  await loadWasmFile();
  return new Todograph({ ...settings, store: settings.store ?? fileStore(projectLayout(findRoot(process.cwd()))) });
}
