// Other tools' lists come in with their edges, once.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { CHORES } from "../hosts/plans.mjs";
import { brief, project } from "./project.mjs";

const CHECKLIST = `# Yard

- [ ] Mend gate
  - [x] Buy screws
  - [ ] Oil \`hinges\`

\`\`\`
- [ ] Only an example
\`\`\`

- [ ] Stack wood
`;

test("a checklist gives the same tasks however it is typed", (t) => {
  const p = project(t);
  const variants = [
    CHECKLIST,
    `\ufeff${CHECKLIST.replaceAll("\n", "\r\n")}`,
    CHECKLIST.replaceAll(" ", "\u00a0"),
    CHECKLIST.replaceAll("- [", "* [").replace("[x]", "[X]"),
    CHECKLIST.replaceAll("  -", "\t-").replaceAll("- [", "1. ["),
    CHECKLIST.replaceAll("\n", "\n\n").replace("- [ ] Stack", "## Later\n- [ ] Stack"),
  ];
  for (const [n, text] of variants.entries()) {
    p.import(text, "--file", `${n}.json`);
    assert.deepEqual(brief(p.tasks("--file", `${n}.json`)), [
      "T-001 Mend gate:pending<T-002<T-003",
      "T-002 Buy screws:completed",
      "T-003 Oil `hinges`:pending",
      "T-004 Stack wood:pending",
    ]);
  }
  assert.match(p.import(CHECKLIST, "--file", "0.json"), /Imported 0 tasks.*\nAlready in the list: 4 tasks/);
});

test("beads keeps blocking edges and names the links that it drops", (t) => {
  const p = project(t);
  const link = (id, type) => ({ depends_on_id: id, type });
  const issues = [
    { id: "y-1", title: "Yard", status: "open", priority: 0, estimated_minutes: 5 },
    { id: "y-2", title: "Mend gate", status: "closed", dependencies: [link("y-1", "parent-child")] },
    { id: "y-3", title: "Oil hinges", status: "open", dependencies: [link("y-2", "blocks"), link("y-1", "related")] },
    { id: "y-4", title: "Gone", status: "tombstone" },
  ];
  const report = p.import(issues.map((issue) => JSON.stringify(issue)).join("\n"));
  for (const word of ["related", "estimated_minutes", "y-4"]) assert.ok(report.includes(word), report);
  const tasks = p.tasks();
  assert.deepEqual(brief(tasks), ["y-1 Yard:pending<y-2", "y-2 Mend gate:completed", "y-3 Oil hinges:pending<y-2"]);
  assert.equal(tasks[0].priority, "critical");
});

test("Task Master's tasks never overwrite those that share an id, and one undo takes them back", (t) => {
  const p = project(t);
  p.call({ todos: [CHORES[0]] });
  const subtasks = [
    { id: 1, title: "Routes", status: "in-progress" },
    { id: 2, title: "Errors", dependencies: [1] },
  ];
  const tasks = [
    { id: 1, title: "Schema", status: "done", dependencies: [] },
    { id: 2, title: "API", status: "pending", dependencies: [1], subtasks },
  ];
  const file = JSON.stringify({ master: { tasks }, spike: { tasks: [] } });
  assert.match(p.import(file), /1 is now T-001.*--tag imports: spike/s);
  assert.match(p.import(`// Edited by hand\n${file.replace("[1]", "[1,]")}`), /Imported 0 tasks and 0 edges/);
  assert.deepEqual(brief(p.tasks()), [
    "1 Mend gate:pending",
    "T-001 Schema:completed",
    "2 API:pending<T-001<2.1<2.2",
    "2.1 Routes:in_progress<T-001",
    "2.2 Errors:pending<2.1<T-001",
  ]);
  p.ok(["undo"]);
  assert.deepEqual(brief(p.tasks()), ["1 Mend gate:pending"]);
});

test("pi-todo's and usethis_todo's files come in with their times", (t) => {
  const p = project(t);
  p.import(JSON.stringify({ version: 1, counter: 1, items: [{ id: "T-001", text: "Rake", status: "in-progress" }] }));
  p.import(JSON.stringify(CHORES.slice(0, 2).map((chore) => ({ ...chore, status: "todo", createdAt: 1e12 }))));
  const tasks = p.tasks();
  assert.deepEqual(brief(tasks), ["T-001 Rake:in_progress", "1 Mend gate:pending", "2 Oil hinges:pending<1"]);
  assert.equal(tasks[1].createdAt, "2001-09-09T01:46:40Z");
});

test("export followed by import keeps titles, statuses and edges", (t) => {
  const p = project(t);
  const statuses = ["pending", "in_progress", "ready", "completed", "blocked", "cancelled"];
  const content = 'Say "[x]"\n- [ ] *twice* <!-- -->';
  p.call({ todos: statuses.map((status, n) => ({ id: `${n}`, content, status, blockedBy: n ? [`${n - 1}`] : [] })) });
  for (const [n, args] of [["export"], ["export", "--format", "json"], ["list", "--json"]].entries()) {
    p.import(p.ok(args), "--file", `${n}.json`);
    assert.deepEqual(brief(p.tasks("--file", `${n}.json`)), brief(p.tasks()));
  }
});

test("a file that cannot be read is refused with its cause, and a dry run writes nothing", (t) => {
  const p = project(t);
  for (const [input, cause] of [
    ["Just prose.", /no checklist item/],
    ['{"id": "a", "title": "A"}\n{"id": "b", "ti', /line 2/],
    ['{"tasks": [{"id": 1, "title": "A"}, {"id": 1, "title": "B"}]}', /two tasks have the id 1/],
  ]) {
    const { status, stderr } = p.run(["import", "-"], { input });
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  assert.match(p.import("- [ ] One\n\n-[ ] Two\n", "--dry-run"), /check the spacing: line 3.*dry run/s);
  assert.deepEqual(readdirSync(p.root), [".git"]);
});
