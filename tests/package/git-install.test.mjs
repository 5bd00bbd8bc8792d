// `npm install` of the repository's last commit builds a package that works in every host. That compiles the engine
// from cold, so it runs only with TODOGRAPH_GIT_INSTALL=1.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HOSTS, startHost, write } from "../harness/index.mjs";
import { BEGUN, mark, states } from "../hosts/plans.mjs";

const skip = !process.env.TODOGRAPH_GIT_INSTALL && "set TODOGRAPH_GIT_INSTALL=1 to run it";

test("the package installed from git", { skip }, async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "todograph-git-"));
  t.after(() => rmSync(cwd, { recursive: true, force: true }));
  const clone = join(cwd, "clone");
  write(join(cwd, "package.json"), { private: true });
  execFileSync("git", ["clone", "--quiet", join(import.meta.dirname, "../.."), clone]);
  execFileSync("npm", ["install", "--no-audit", "--no-fund", `git+${pathToFileURL(clone)}`], { cwd });

  for (const name of HOSTS) {
    await t.test(`${name}: an agent works a plan off, is sent back to it and is reviewed`, async (t) => {
      const host = await startHost(name, { packageRoot: join(cwd, "node_modules/todograph") });
      t.after(() => host.stop());
      const session = await host.session();
      const { results, continuations, reviews } = await session.prompt("Do the chores.", [
        host.todo({ todos: BEGUN }),
        host.todo(mark("completed", "1")),
        "The gate is mended.",
        host.todo(mark("completed", "2", "3")),
        "All done.",
        "I checked it.",
      ]);
      assert.match(results[1].text, /^1\/3 done\. Next: 2 /);
      assert.deepEqual([continuations.length, reviews.length], [1, 1]);
      assert.deepEqual(states(session), ["1:done", "2:done", "3:done"]);
    });
  }
});
