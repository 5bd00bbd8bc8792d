// `todograph board` on a real project, changed by other processes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { run } from "../harness/process.mjs";
import { assertAccessible, card, cardsAre, cli, serve, visit } from "./browser.mjs";

const PLAN = [
  { id: "gate", content: "Mend the gate" },
  { id: "oil", content: "Oil the hinges", blockedBy: ["gate"] },
  { id: "wood", content: "Stack the wood" },
];

async function board(t) {
  const cwd = mkdtempSync(join(tmpdir(), "todograph-board-"));
  mkdirSync(join(cwd, ".git"));
  const { url, stop } = await serve(["board"], cwd);
  t.after(async () => {
    await stop();
    rmSync(cwd, { recursive: true });
  });
  const call = (todos) => run([process.execPath, cli, "call", JSON.stringify({ todos })], { cwd });
  return { url, stop, call, file: join(cwd, ".todograph/todo.json") };
}

test("the board follows other processes, and says when it cannot", async (t) => {
  const { url, stop, call, file } = await board(t);
  const page = await visit(t, url, { expected: /net::ERR_/ });
  await page.getByText("No tasks yet.").waitFor();
  await call(PLAN);
  await cardsAre(page, ".card.available", ["gate", "wood"]);
  await call([{ id: "gate", status: "completed" }]);
  await cardsAre(page, ".card.available", ["oil", "wood"]);

  await page.getByLabel("Filter tasks").fill("wood");
  await cardsAre(page, ".card:not(.dimmed)", ["wood"]);
  await card(page, "oil").click();
  await cardsAre(page, ".card:not(.dimmed)", ["gate", "oil"]);
  await assertAccessible(page);

  const good = readFileSync(file, "utf8");
  writeFileSync(file, good.slice(0, 80));
  await page.getByRole("alert").getByText("todo.json").waitFor();
  assert.equal(await page.locator(".card").count(), 3);
  writeFileSync(file, good);
  await page.getByText("Live", { exact: true }).waitFor();
  await stop();
  await page.getByText("The board has stopped.").waitFor();
});

test("it gives nothing away without the token, or to a foreign Host or Origin", async (t) => {
  const { url, call } = await board(t);
  await call(PLAN);
  const { origin, search } = new URL(url);
  const ask = async (path, headers) => {
    const [response] = await once(get(origin + path, { headers }), "response");
    return [response.statusCode, await text(response)];
  };
  assert.deepEqual(await ask(`/search${search}&q=hinges`), [200, '["oil"]']);
  for (const path of ["/", "/events", "/search", "/chain"]) {
    const answers = await Promise.all([
      ask(`${path}?q=oil`),
      ask(`${path}?token=${"0".repeat(64)}&q=oil`),
      ask(`${path}${search}&q=oil`, { host: "example.test" }),
      ask(`${path}${search}&q=oil`, { origin: "http://example.test" }),
    ]);
    assert.deepEqual(
      answers.map(([status]) => status),
      [401, 401, 403, 403],
    );
    for (const [, body] of answers) assert.doesNotMatch(body, /oil|gate|todo\.json/i);
  }
});
