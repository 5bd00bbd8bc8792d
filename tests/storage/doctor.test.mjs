// What `todograph doctor` finds, and what `--repair` brings back.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { write } from "../harness/files.mjs";
import { accept, project, titled, titles } from "./support.mjs";

const CHORES = ["Mend gate", "Oil hinges", "Stack wood"];

async function withChores() {
  const place = await project();
  await accept(place.graph, titled(...CHORES));
  await accept(place.graph, { todos: [{ id: "T-003", status: "in_progress", blockedBy: ["T-001"] }] });
  return place;
}

test("a sound list passes, and the hosts that are set up are named", async () => {
  const { command, root } = await withChores();
  write(join(root, "opencode.json"), { plugin: ["todograph"] });
  const { code, text } = await command("doctor");
  assert.equal(code, 0, text);
  assert.match(text, /3 tasks, 3 open.*3 revisions.*OpenCode: set up in \S+opencode\.json\n {2}Pi: not set up/s);
});

test("cycles, missing blockers and sessions that git tracks are problems", async () => {
  const { command, graph, git } = await withChores();
  await accept(graph, { todos: [{ id: "T-001", blockedBy: ["T-003", "T-020"] }] }, "s");
  git("init");
  git("add", "--force", ".todograph/session-todo/s.json");
  const { code, text } = await command("doctor", "--json");
  const problems = JSON.parse(text).flatMap((section) => section.problems);
  assert.equal(code, 1);
  assert.match(problems.join("\n"), /T-001 → T-003 → T-001.*\n.*T-001 waits on T-020.*\n.*git rm -r --cached/);
});

test("a stale lock is reported, and removed by a repair", async () => {
  const { command, side } = await withChores();
  const lock = join(side, "lock");
  fs.mkdirSync(lock);
  fs.utimesSync(lock, new Date(0), new Date(0));
  assert.match((await command("doctor")).text, /A stale lock is left/);
  assert.match((await command("doctor", "--repair")).text, /A stale lock was removed/);
  assert.equal(fs.existsSync(lock), false);
});

for (const [fault, damage] of Object.entries({
  "is cut short": (text) => text.slice(0, text.indexOf("Oil")),
  "is empty": () => "",
  "is all zeros": (text) => "\0".repeat(text.length),
  "lacks a comma": (text) => text.replace('"Oil hinges",', '"Oil hinges"'),
  "was pasted in twice": (text) => text + text,
})) {
  test(`a file that ${fault} comes back whole, and the damaged one is kept`, async () => {
    const { command, graph, file, text } = await withChores();
    const [tasks, damaged] = [await graph.tasks(), damage(text())];
    fs.writeFileSync(file, damaged);
    const found = await command("doctor");
    assert.deepEqual([found.code, text()], [1, damaged]);
    assert.match(found.text, /Problem: Cannot be read: line \d+.*doctor --repair/);

    const repaired = await command("doctor", "--repair");
    assert.equal(repaired.code, 0, repaired.text);
    assert.deepEqual(await graph.tasks(), tasks);
    assert.equal(fs.readFileSync(repaired.text.match(/kept as (.*)/)[1], "utf8"), damaged);
    assert.match(await accept(graph, titled("Label jars")), /T-004/);
  });
}

test("a deleted file is restored, and the report names what came back", async () => {
  const { command, graph, file } = await withChores();
  fs.rmSync(file);
  assert.match((await command("doctor")).text, /The file is gone, but its history holds 3 tasks/);
  assert.match((await command("doctor", "--repair")).text, /Back from the history: T-001, T-002, T-003/);
  assert.deepEqual(await titles(graph), CHORES);
});

test("a hand edit that the history lacks survives a repair, and so does a value that cannot be read", async () => {
  const { command, graph, file, text } = await withChores();
  fs.writeFileSync(file, text().replace("gate", "roof").replace('"in-progress"', '"sideways"'));
  await command("doctor", "--repair");
  const [first, , third] = await graph.tasks();
  assert.deepEqual([first.content, third.status], ["Mend roof", "in_progress"]);
  assert.deepEqual(third.custom, { "unreadable status": "sideways" });
});

test("two branches that gave one id to different tasks both keep their task and its edges", async () => {
  const { command, graph, git } = await withChores();
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "Plan");
  git("checkout", "-b", "side");
  await accept(graph, { todos: [{ content: "Buy paint" }, { content: "Paint shed", blockedBy: ["T-004"] }] });
  git("commit", "-am", "Side");
  git("checkout", "main");
  await accept(graph, titled("Label jars"));
  git("commit", "-am", "Main");
  assert.throws(() => git("merge", "side"));

  assert.match((await command("doctor", "--repair")).text, /T-004 "Buy paint" is now T-006/);
  assert.deepEqual(
    (await graph.tasks()).slice(3).map(({ id, content, blockedBy }) => `${id} ${content} ${blockedBy}`),
    ["T-004 Label jars ", "T-006 Buy paint ", "T-005 Paint shed T-006"],
  );
});

test("a file from a later release is not repaired, even if it is damaged too", async () => {
  const { command, file, text } = await withChores();
  const newer = text().replace('"version": 1', '"version": 2').slice(0, -20);
  fs.writeFileSync(file, newer);
  const { code, text: report } = await command("doctor", "--repair");
  assert.deepEqual([code, text()], [1, newer]);
  assert.match(report, /Upgrade todograph/);
});
