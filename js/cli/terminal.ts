/** What the command prints, and how it ends. */

import { styleText } from "node:util";

export const EXIT = { refused: 1, usage: 2, failed: 3 } as const;

type Style = Parameters<typeof styleText>[0];

/** The engine starts each task's row with the mark of its status, and follows the id with a label if it is urgent. */
const ROW = /^([ │├└─]*)(\[[ •~x!-]\])( \S+)( \[(?:CRIT|HIGH)\])?/gm;
const STYLES: Record<string, Style> = {
  "[•]": "cyan",
  "[~]": "blue",
  "[x]": "green",
  "[!]": "yellow",
  "[-]": "dim",
  " [CRIT]": "red",
  " [HIGH]": "yellow",
};

function tint(part = ""): string {
  const style = STYLES[part];
  return style ? styleText(style, part) : part;
}

/** The width to lay out for. Nothing is cut short for a pipe. */
export function columns(): number {
  return process.stdout.isTTY ? process.stdout.columns || 100 : 10_000;
}

export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  // JSON lets through some characters that steer a terminal.
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped));
}

/** Prints text that holds tasks' rows, in colour on a terminal. */
export function printRows(text: string): void {
  const colour = process.stdout.isTTY && process.stdout.hasColors();
  const paint = (_row: string, branch: string, mark: string, id: string, label?: string) =>
    branch + tint(mark) + styleText("dim", id) + tint(label);
  print(colour ? text.replace(ROW, paint) : text);
}

/** Prints the engine's reply. A refusal goes to standard error, unless it is wanted as data. */
export function printReply({ text, refused }: { text: string; refused: boolean }, json?: boolean): void {
  if (refused) process.exitCode = EXIT.refused;
  if (json) printJson({ text, refused });
  else if (refused) warn(text);
  else printRows(text);
}

/** Prints to standard error. A path or an argument in the text may hold control characters. */
export function warn(text: string): void {
  process.stderr.write(`${text.trimEnd().replace(/[^\P{Cc}\n]/gu, " ")}\n`);
}

/** A reader that has seen enough, such as `head`, is no failure. */
export function surviveClosedPipes(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    warn(`Cannot write the output: ${error.message}`);
    process.exitCode = EXIT.failed;
  });
}
