// A panic in the wasm fails one call and nothing more, also once the garbage collector has met what it left behind.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../xtask/shell.mjs";
import { buildWasm } from "../../xtask/wasm.mjs";
import { dependency, installed, scenario, until, write } from "../harness/index.mjs";
import { atExit, run } from "../harness/process.mjs";
import { assertMentions, BEGUN, mark, quiet, states } from "./plans.mjs";

const PANIC = { panic: true };
const EXPLANATION = ["todograph failed and was reset", "a panic was asked for"];

/** A wasm in which the call `PANIC` panics. It is built once for each build of the real one. */
function faultyWasm() {
  const real = createHash("sha256").update(readFileSync(join(root, "pkg/todograph.wasm")));
  const folder = join(root, "target/fault-injection", real.digest("hex").slice(0, 16));
  if (!existsSync(folder)) {
    buildWasm(`${folder}.new`, ["fault-injection"]);
    renameSync(`${folder}.new`, folder);
  }
  return join(folder, "todograph_bg.wasm");
}

/** Runs in the process under test. Finalizers run in a later task than the collection that frees their objects. */
async function collect() {
  if (!globalThis.Bun) (await import("node:v8")).setFlagsFromString("--expose-gc");
  const gc = globalThis.Bun ? () => Bun.gc(true) : (await import("node:vm")).runInNewContext("gc");
  for (let round = 0; round < 3; round++) {
    gc();
    await new Promise((wake) => setTimeout(wake, 20));
  }
}

/** Runs in the host: collects when `collect-garbage` appears in its home, then deletes that file. */
async function collectOnRequest(collect) {
  const { existsSync, rmSync } = await import("node:fs");
  const request = `${process.env.HOME}/collect-garbage`;
  setInterval(() => existsSync(request) && collect().then(() => rmSync(request, { force: true })), 200).unref();
}

function faultyPackage() {
  const folder = mkdtempSync(join(tmpdir(), "todograph-faulty-"));
  atExit(() => rmSync(folder, { recursive: true, force: true }));
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  write(join(folder, "package.json"), manifest);
  cpSync(join(root, "pkg"), join(folder, "pkg"), { recursive: true });
  cpSync(faultyWasm(), join(folder, "pkg/todograph.wasm"));
  for (const entry of ["server.js", "pi-extension.js"]) {
    appendFileSync(join(folder, "pkg", entry), `\n(${collectOnRequest})(${collect});\n`);
  }
  return folder;
}

const packageRoot = faultyPackage();

scenario("a panic is a clear tool error, and the host lives on", { ...quiet(), packageRoot }, async (host) => {
  const session = await host.session();
  const { results } = await session.prompt("Work.", [
    host.todo({ todos: BEGUN }),
    host.todo(PANIC),
    host.todo(mark("completed", "1")),
    host.todo(PANIC),
    "Paused.",
  ]);
  assert.deepEqual(
    results.map(({ error }) => error),
    [false, true, false, true],
  );
  assertMentions(results[1].text, EXPLANATION);
  assertMentions(results[2].text, ["1/3 done"]);

  const request = join(host.home, "collect-garbage");
  write(request, "now");
  await until(() => !existsSync(request), "the host to collect garbage");
  assertMentions((await session.call(mark("completed", "2"))).text, ["2/3 done"]);
  assert.deepEqual(states(session), ["1:done", "2:done", "3:pending"]);
});

for (const [name, runtime] of [
  ["Node", dependency("node/bin/node")],
  ["Bun", dependency(".bin/bun")],
]) {
  test(`the library survives panics and garbage collection in ${name}`, async () => {
    const program = `
      import { memoryStore, open } from "todograph";
      const [graph, bystander] = [await open({ store: memoryStore() }), await open({ store: memoryStore() })];
      await bystander.call({ todos: [{ content: "Label jars" }] });
      await graph.call(${JSON.stringify({ todos: BEGUN })});
      const errors = [];
      for (const id of ["1", "2", "3"]) {
        await graph.call(${JSON.stringify(PANIC)}).catch((error) => errors.push(error.message));
        await (${collect})();
        await graph.call({ todos: [{ id, status: "completed" }] });
      }
      const lists = [await graph.tasks(), await bystander.tasks()];
      await Promise.all([graph.close(), bystander.close()]);
      await (${collect})();
      console.log(JSON.stringify({ errors, statuses: lists.map((tasks) => tasks.map(({ status }) => status)) }));`;
    const { prefix } = await installed(packageRoot);
    const file = join(prefix, `panic-${name}.mjs`);
    write(file, program);
    const { errors, statuses } = JSON.parse(await run([runtime, file], { cwd: prefix }));
    assert.equal(errors.length, 3);
    for (const error of errors) assertMentions(error, EXPLANATION);
    assert.deepEqual(statuses, [Array(3).fill("completed"), ["pending"]]);
  });
}
