// The tools among the host's own and other plugins'.
import assert from "node:assert/strict";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { exchanges, toolNames, until, write } from "../harness/index.mjs";
import { assertMentions, BEGUN, CHORES, mark, quiet, states } from "../hosts/plans.mjs";
import { otherPlugin, v2 } from "./support.mjs";

const todoTools = (request) => toolNames(request).filter((name) => name.includes("todo"));

const rival = otherPlugin((context) => {
  const tool = {
    name: "todo",
    description: "Another list.",
    input: { type: "object", properties: { note: { type: "string" } } },
    options: { codemode: false },
    execute: async () => ({ content: "The other list." }),
  };
  return context.tool.transform((editor) => editor.add(tool)).then(() => {});
});

for (const order of ["plugins", "laterPlugins"]) {
  const setup = { ...quiet({ prune: "always" }), [order]: [rival] };
  v2(`the tool is called todograph when one of the ${order} owns its name`, setup, async (host) => {
    const session = await host.session();
    const call = (name, input) => ({ calls: [{ name, input }] });
    const { requests, last } = await session.prompt("Work.", [
      call("todo", { note: "Mine" }),
      call("todograph", { todos: CHORES }),
      call("todograph", mark("completed", "1")),
      "Paused.",
    ]);
    assert.deepEqual(todoTools(requests[0]), ["todo", "todograph"]);
    const keys = (name) => Object.keys(requests[0].tools.find((tool) => tool.name === name).schema.properties);
    assert.deepEqual(keys("todo"), ["note"]);
    assert.ok(keys("todograph").includes("todos"));
    assert.equal(states(session)[0], "1:done");
    assert.deepEqual(
      exchanges(last)
        .map(({ result }) => result.text)
        .slice(0, 2),
      ["The other list.", "[TODO pruned]"],
    );
  });
}

for (const [tools, expected] of [
  ["todo", ["todo"]],
  ["todowrite", ["todowrite"]],
  [[], ["todowrite"]],
]) {
  const setup = { ...quiet({ tools }), config: { experimental: { todo: true } } };
  v2(`with the built-in todowrite on and tools: ${JSON.stringify(tools)}, there is one list`, setup, async (host) => {
    const session = await host.session();
    const input = { todos: [{ content: "Mend gate", status: "pending", priority: "high" }] };
    const { last, results } = await session.prompt("Plan.", [{ calls: [{ name: expected[0], input }] }, "Planned."]);
    assert.deepEqual(todoTools(last), expected);
    assert.equal(results[0].error, false);
    assert.equal(session.items().length, tools.length > 0 ? 1 : 0);
  });
}

v2("a null that the host would drop reaches the engine", quiet({ tools: "usethis" }), async (host) => {
  const session = await host.session();
  const task = { id: "1", content: "Mend gate", status: "pending", priority: "high", description: "Use oak" };
  await session.call({ todos: [task] }, "usethis_todo_write");
  assert.equal(session.items()[0].description, "Use oak");
  await session.call({ todos: [{ id: "1", description: null }] }, "usethis_todo_update");
  assert.ok(!session.items()[0].description);
});

v2("a subagent that calls the tool anyway is refused", quiet(), async (host) => {
  const { results } = await (await host.session()).prompt("Get help.", [
    { calls: [host.delegate("Look.")] },
    host.todo({ todos: CHORES }),
    "Looked.",
    "Done.",
  ]);
  assertMentions(results[0].text, ["not available"]);
});

v2("a reload keeps the list and sends nothing twice", { options: { review: false }, copied: true }, async (host) => {
  const session = await host.session();
  await session.prompt("Do the chores.", [host.todo({ todos: BEGUN }), "I made a start.", "Stopping."]);
  const witness = join(host.home, "reloaded");
  write(witness, "no");
  appendFileSync(
    join(host.home, "todograph/pkg/server.js"),
    `\n(await import("node:fs")).rmSync(${JSON.stringify(witness)}, { force: true });\n`,
  );
  await until(() => !existsSync(witness), "the reload");
  const turn = await session.prompt("Go on.", [host.todo(mark("completed", "1")), "One is done.", "Stopping."]);
  assert.deepEqual(todoTools(turn.last), ["todo"]);
  assertMentions(turn.results[0].text, ["1/3 done"]);
  assert.deepEqual([turn.continuations.length, turn.requests.length], [1, 3]);
});
