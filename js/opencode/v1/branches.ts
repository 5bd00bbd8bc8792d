/** Makes a session's list follow the host's undo, redo and forks. */

import type { Context } from "./context.js";
import type { Part, SessionInfo } from "./host.js";
import { markOf } from "./marks.js";

/** No event says that a fork is complete. It is taken to be when no part has been copied for this long. */
const COPY_PAUSE_MS = 400;

export class Branches {
  readonly #context: Context;
  /** The forks that are being copied. */
  readonly #copying = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** A session was updated. An undo sets its `revert`, and a redo clears it. */
  updated(info: SessionInfo): void {
    const context = this.#context;
    const state = context.state(info.id);
    const undone = info.revert?.messageID ?? null;
    state.info = info;
    if (undone === state.undone) return;
    state.undone = undone;
    const { graph } = context.plugin;
    // After a restart it is not known whether there was an undo. Without one, the engine ignores a redo.
    if (undone === null) return void context.enqueue(() => graph.ask("rewind", { type: "redo" }, info.id));
    const undoneAt = this.#timeOf(info.id, undone).catch(context.fail);
    void context.enqueue(async () => {
      const to = await undoneAt;
      if (to !== undefined) await graph.ask("rewind", { type: "undo", to }, info.id);
    });
  }

  /** The host deletes undone messages when the conversation goes on. It then clears `revert`, which is no redo. */
  messageRemoved(session: string): void {
    this.#context.state(session).undone = null;
  }

  /** A part was stored. One that was written in another session shows that a fork is being made. */
  partStored(session: string, part: Part): void {
    const source = markOf(part).session;
    if (!this.#copying.has(session) && (source === undefined || source === session)) return;
    clearTimeout(this.#copying.get(session));
    const adopt = async () => {
      await this.adopt(session, () => this.#copying.get(session) === timer).catch(this.#context.fail);
      if (this.#copying.get(session) === timer) this.#copying.delete(session);
    };
    const timer = setTimeout(() => this.#context.enqueue(adopt), COPY_PAUSE_MS);
    this.#copying.set(session, timer);
  }

  /** If the session is a fork with no message of its own yet, gives it the list that its source had at that point. */
  async adopt(session: string, isComplete = () => true): Promise<void> {
    const { api, plugin } = this.#context;
    const state = this.#context.state(session);
    if (state.adopted) return;
    const forkedAt = (await this.#context.info(session)).time.created;
    const end = (await api.messages(session, 1))[0]?.info.time.created ?? forkedAt;
    const copies = end < forkedAt ? await api.messages(session) : [];
    const source = copies.flatMap(({ parts }) => parts.flatMap((part) => markOf(part).session ?? [])).at(-1);
    if (source !== undefined && source !== session) {
      const next = (await api.messages(source)).find(({ info }) => info.time.created > end);
      const at = Math.min(forkedAt, next?.info.time.created ?? forkedAt);
      if (!isComplete()) return;
      await plugin.graph.ask("rewind", { type: "fork", source, at }, session);
    }
    state.adopted = true;
  }

  close(): void {
    for (const timer of this.#copying.values()) clearTimeout(timer);
  }

  /** When an undone message was written. If a prompt has already deleted it, when the conversation before it ended. */
  async #timeOf(session: string, message: string): Promise<number> {
    const { api } = this.#context;
    try {
      return (await api.message(session, message)).info.time.created;
    } catch {
      const kept = (await api.messages(session)).findLast(({ info }) => info.id < message)?.info.time;
      return kept?.completed ?? kept?.created ?? 0;
    }
  }
}
