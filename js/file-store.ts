/**
 * Lists in files.
 *
 * Beside each file is a folder, ignored by git, for its history, backups, lock and drafts. A writer takes the lock,
 * creates its draft, deletes every other draft, and only then reads the file. The lock may be broken while its holder
 * is merely suspended, but the next writer has then deleted that holder's draft, so its rename fails and it starts
 * again. The lock saves wasted work; the drafts keep writes from being lost.
 *
 * Calls are synchronous: they are short, and several times quicker than a trip through the thread pool.
 */

import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Layout } from "./layout.js";
import { type DocumentName, HISTORY_TAIL, historyLimit, type Store, type Write } from "./store.js";

/** How long a lock may go unrefreshed before it is broken. */
export const STALE_LOCK_MS = 2000;
const LOCK_WAIT_MS = 30_000;
const LOG_BYTES = 512 * 1024;
/** Files are read no further than this. It is past the engine's limit, so the engine refuses what is cut. */
const READ_BYTES = 64 * 2 ** 20 + 1;

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function withFile<T>(path: string, flags: string, use: (fd: number) => T): T {
  const fd = fs.openSync(path, flags);
  try {
    return use(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function readFile(path: string): Uint8Array | undefined {
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return undefined;
  return size < READ_BYTES ? unlessMissing(() => fs.readFileSync(path)) : new Uint8Array(READ_BYTES);
}

/** The file that `path` leads to, so that a symlink stays one and every route to a file takes the same lock. */
function target(path: string): string {
  const real = unlessMissing(() => fs.realpathSync.native(path));
  const dangling = !real && fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return real ?? (dangling ? target(fs.realpathSync.native(dirname(path)) + "/" + fs.readlinkSync(path)) : path);
}

/** The folder for all that belongs to a file but is not to be committed. */
export function sideFolder(path: string): string {
  const file = target(path);
  return join(dirname(file), `.${basename(file)}.d`);
}

function createIgnored(folder: string): void {
  if (fs.existsSync(join(folder, ".gitignore"))) return;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, ".gitignore"), "*\n");
}

/** Moves a file that has passed `limit` to `.1`, over the one before. Returns its size now. */
function rotate(path: string, limit: number): number {
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= limit) return size;
  fs.renameSync(path, `${path}.1`);
  return 0;
}

function appendHistory(side: string, write: Write, fileBytes: number): void {
  const path = join(side, "history.jsonl");
  const size = rotate(path, historyLimit(fileBytes));
  withFile(path, "a+", (fd) => {
    const tail = Buffer.alloc(Math.min(size, HISTORY_TAIL));
    fs.readSync(fd, tail, 0, tail.length, size - tail.length);
    fs.writeFileSync(fd, write.history(tail.toString()) ?? "");
  });
}

/** Waits for the lock, and returns the function that releases it. */
async function lock(side: string): Promise<() => void> {
  const { lockSync } = (await import("proper-lockfile")).default;
  const options = { realpath: false, lockfilePath: join(side, "lock"), stale: STALE_LOCK_MS, fs, onCompromised() {} };
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; ) {
    try {
      return lockSync(side, options);
    } catch (error) {
      if (codeOf(error) !== "ELOCKED" || Date.now() > deadline) throw error;
      await new Promise((wake) => setTimeout(wake, 2 + Math.random() * 20));
    }
  }
}

/** One attempt at an update. False if another writer broke the lock, and nothing was written. */
async function transact(path: string, side: string, change: Parameters<Store["update"]>[1]): Promise<boolean> {
  const draft = join(side, `${process.pid}-${Math.random().toString(36).slice(2)}.draft`);
  const fd = fs.openSync(draft, "wx");
  try {
    for (const other of fs.readdirSync(side).map((name) => join(side, name))) {
      if (other.endsWith(".draft") && other !== draft) fs.rmSync(other, { force: true });
    }
    const current = readFile(path);
    const write = await change(current);
    if (!write) return true;
    if (write.file) {
      const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode;
      if (mode !== undefined) fs.accessSync(path, fs.constants.W_OK);
      if (mode !== undefined) fs.fchmodSync(fd, mode);
      if (write.backup && current)
        fs.writeFileSync(join(side, `backup-${Date.now()}.json`), current, { mode, flush: true });
      fs.writeFileSync(fd, write.file);
      fs.fsyncSync(fd);
      if (!unlessMissing(() => fs.renameSync(draft, path) ?? true)) return false;
      // Windows cannot open a folder, and needs no such flush.
      if (process.platform !== "win32") withFile(dirname(path), "r", fs.fsyncSync);
    }
    try {
      appendHistory(side, write, (write.file ?? current)?.length ?? 0);
    } catch {
      // The next writer sees that the history stops short, and starts with a snapshot.
    }
    return true;
  } finally {
    fs.closeSync(fd);
    fs.rmSync(draft, { force: true });
  }
}

/** Says which file a system error is about. Other errors already say what is wrong. */
function explain(error: unknown, failure: string): unknown {
  return codeOf(error) ? new Error(`${failure}: ${(error as Error).message}`, { cause: error }) : error;
}

export function fileStore(layout: Layout): Store {
  const locate = (name: DocumentName) => (name === undefined ? layout.project() : layout.session(name));
  return {
    locate,
    async read(name) {
      try {
        return readFile(locate(name));
      } catch (error) {
        throw explain(error, `Cannot read ${locate(name)}`);
      }
    },
    async update(name, change) {
      try {
        const path = target(locate(name));
        const side = sideFolder(path);
        if (name !== undefined) createIgnored(dirname(locate(name)));
        createIgnored(side);
        for (let done = false; !done; ) {
          const release = await lock(side);
          done = await transact(path, side, change).finally(() => {
            try {
              release();
            } catch {
              // It was broken meanwhile.
            }
          });
        }
      } catch (error) {
        throw explain(error, `Nothing was saved to ${locate(name)}`);
      }
    },
    async readHistory(name) {
      const read = (file: string) => unlessMissing(() => fs.readFileSync(join(sideFolder(locate(name)), file), "utf8"));
      return ["history.jsonl.1", "history.jsonl"].map(read).join("\n");
    },
    async remove(session) {
      const path = locate(session);
      for (const doomed of [sideFolder(path), path]) fs.rmSync(doomed, { recursive: true, force: true });
    },
    log(line) {
      try {
        const path = layout.log();
        if (rotate(path, LOG_BYTES) > 0 || !line.includes("] READ")) fs.appendFileSync(path, line);
      } catch {
        // The log is a convenience, and no call should fail for it.
      }
    },
  };
}
