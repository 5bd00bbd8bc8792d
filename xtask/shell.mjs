// Runs programs from the repository's root.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program to its end, and ends this one with its exit code if it fails. */
export function run(program, args, options = {}) {
  const { status, error, stdout } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
  return stdout?.toString().trim();
}

/** Runs a program and returns what it printed. */
export function output(program, args) {
  return run(program, args, { stdio: ["ignore", "pipe", "inherit"] });
}
