// dex, the peer for MCP and the command, on a local file only.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { write } from "../tests/harness/files.mjs";

const PROGRAM = fileURLToPath(new URL("node_modules/@zeeg/dex/dist/index.js", import.meta.url));

/** The size that the targets name. Larger lists are left to todograph alone, to keep the run short. */
export const DEX_SIZE = 1000;

/** Stores a workload for dex in `cwd`. Returns the command that runs dex on it, or nothing if it is too large. */
export function seedDex(cwd, { tasks }) {
  if (tasks.length > DEX_SIZE) return undefined;
  const now = new Date().toISOString();
  const line = ({ id, content, blockedBy }) => {
    const blocks = tasks.filter((other) => other.blockedBy.includes(id)).map((other) => other.id);
    return `${JSON.stringify({ id, name: content, created_at: now, updated_at: now, blockedBy, blocks })}\n`;
  };
  write(join(cwd, ".dex/tasks.jsonl"), tasks.map(line).join(""));
  return [process.execPath, PROGRAM, "--storage-path", join(cwd, ".dex")];
}
