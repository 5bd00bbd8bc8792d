// Files as releases, other tools and people leave them. The fixtures are never edited: every release must open them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { write } from "../harness/files.mjs";
import { accept, fixture, project, titled, titles } from "./support.mjs";

const PROJECT = fixture("project-1.json");
const TASKS = ["T-001 Mend gate completed high ", "T-002 Oil café hinges in_progress medium T-001"];
const summary = async (graph, session) =>
  (await graph.tasks({}, session)).map((t) => `${t.id} ${t.content} ${t.status} ${t.priority} ${t.blockedBy}`);

async function holding(content, path = ".todograph/todo.json", settings = {}) {
  const place = await project(settings);
  write(join(place.root, path), "");
  fs.writeFileSync(join(place.root, path), content);
  return place;
}

test("a version 1 project file opens, and its history can be undone", async () => {
  const { graph, side } = await holding(PROJECT);
  write(join(side, "history.jsonl"), fixture("history-1.jsonl"));
  assert.deepEqual(await summary(graph), TASKS);
  await graph.command("undo", "s");
  assert.deepEqual(await summary(graph), [
    "T-001 Mend gate pending high ",
    "T-002 Oil café hinges pending medium T-001",
  ]);
});

test("a version 1 session file opens with its plan, report and markers", async () => {
  const { graph } = await holding(fixture("session-1.json"), ".todograph/session-todo/s.json", {
    defaultScope: "session",
  });
  assert.deepEqual(await titles(graph, "s"), ["Mend gate", "Oil café hinges"]);
  assert.match(await graph.ask("endpoint", "snapshot", "s"), /A sound gate.*The gate is mended/s);
  assert.equal((await graph.ask("event", { type: "turn_ended", insideHook: true }, "s")).send, undefined);
});

for (const [name, path, session] of [
  ["pi-todo.json", ".pi/todo.json"],
  ["usethis-todo.json", ".opencode/session-todo/s.json", "s"],
  ["usethis-todo.json", ".opencode/session-todos/s.json", "s"],
]) {
  test(`${name} opens at ${path}, and is backed up once, before the first rewrite`, async () => {
    const { graph, root, reopen } = await holding(fixture(name), path, {
      defaultScope: session ? "session" : "project",
    });
    assert.deepEqual(await summary(graph, session), TASKS);
    assert.equal(fs.readFileSync(join(root, path), "utf8"), fixture(name));
    for (const title of ["Stack wood", "Label jars"]) await accept(graph, titled(title), session);
    const side = join(root, path.replace(/[^/]+$/, ".$&.d"));
    const backups = fs.readdirSync(side).filter((entry) => entry.startsWith("backup-"));
    assert.deepEqual(
      backups.map((entry) => fs.readFileSync(join(side, entry), "utf8")),
      [fixture(name)],
    );
    const tasks = await (await reopen()).tasks({}, session);
    assert.deepEqual([tasks.length, tasks[0].createdAt], [4, "2026-07-05T19:02:00Z"]);
  });
}

const SAVED = {
  "a byte-order mark": `\ufeff${PROJECT}`,
  "UTF-16": Buffer.from(`\ufeff${PROJECT}`, "utf16le"),
  CRLF: PROJECT.replaceAll("\n", "\r\n"),
  tabs: JSON.stringify(JSON.parse(PROJECT), null, "\t"),
  "one line": JSON.stringify(JSON.parse(PROJECT)),
  "comments and trailing commas": `// Ours\n${PROJECT.replace("}\n  ]", "},\n  ]")}`,
  "other spellings": PROJECT.replace('"done"', '"Completed"')
    .replace("in-progress", "IN PROGRESS")
    .replace("high", "P1"),
  "other key names": PROJECT.replace("items", "Tasks")
    .replaceAll('"text"', '"title"')
    .replaceAll("blockedBy", "depends_on"),
};
for (const [form, content] of Object.entries(SAVED)) {
  test(`a file with ${form} gives the same tasks, also after a write`, async () => {
    const { graph, reopen } = await holding(content);
    assert.deepEqual(await summary(graph), TASKS);
    await accept(graph, titled("Stack wood"));
    assert.deepEqual(await summary(await reopen()), [...TASKS, "T-003 Stack wood pending medium "]);
  });
}

