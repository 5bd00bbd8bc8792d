// The playground, as `todograph playground` serves it from the installed package.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { until } from "../harness/wait.mjs";
import { assertAccessible, button, card, cardsAre, serve, visit } from "./browser.mjs";

const { url, stop } = await serve(["playground"]);
after(stop);

const field = (page, label) => page.getByLabel(label, { exact: true });
const latest = (page, text) => page.locator(".calls .exchange:first-child", { hasText: text }).waitFor();

async function start(t, settings) {
  const page = await visit(t, url, settings);
  await card(page, "ship").waitFor();
  return page;
}

async function call(page, tool, input) {
  await field(page, "Tool").selectOption(tool);
  if (input) await field(page, "Arguments as JSON").fill(typeof input === "string" ? input : JSON.stringify(input));
  await button(page, "Call").click();
}

function openFile(page, name, content) {
  const buffer = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
  return page.setInputFiles("[type=file]", { name, mimeType: "application/json", buffer });
}

test("edits by mouse are tool calls, and they survive a reload and a download", async (t) => {
  const page = await start(t);
  await cardsAre(page, ".card.available", ["form", "limits"]);
  await cardsAre(page, ".card.on-path", ["enrol", "verify", "e2e", "ship"]);
  await card(page, "form").click();
  await cardsAre(page, ".card:not(.dimmed)", ["spec", "design", "form", "docs", "e2e", "ship"]);
  await button(page, "Complete").click();
  await latest(page, /"id":"form","status":"completed".*4\/12 done/s);
  await cardsAre(page, ".card.available", ["docs", "limits"]);

  await card(page, "limits").locator(".handle").dragTo(card(page, "docs"));
  await latest(page, '"id":"docs","blockedBy":["form","limits"]');
  await cardsAre(page, ".card.available", ["limits"]);

  await page.reload();
  await card(page, "form", ".completed").waitFor();
  await button(page, "Undo").click();
  await cardsAre(page, ".card.available", ["docs", "limits"]);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  const text = readFileSync(await download.path(), "utf8");
  assert.equal(JSON.parse(text).items.find(({ id }) => id === "form").status, "done");
  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "Reset").click();
  await card(page, "form", ".available").waitFor();

  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "todo.json"));
    return transfer;
  }, text);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await card(page, "form", ".completed").waitFor();
  assert.equal(await field(page, "List").inputValue(), "todo.json");
});

test("every edit works by keyboard", async (t) => {
  const page = await start(t);
  const { keyboard } = page;
  await page.getByRole("listbox").focus();
  await keyboard.press("n");
  await keyboard.type("Tell support\n");
  await card(page, "T-001", ".selected").waitFor();
  await keyboard.press("Escape");
  await keyboard.press("l");
  await keyboard.type("ship\n");
  await card(page, "T-001", ".waiting").waitFor();
  await keyboard.press("Escape");
  for (const [key, state] of Object.entries({ s: ".in_progress", c: ".completed" })) {
    await keyboard.press(key);
    await card(page, "T-001", state).waitFor();
  }
  await keyboard.press("Delete");
  await card(page, "T-001").waitFor({ state: "detached" });
  await keyboard.press("Control+z");
  await card(page, "T-001", ".completed").waitFor();
  await keyboard.press("Home");
  await keyboard.press("ArrowDown");
  await card(page, "db", ".selected").waitFor();

  const view = () => page.locator(".graph > svg > g").getAttribute("transform");
  await page.getByRole("application").press("0");
  const fitted = await view();
  for (const key of ["+", "ArrowLeft"]) {
    await keyboard.press(key);
    assert.notEqual(await view(), fitted);
    await keyboard.press("0");
    assert.equal(await view(), fitted);
  }
});

test("the examples show groups, loops and missing blockers, and the console takes every tool", async (t) => {
  const page = await start(t);
  await field(page, "List").selectOption("Epics and stories");
  await page.locator(".frame", { hasText: "E01 · 2/4" }).waitFor();
  await field(page, "List").selectOption("A plan with mistakes");
  await cardsAre(page, ".card.looped", ["schema", "backfill", "deploy"]);
  await cardsAre(page, ".card.missing", ["metrcs"]);
  assert.equal(await page.locator(".arrow.looped").count(), 3);

  await field(page, "List").selectOption("Passkey sign-in");
  const tools = await field(page, "Tool").locator("option").allTextContents();
  assert.equal(tools.length, 9);
  // The tools that replace the list go last, since the other samples name its tasks.
  for (const tool of tools.toSorted((a, b) => /write|flow/.test(a) - /write|flow/.test(b))) {
    await call(page, tool);
    await latest(page, new RegExp(`${tool} \\{.*Reply: about`, "s"));
  }
});

