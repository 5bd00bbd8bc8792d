// Every `js` block of the README and the library's page runs against the installed package. A comment that ends a
// `console.log` line is a line that it must print.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { run } from "../harness/process.mjs";
import { consumer } from "./consumer.mjs";

const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, captured]) => captured);

const examples = ["README.md", "docs/library.md"].flatMap((page) => {
  const text = readFileSync(new URL(`../../${page}`, import.meta.url), "utf8");
  return matches(text, /^```js\n(.*?)^```$/gms).map((code, at) => ({ name: `${page}, example ${at + 1}`, code }));
});
assert.ok(examples.length > 0, "there are examples");

for (const { name, code } of examples) {
  test(`${name} runs and prints what it says`, async (t) => {
    const printed = (await run([process.execPath, "main.mjs"], await consumer(t, { "main.mjs": code }))).split("\n");
    const promised = matches(code, /console\.log\(.*\); \/\/ (.*)$/gm);
    assert.deepEqual(
      printed.filter((line) => promised.includes(line)),
      promised,
      `it printed:\n${printed.join("\n")}`,
    );
  });
}
