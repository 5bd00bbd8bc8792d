// One server holds several folders, each with a plugin instance of its own.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readJson, until } from "../harness/index.mjs";
import { assertMentions, CHORES, mark, quiet } from "../hosts/plans.mjs";
import { finish, otherProject, sessionIn, v2 } from "./support.mjs";

const fileIn = (directory, { id }) => join(directory, ".todograph/session-todo", `${id}.json`);
const JARS = { todos: [{ content: "Label jars" }] };
const LIST = { action: "list" };

v2(
  "plugin storage keeps projects apart, and a project whole",
  quiet({ storage: "host", scope: "project" }),
  async (host) => {
    const [other, inner] = [await otherProject(host, "stored"), join(host.project, "shed")];
    mkdirSync(inner);
    await (await host.session()).call({ todos: CHORES });
    await (await sessionIn(host, other)).call(JARS);
    await host.restart();
    assertMentions(await (await sessionIn(host, other)).call(LIST), ["Label jars"], ["Mend gate"]);
    assertMentions(await (await sessionIn(host, inner)).call(LIST), ["Mend gate"], ["Label jars"]);
    assert.deepEqual([readdirSync(other), readdirSync(inner)], [[".git"], []]);
    assert.ok(!existsSync(host.dataFolder));
  },
);

v2("a fork and an undo leave nothing in another project", quiet(), async (host) => {
  const other = await otherProject(host, "bystander");
  await (await sessionIn(host, other)).call(LIST);
  const session = await host.session();
  await session.prompt("Begin.", [host.todo({ todos: CHORES }), "Begun."]);
  const fork = await session.fork();
  await session.undo("Begin.");
  // Before any prompt, so that the sidebar is right at once.
  await until(() => fork.items().length === 3 && session.items().length === 0, "the lists to follow");
  assert.deepEqual(readdirSync(other), [".git"]);
});

v2("a session that is moved takes its list along", quiet(), async (host) => {
  const directory = await otherProject(host, "destination");
  const session = await host.session();
  await session.call({ todos: CHORES });
  await host.api("POST", `/api/session/${session.id}/move`, { directory });
  await finish(host, session.id);
  assertMentions((await session.call(mark("completed", "1"))).text, ["1/3 done"]);
  assert.equal(readJson(fileIn(directory, session)).items.length, 3);
  assert.ok(!existsSync(session.file));
});

v2("deleting a session deletes its file in a project that is not open", quiet(), async (host) => {
  const other = await otherProject(host, "closed");
  const session = await sessionIn(host, other);
  await session.call(JARS);
  assert.ok(existsSync(fileIn(other, session)));
  await host.restart();
  await host.api("DELETE", `/api/session/${session.id}`);
  await until(() => !existsSync(fileIn(other, session)), "the file to go");
});
