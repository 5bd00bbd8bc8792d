// Lists, screens and neighbouring extensions for the Pi tests.
import { fileURLToPath } from "node:url";
import { scenario, write } from "../harness/index.mjs";

export const onPi = (title, setup, body) => scenario(title, { ...setup, hosts: ["pi"] }, body);

/** An extension that stands for the permission gates and subagent spawners that people install beside ours. */
export const NEIGHBOUR = fileURLToPath(new URL("neighbour.js", import.meta.url));

/** Writes the project's list from outside, with ids from T-001. An item is a title or its stored fields. */
export function writeList(host, items) {
  const stored = items.map((item, i) => ({
    id: `T-${String(i + 1).padStart(3, "0")}`,
    status: "pending",
    ...(typeof item === "string" ? { text: item } : item),
  }));
  write(host.projectList, { version: 1, counter: items.length, items: stored });
}

/** The lines of the widget's frame, or none. */
export function frameOf(screen) {
  const lines = screen.split("\n");
  const top = lines.findLastIndex((line) => line.startsWith("┌─ TODO"));
  const bottom = lines.findLastIndex((line) => line.startsWith("└─"));
  return top < 0 ? [] : lines.slice(top, bottom + 1);
}

/** Opens the TUI for one test. */
export async function openTui(host, t, size) {
  const tui = await host.tui(size);
  t.after(tui.close);
  return { ...tui, waitForWidget: (text) => tui.waitFor((screen) => frameOf(screen).join("\n").includes(text)) };
}
