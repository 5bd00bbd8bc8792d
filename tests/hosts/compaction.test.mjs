// The model is told its open work once when it cannot know it: after compaction, in a new session, after an edit.
import assert from "node:assert/strict";
import { assertExtends, BRIEF, FULL_CONTEXT, messages, NOTICE, news, SUMMARY, scenario } from "../harness/index.mjs";
import { assertMentions, BEGUN, CHORES, mark, quiet } from "./plans.mjs";

const OBJECTIVE = "Ready the yard for winter";
const REWORD = { action: "edit", todos: [{ id: "3", content: "Split the logs" }] };

async function planned(host) {
  const session = await host.session();
  await session.call({ objective: OBJECTIVE, todos: BEGUN });
  return session;
}

/** The request after a compaction has one brief, at the latest revision, and the one after that keeps it as it is. */
async function assertBriefed(session, request) {
  assertMentions(JSON.stringify(request.blocks), [SUMMARY]);
  const briefs = messages(request.blocks, BRIEF);
  assert.equal(briefs.length, 1);
  assertMentions(briefs[0], [OBJECTIVE, "Mend gate", "Oil hinges", "Split the logs"], ["Stack wood"]);
  await session.call(mark("completed", "1"));
  const { last } = await session.prompt("Thanks.");
  assertExtends(request, last);
  assert.equal(messages(last.blocks, BRIEF).length, 1);
}

scenario("a manual compaction is followed by the brief, and by no extra turn", quiet(), async (host) => {
  const session = await planned(host);
  await session.call(REWORD);
  assert.equal((await session.compact()).requests.length, 0);
  const { requests } = await session.prompt("Where were we?");
  assert.equal(requests.length, 1);
  await assertBriefed(session, requests[0]);
});

for (const [cause, steps] of [
  ["a full context", (host) => [{ calls: [host.read()] }, { ...host.todo(REWORD), usage: FULL_CONTEXT }]],
  ["an overflow error", (host) => [host.todo(REWORD), { error: "overflow" }]],
]) {
  scenario(`the compaction after ${cause} is followed by the brief, and by no extra turn`, quiet(), async (host) => {
    const session = await planned(host);
    const { requests } = await session.prompt("Go on.", [...steps(host), "Paused."]);
    assert.equal(requests.length, 3);
    await assertBriefed(session, requests[2]);
  });
}

scenario("a second compaction leaves only the newer brief", quiet(), async (host) => {
  const session = await planned(host);
  await session.compact();
  await session.call(REWORD);
  await session.prompt("Thanks.");
  await session.compact();
  await assertBriefed(session, (await session.prompt("Where were we?")).last);
});

scenario("a compaction with no open work adds nothing", quiet(), async (host) => {
  const session = await planned(host);
  await session.call(mark("completed", "1", "2", "3"));
  await session.compact();
  const { last } = await session.prompt("Anything else?");
  assertMentions(JSON.stringify(last.blocks), [SUMMARY], [BRIEF]);
});

scenario("a new session on a project list hears of its open tasks once", quiet({ scope: "project" }), async (host) => {
  await (await host.session()).call({ todos: CHORES });
  const session = await host.session();
  const first = (await session.prompt("Hello.")).last;
  const second = (await session.prompt("Hello again.")).last;
  assertMentions(messages(first.blocks, BRIEF).join(), ["Mend gate", "Stack wood"]);
  assertExtends(first, second);
  assert.equal(messages(second.blocks, BRIEF).length, 1);
});

scenario("a person's edit is announced once, at the next request", quiet(), async (host) => {
  const session = await planned(host);
  const before = (await session.prompt("Thanks.")).last;
  session.edit(({ items }) => {
    items[2].text = "Split the logs";
  });
  const first = (await session.prompt("Hello.")).last;
  const second = (await session.prompt("Hello again.")).last;
  assertMentions(messages(news(first), NOTICE).join(), ["Split the logs"]);
  assertExtends(before, first);
  assertExtends(first, second);
  assert.equal(messages(second.blocks, NOTICE).length, 1);
});
