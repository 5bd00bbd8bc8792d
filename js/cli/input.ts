/** Reads a file or standard input, without ever holding much more than the engine would accept. */

import { createReadStream } from "node:fs";

/** The bytes at `path`, or on standard input for `-`. It stops once past `limit`, so the engine refuses what is cut. */
export async function readInput(path: string, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    throw new Error(`Cannot read ${path === "-" ? "standard input" : path}: ${(error as Error).message}`);
  }
  return Buffer.concat(chunks);
}
