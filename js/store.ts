/** The storage callbacks, and a store for any key-value medium. */

/** A document's name: its session's id, or `undefined` for the project's list. */
export type DocumentName = string | undefined;

/** What to store. */
export interface Write {
  /** The document's new bytes. Absent if only its history grows. */
  file?: Uint8Array | undefined;
  /** Keep the bytes that this replaces as a backup. */
  backup: boolean;
  /** The text to append to the history, given how the history ends; `""` if it is empty or was just rotated. */
  history(tail: string): string | undefined;
}

export interface Store {
  /** Where a document is kept, for messages. */
  locate(name: DocumentName): string;
  /** A document's bytes, or `undefined` if it does not exist. It rejects if they cannot be read. It creates nothing. */
  read(name: DocumentName): Promise<Uint8Array | undefined>;
  /**
   * Calls `change` with the document's bytes and stores what it returns, with no other writer in between. The file is
   * replaced whole and durably, or the promise rejects and it is as it was. `change` is called again if the store
   * finds that another writer did get in between. A failure to append to the history does not reject.
   */
  update(name: DocumentName, change: (current: Uint8Array | undefined) => Promise<Write | undefined>): Promise<void>;
  /** All that is left of a document's history, oldest first. */
  readHistory(name: DocumentName): Promise<string>;
  /** Deletes a session's document and history. */
  remove(session: string): Promise<void>;
  /** Appends to the log, if the store keeps one and has been written to. It never throws. */
  log?(line: string): void;
}

/** How much of a history's end `Write.history` needs. */
export const HISTORY_TAIL = 64;

/** The size at which a history is rotated. It leaves room for the snapshot that starts the next one. */
export function historyLimit(fileBytes: number): number {
  return 2 ** 20 + 2 * fileBytes;
}

/** A medium that holds text by key, such as `localStorage`. */
export interface KeyValue {
  get(key: string): Promise<string | null | undefined> | string | null | undefined;
  set(key: string, value: string): unknown;
  remove(key: string): unknown;
  /** Runs `work` while no other user of the medium does. Needed only if other processes or tabs share it. */
  exclusive?(key: string, work: () => Promise<void>): Promise<void>;
}

/** Returns a function that runs jobs one after another, in the order given. */
export function serial(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}

/** A store over a key-value medium. `label` names the medium in messages. */
export function keyValueStore(medium: KeyValue, label: string): Store {
  const keyOf = (name: DocumentName) =>
    name === undefined ? "project" : `session/${encodeURIComponent(name.toWellFormed())}`;
  // A session's update may hold the project's inside it, so each kind has its own queue.
  const queues = { project: serial(), session: serial() };

  async function read(name: DocumentName): Promise<Uint8Array | undefined> {
    const text = await medium.get(keyOf(name));
    return typeof text === "string" ? new TextEncoder().encode(text) : undefined;
  }

  async function appendHistory(key: string, write: Write, fileBytes: number): Promise<void> {
    let history = (await medium.get(`${key}/history`)) ?? "";
    if (history.length > historyLimit(fileBytes)) {
      await medium.set(`${key}/history.1`, history);
      history = "";
    }
    await medium.set(`${key}/history`, history + (write.history(history.slice(-HISTORY_TAIL)) ?? ""));
  }

  return {
    locate: (name) => `${label} (${keyOf(name)})`,
    read,
    update(name, change) {
      const key = keyOf(name);
      const work = async () => {
        const current = await read(name);
        const write = await change(current);
        if (!write) return;
        if (write.backup && current) await medium.set(`${key}/backup`, new TextDecoder().decode(current));
        if (write.file) await medium.set(key, new TextDecoder().decode(write.file));
        await appendHistory(key, write, (write.file ?? current)?.length ?? 0).catch(() => {});
      };
      return queues[name === undefined ? "project" : "session"](() => medium.exclusive?.(key, work) ?? work());
    },
    async readHistory(name) {
      const parts = await Promise.all(["history.1", "history"].map((part) => medium.get(`${keyOf(name)}/${part}`)));
      return parts.join("\n");
    },
    async remove(session) {
      for (const part of ["", "/history", "/history.1", "/backup"]) await medium.remove(keyOf(session) + part);
    },
  };
}

/** A store that lasts as long as the process. */
export function memoryStore(): Store {
  const map = new Map<string, string>();
  return keyValueStore(
    { get: (key) => map.get(key), set: (key, value) => map.set(key, value), remove: (key) => map.delete(key) },
    "memory",
  );
}
