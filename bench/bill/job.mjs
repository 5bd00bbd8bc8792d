// The scripted job: a model works through a list in a real host, and every request is recorded.
import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../../tests/harness/files.mjs";
import { tokens } from "../../tests/harness/request.mjs";
import { tasks } from "../../tests/hosts/plans.mjs";

const READS_PER_TASK = 4;
const FILE_TOKENS = 700;

/** Source text of about `FILE_TOKENS` as JSON. No two files are the same, since hosts stop a model that repeats a call. */
function source(file) {
  const line = (n) => `export const rule${n} = (entry) => entry.kind === "audit" && entry.size > ${file} + ${n};\n`;
  return Array.from({ length: Math.round(FILE_TOKENS / tokens([line(0)])) }, (_, n) => line(n)).join("");
}

/** Runs the job and checks that the tool took it. Returns the `requests`, and the `calls` made to the task tool. */
export async function runJob(host, contender, size) {
  const list = tasks(size);
  const batches = Array.from({ length: size + 1 }, (_, done) => contender.calls(list, done, host.tool));
  host.clean();
  const script = Array.from({ length: size * READS_PER_TASK }, (_, step) => {
    const path = `src/part${step}.js`;
    write(join(host.project, path), source(step));
    const batch = step === 0 ? batches[0] : batches[(step + 1) / READS_PER_TASK];
    return { calls: [host.read(path), ...(batch ?? [])] };
  });
  script.push("Done.", ...(contender.reviews ? ["The work is complete."] : []));

  const session = await host.session();
  const { requests, results, reviews } = await session.prompt("Work through the audit.", script);
  assert.equal(requests.length, script.length, "the host made a request for each step, and no more");
  assert.equal(reviews.length, contender.reviews ? 1 : 0, "the number of reviews");
  for (const { error, text } of results) assert.ok(!error && !/^Error/.test(text), `a call failed: ${text}`);
  if (!contender.setup.bare) {
    const stored = session.items().map(({ status }) => status);
    assert.deepEqual(stored, Array(size).fill("done"));
  }
  // The recording would otherwise hold every job's requests.
  host.model.requests.length = 0;
  return { requests, calls: batches.flat() };
}
