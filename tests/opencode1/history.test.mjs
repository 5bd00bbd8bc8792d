// Notices keep their place in the history, and a list follows the host's moves however they are combined.
import assert from "node:assert/strict";
import { assertAppendOnly, BRIEF, messages, NOTICE, news, until, userTexts } from "../harness/index.mjs";
import { assertMentions, BEGUN, mark, quiet, states } from "../hosts/plans.mjs";
import { inV1, transcript } from "./support.mjs";

const setup = { ...quiet({ prune: "always" }), config: { compaction: { tail_turns: 2 } } };
const EARLIER = ["1:in-progress", "2:pending", "3:pending"];
const LATER = ["1:done", "2:pending", "3:pending"];

const becomes = (session, expected) =>
  until(
    () => states(session).join() === expected.join(),
    () => `${expected}, not ${states(session)}`,
  );

const reword = (session, text) =>
  session.edit(({ items }) => {
    items[2].text = text;
  });

async function twoTurns(host) {
  const session = await host.session();
  await session.prompt("Begin.", [host.todo({ todos: BEGUN }), "Begun."]);
  await session.prompt("Go on.", [host.todo(mark("completed", "1")), "Paused."]);
  return session;
}

inV1("an edit during a turn is told at the next step, and stays at that place", setup, async (host) => {
  const session = await twoTurns(host);
  const editing = (text) => () => {
    reword(session, text);
    return { calls: [host.read()] };
  };
  const { requests } = await session.prompt("Read.", [editing("Split the logs"), editing("Sweep shed"), "Read."]);
  assert.equal(requests.length, 3);
  assertMentions(messages(news(requests[1]), NOTICE).join(), ["Split the logs"]);
  assertMentions(messages(news(requests[2]), "[todograph]").join(), ["Sweep shed"]);
  assert.equal((await transcript(host, session)).filter(({ info }) => info.role === "user").length, 3);

  await host.restart();
  const fork = await session.fork();
  assertAppendOnly([...requests, (await session.prompt("Thanks.")).last]);
  const { blocks } = (await fork.prompt("Thanks.")).last;
  assert.deepEqual(blocks.slice(0, requests[2].blocks.length), requests[2].blocks);
});

inV1("a notice in the turns that a compaction keeps gives way to the brief", setup, async (host) => {
  const session = await twoTurns(host);
  reword(session, "Split the logs");
  assert.equal(messages((await session.prompt("Hello.")).last.blocks, NOTICE).length, 1);
  await session.compact();
  const { last } = await session.prompt("Where were we?");
  assert.ok(userTexts(last).includes("Hello."));
  assert.deepEqual([messages(last.blocks, NOTICE).length, messages(last.blocks, BRIEF).length], [0, 1]);
});

inV1("a user's message that begins like ours is not pruned", setup, async (host) => {
  const pasted = "[todograph] Automatic continuation; what does this mean?";
  const script = [host.todo({ todos: BEGUN }), host.todo(mark("completed", "1")), "It is a nudge."];
  const { last } = await (await host.session()).prompt(pasted, script);
  assertMentions(JSON.stringify(last.blocks), ["[TODO pruned]"]);
  assert.deepEqual(userTexts(last), [pasted]);
});

inV1("undo, redo and a fork move the list without waiting for a prompt", setup, async (host) => {
  const session = await twoTurns(host);
  await session.undo("Go on.");
  await becomes(session, EARLIER);
  await host.restart();
  await session.redo();
  await becomes(session, LATER);
  await becomes(await session.fork("Go on."), EARLIER);
});

inV1("undo in a fork reaches back to before the fork", setup, async (host) => {
  const fork = await (await twoTurns(host)).fork();
  await becomes(fork, LATER);
  await fork.undo("Go on.");
  await becomes(fork, EARLIER);
  await fork.redo();
  await becomes(fork, LATER);
});

inV1("an undo that a compaction made final is not redone later", setup, async (host) => {
  const session = await twoTurns(host);
  await session.undo("Go on.");
  await session.compact();
  await host.restart();
  await host.api("PATCH", `/session/${session.id}`, { title: "Chores" });
  await session.prompt("Where were we?");
  assert.deepEqual(states(session), EARLIER);
});
