// The guards on automatic messages that only OpenCode V2 needs.
import assert from "node:assert/strict";
import { CONTINUATION, messages, userTexts } from "../harness/index.mjs";
import { BEGUN, mark } from "../hosts/plans.mjs";
import { finish, v2 } from "./support.mjs";

const agents = {
  reader: { mode: "primary", permissions: [{ action: "edit", resource: "*", effect: "deny" }] },
  brief: { mode: "primary", steps: 2 },
};
const setup = { options: { review: false }, config: { agents } };
const STOP = "I made a start.";

v2("an agent that may not edit is not continued", setup, async (host) => {
  const session = await host.session({ agent: "reader" });
  const { requests } = await session.prompt("Work.", [host.todo({ todos: BEGUN }), STOP]);
  assert.equal(requests.length, 2);
  assert.match(session.stored().session.status, /may not edit/);
});

v2("an agent's limit on steps is not undone by a continuation", setup, async (host) => {
  const session = await host.session({ agent: "brief" });
  const { requests } = await session.prompt("Work.", [host.todo({ todos: BEGUN }), STOP]);
  assert.equal(requests.length, 2);
  assert.equal(session.items().length, 3);
});

v2("a queued prompt ends the job when it is delivered, not when it is typed", setup, async (host) => {
  const session = await host.session();
  const queueing = async () => {
    await host.api("POST", `/api/session/${session.id}/prompt`, { text: "What is the time?", delivery: "queue" });
    return host.todo({ todos: BEGUN });
  };
  const { requests, last } = await session.prompt("Work.", [queueing, STOP, "It is noon."]);
  assert.equal(requests.length, 3);
  assert.deepEqual(userTexts(last), ["Work.", "What is the time?"]);
});

v2("the built-in goal is not doubled, and ours resume once the user has written", setup, async (host) => {
  const session = await host.session();
  const verdict = (verdict) => JSON.stringify({ verdict, reason: "The gate", next_step: "Carry on" });
  const from = host.model.requests.length;
  const steering = async () => {
    await host.api("POST", `/api/session/${session.id}/prompt`, { text: "Use oak." });
    return { calls: [host.read()] };
  };
  host.model.play([
    steering,
    host.todo({ todos: BEGUN }),
    STOP,
    verdict("continue"),
    host.todo(mark("completed", "1")),
    STOP,
    verdict("blocked"),
  ]);
  await host.api("POST", `/api/session/${session.id}/command`, { name: "goal", text: "Ready the yard" });
  await finish(host, session.id);
  const requests = host.model.requests.slice(from).filter(({ kind }) => kind === "turn");
  assert.equal(requests.length, 7);
  assert.deepEqual(messages(requests.at(-1).blocks, CONTINUATION), []);
  assert.match(session.stored().session.status, /goal/);

  const turn = await session.prompt("Go on.", [host.todo(mark("in_progress", "2")), STOP, "Stopping."]);
  assert.equal(turn.continuations.length, 1);
});
