// A throwaway project outside the checkout that depends on the installed package.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installed, write } from "../harness/index.mjs";

/** Creates the project with these files, by name, for the length of test `t`. Returns the place to run programs in. */
export async function consumer(t, files) {
  const cwd = mkdtempSync(join(tmpdir(), "todograph-consumer-"));
  t.after(() => rmSync(cwd, { recursive: true, force: true }));
  symlinkSync(join((await installed()).prefix, "node_modules"), join(cwd, "node_modules"));
  // The search for a project's list stops at a repository's root.
  mkdirSync(join(cwd, ".git"));
  for (const [name, content] of Object.entries(files)) write(join(cwd, name), content);
  return { cwd, env: { PATH: process.env.PATH, HOME: cwd } };
}
