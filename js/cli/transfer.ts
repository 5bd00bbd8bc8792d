/** Import and export. */

import { loadExchange } from "./exchange.js";
import { readInput } from "./input.js";
import { findPlace, findPlaceToRead, openAsPerson, type Shared } from "./place.js";
import { print, printReply } from "./terminal.js";

export async function importFile(path: string, options: Shared & { tag?: string; dryRun?: boolean }): Promise<void> {
  const place = findPlace(options);
  const { store, session } = place;
  const input = await readInput(path, (await openAsPerson(place)).setup.fileLimit);
  const { Import } = loadExchange();
  const plan = (current?: Uint8Array) => new Import(store.locate(session), current, input, options.tag, Date.now());

  // Like any write, it takes the lock and creates files only if it has something to store.
  let result = plan(await store.read(session));
  if (result.file && !options.dryRun) {
    await store.update(session, async (current) => {
      result.free();
      result = plan(current);
      const { file, backup } = result;
      return file && { file, backup, history: (tail) => result.history(tail, session, Date.now()) };
    });
    store.log?.(`[${new Date().toISOString()}] IMPORT: ${result.report.split("\n")[0]}\n`);
  }
  const { refused, report } = result;
  const ending = options.dryRun ? "\nThis was a dry run; nothing changed." : "";
  const text = refused ? `Cannot import ${path}: ${report}. Nothing changed.` : report + ending;
  printReply({ text, refused }, options.json);
}

export async function exportList(options: Shared & { format: string }): Promise<void> {
  const { store, session } = findPlaceToRead(options);
  const json = options.json === true || options.format === "json";
  print(loadExchange().exportList(store.locate(session), await store.read(session), json));
}
