// Waiting on conditions. The time-outs are generous because they only matter when something is already wrong.
import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `check` gives something truthy, and returns that. `what` (text or a function) words the time-out. */
export async function until(check, what, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${typeof what === "function" ? what() : what}`);
    await sleep(20);
  }
}
