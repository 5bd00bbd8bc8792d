// Times each adapter's pruning of a long history, beside the same edit in plain JS.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { generated, library, update } from "../workloads.mjs";
import { HISTORIES, TOOL } from "./histories.mjs";

export const MESSAGES = 2000;
const FILE = "export const rule = (entry) => entry.size > 0;\n".repeat(60);

/** The package exports no walk, so it comes from the adapter's source. */
async function adapter(source) {
  const entryPoints = [fileURLToPath(new URL(`../../${source}`, import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", platform: "node", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

/** The engine's own words: a `short` reply and a `checkpoint`. */
async function replies({ open, memoryStore }, workload) {
  const graph = await open({ store: memoryStore(), options: { prune: "always" } });
  await graph.call({ todos: workload.tasks });
  const short = (await graph.call(update(workload, 0))).text;
  graph.prune(undefined, (walk) => walk.result(short, update(workload, 0), () => {}));
  return { short, checkpoint: (await graph.call(update(workload, 1))).text };
}

/** Every step reads a file and every fourth also calls the tool. The last is a checkpoint, so there is most to prune. */
function history({ messages }, workload, { short, checkpoint }) {
  const step = (at, text) =>
    messages([
      { id: `read_${at}`, name: "read", input: { path: `src/part${at}.js` }, text: FILE },
      ...(text ? [{ id: `todo_${at}`, name: TOOL, input: update(workload, at), text }] : []),
    ]);
  const last = step(MESSAGES, checkpoint);
  const all = [];
  for (let at = 0; all.length + last.length < MESSAGES; at++) all.push(...step(at, at % 4 === 0 && short));
  return [...all, ...last];
}

export async function timePruning(host, { folder, sample }) {
  const shapes = HISTORIES[host];
  const [todograph, source] = await Promise.all([library(folder), adapter(shapes.source)]);
  const workload = generated("chain", 30);
  const texts = await replies(todograph, workload);
  const graph = await todograph.open({ store: todograph.memoryStore() });
  const edits = {
    ours: (messages) => graph.prune("s", (walk) => shapes.walk(source, walk, messages, graph.setup.messagePrefix)),
    plain: shapes.plain,
  };

  const edited = {};
  const contender = (name) => () => {
    edited[name] = history(shapes, workload, texts);
    const started = performance.now();
    edits[name](edited[name]);
    return { "": performance.now() - started };
  };
  const ms = await sample({ ours: contender("ours"), plain: contender("plain") }, 1);
  assert.deepEqual(edited.ours, edited.plain);
  assert.ok(!JSON.stringify(edited.ours).includes(JSON.stringify(texts.short)), "the short replies were pruned");
  return ms;
}