test("markup stays text, and a bad call or file names its cause and keeps the work", async (t) => {
  const page = await start(t);
  const markup = '<img src=x onerror="alert(1)">';
  const todos = [
    { id: markup, content: markup, description: markup, note: markup, assignee: markup, blockedBy: ["<b>"] },
    { id: "__proto__", content: "Odd id", blockedBy: [markup] },
  ];
  await call(page, "todo", { todos });
  await page.getByRole("option", { name: markup }).click();
  assert.equal(await page.locator(".details > h3").textContent(), markup);
  assert.equal(await page.locator("main img").count(), 0);

  await call(page, "todo", '{"todos": [');
  await latest(page, /not valid JSON.*Refused/s);
  await openFile(page, "cut.json", '{"version": 1, "items": [{"id"');
  await page
    .getByRole("alert")
    .getByText(/cut\.json.*line 1/s)
    .waitFor();
  await openFile(page, "plan.json", { todos: [{ content: "Paint", status: "purple" }] });
  await page
    .getByRole("alert")
    .getByText(/plan\.json.*purple/s)
    .waitFor();
  await openFile(page, "package.json", { name: "other" });
  await page
    .getByRole("alert")
    .getByText(/package\.json/)
    .waitFor();
  assert.equal(await page.locator(".card").count(), 15);
});

test("a long list is drawn whole, and a huge one in part, with the rest in reach", async (t) => {
  const page = await start(t);
  const blockers = (at) => (at % 25 ? [`t${at - 1}`, `t${at - (at % 25)}`] : []);
  const list = (length) => ({
    todos: Array.from({ length }, (_, at) => ({ id: `t${at}`, content: `Step ${at}.`, blockedBy: blockers(at) })),
  });
  await openFile(page, "long.json", list(513));
  await card(page, "t512").waitFor({ state: "attached" });
  assert.equal(await page.locator(".card").count(), 513);
  await openFile(page, "huge.json", list(5000));
  await page.getByText("Showing 300 of 5,000 tasks").waitFor();
  await field(page, "Filter tasks").fill("Step 4990.");
  await page.getByRole("option", { name: "Step 4990." }).click();
  await card(page, "t4990", ".selected").waitFor();
  await card(page, "t4989", ":not(.dimmed)").waitFor({ state: "attached" });
});

test("a run shows each strategy's context, and the engine's decision at each ending", async (t) => {
  const page = await start(t);
  const decision = (text) => page.locator(".decision.latest", { hasText: text }).waitFor();
  const figures = async (kind) =>
    (await page.locator(`.lane .${kind} b`).allTextContents()).map((text) => Number(text.replace(/[,%]/g, "")));
  await decision(/Continuation 1 .*\[todograph\]/s);
  const [, always, off, whole] = await figures("tokens");
  assert.ok(always < off && off * 10 < whole, `${[always, off, whole]}`);
  const shares = await figures("share");
  assert.ok(shares[0] < shares[1] && shares[1] < shares[3], `${shares}`);
  await page.getByRole("radio", { name: /^always/ }).check();
  await page.locator(".transcript").getByText("[TODO pruned]").waitFor();
  await page.getByLabel("Signed reasoning").check();
  await until(async () => (await figures("tokens"))[1] === off, "signed reasoning to stop pruning");

  await field(page, "Job").selectOption("Your list above");
  await page.getByText("Request 1 of 38").waitFor();
  await button(page, "Step").click();
  const endings = {
    "You press Esc": "you interrupted the turn",
    "Agent asks a question": "the agent asked you something",
    "Provider error": "the turn ended in an error",
  };
  for (const [name, reason] of Object.entries(endings)) {
    await button(page, name).click();
    await decision(`Nothing was sent: ${reason}`);
  }
  await field(page, "Request").fill("35");
  await button(page, "Play").click();
  await decision("this session has had its review");
  await page.getByText("The review was sent.").waitFor();
});

for (const [colorScheme, width] of Object.entries({ light: 1440, dark: 375 })) {
  test(`it is accessible and fits the screen in ${colorScheme} at ${width} pixels`, async (t) => {
    const page = await start(t, { colorScheme, viewport: { width, height: 800 } });
    await page.locator(".headline b").first().waitFor();
    await page.getByRole("option", { name: "Verify signed" }).click();
    await button(page, "Unlink enrol").waitFor();
    await assertAccessible(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}