test("numbers serve as ids, and unknown keys and line endings survive a change", async () => {
  const items = [
    { id: 1, text: "Mend gate", estimate: { hours: 2 } },
    { id: 2, text: "Oil hinges", blockedBy: [1] },
  ];
  const { graph, text } = await holding(JSON.stringify({ team: ["a"], items }, null, 2).replaceAll("\n", "\r\n"));
  await accept(graph, { todos: [{ id: "1", status: "completed" }] });
  assert.ok((await graph.tasks())[1].available);
  assert.deepEqual([JSON.parse(text()).team, JSON.parse(text()).items[0].estimate], [["a"], { hours: 2 }]);
  assert.doesNotMatch(text(), /[^\r]\n/);
});

test("a number in an unknown key keeps every digit when its task changes", async () => {
  const numbers = "[12345678901234567890123,0.30000000000000004,1.7832781209999997e+93]";
  const { graph, text } = await holding(`[{"id": "1", "text": "Mend gate", "readings": ${numbers}}]`);
  await accept(graph, { todos: [{ id: "1", status: "completed" }] });
  assert.ok(text().includes(numbers), text());
});

test("of two times under one key, the last is read", async () => {
  const { graph } = await holding('[{"text": "Mend gate", "updatedAt": "July", "updatedAt": "2026-07-05T19:02:00Z"}]');
  const [{ updatedAt, custom }] = await graph.tasks();
  assert.deepEqual([updatedAt, custom], ["2026-07-05T19:02:00Z", {}]);
});

test("another tool's session key is kept, and not taken for ours", async () => {
  const { graph, reopen, text } = await holding('{"session": {"record": 1}, "items": ["Mend gate"]}');
  await accept(graph, titled("Oil hinges"));
  assert.deepEqual(await titles(await reopen()), ["Mend gate", "Oil hinges"]);
  assert.deepEqual(JSON.parse(text()).otherSession, { record: 1 });
});

test("a task's text may look like a merge conflict", async () => {
  const { graph, reopen } = await project();
  const description = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side";
  await accept(graph, { todos: [{ content: "<<<<<<< HEAD", description }] });
  assert.equal((await (await reopen()).tasks())[0].description, description);
});

const DAMAGED = {
  "is cut short": [PROJECT.slice(0, 200), /line \d+: the file is cut short.*doctor --repair/],
  "is empty": ["", /line 1: the file is cut short/],
  "holds merge markers": [PROJECT.replace('  "items"', '<<<<<<< HEAD\n  "items"'), /line 4: git left a merge conflict/],
  "repeats an id": [PROJECT.replace("T-002", "T-001"), /line \d+: the id T-001 is also used at line 5.*doctor/],
  "has two lists": [PROJECT.replace("\n  ]", '\n  ],\n  "items": []'), /line \d+: there is a second "items" list/],
  "has an unknown status": [PROJECT.replace('"done"', '"dne"'), /line 5: .*"dne" is not a status/],
  "gives a task two statuses": [PROJECT.replace('"done"', '"done", "status": "ready"'), /line 5: .*different status/],
  "is not UTF-8": [Buffer.from(PROJECT, "latin1"), /line \d+: this is not UTF-8/],
  "is newer": ['{"version": 2, "graph": {}}', /"version" is 2.*Upgrade todograph/],
};
for (const [fault, [content, message]] of Object.entries(DAMAGED)) {
  test(`a file that ${fault} is left as it is, and works again once mended`, async () => {
    const { graph, file } = await holding(content);
    await assert.rejects(graph.tasks(), message);
    await assert.rejects(graph.call(titled("Stack wood")), (error) => error.message.includes(file));
    assert.deepEqual(fs.readFileSync(file), Buffer.from(content));
    write(file, PROJECT);
    assert.deepEqual(await summary(graph), TASKS);
  });
}
