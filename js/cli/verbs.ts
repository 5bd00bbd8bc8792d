/** The verbs of `/todo`, and the default tool, from a shell. */

import type { Command } from "../generated/todograph.js";
import { readInput } from "./input.js";
import { findPlace, findPlaceToRead, openAsCaller, openAsPerson, type Shared } from "./place.js";
import { columns, printJson, printReply } from "./terminal.js";

export type Flags = Shared & Pick<Command, "priority" | "assignee" | "blockedBy" | "limit">;

const NEXT_TASKS = 5;
/** More than a list can hold. */
export const ALL = 2 ** 30;

export async function obey(verb: string, words: string[], flags: Flags): Promise<void> {
  const place = (["list", "next", "show"].includes(verb) ? findPlaceToRead : findPlace)(flags);
  const graph = await openAsPerson(place);
  const rest = words.join(" ");
  const { priority, assignee, blockedBy = [], limit = verb === "next" ? NEXT_TASKS : ALL } = flags;
  if (flags.json && (verb === "list" || verb === "next")) {
    printJson(await graph.tasks({ next: verb === "next", filter: rest, limit }, place.session));
    return;
  }
  const command = { line: `${verb} ${rest}`, priority, assignee, blockedBy, limit, columns: columns() };
  printReply(await graph.command(command, place.session), flags.json);
}

export async function call(json: string, flags: Shared): Promise<void> {
  const graph = await openAsCaller(findPlace(flags));
  // Decoding drops a byte-order mark. A few bytes of slack keep a call that was cut over the limit all the same.
  const text = json === "-" ? new TextDecoder().decode(await readInput("-", graph.setup.callLimit + 3)) : json;
  printReply(await graph.call(text), flags.json);
}
