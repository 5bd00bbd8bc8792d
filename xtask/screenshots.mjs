// Makes the manual's pictures of OpenCode's sidebar and the playground, from the packed package. The sidebar is the real
// TUI with a scripted model, captured from tmux in colour and drawn cell by cell. Run it after `npm test`.
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { browser, card, serve } from "../tests/browser/browser.mjs";
import { startHost } from "../tests/harness/host.mjs";

const SIZE = { columns: 124, rows: 34 };
const image = (name) => fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url));

const TASKS = [
  { id: "db", content: "Add the orders table", status: "in_progress" },
  { id: "cart", content: "Total the cart" },
  { id: "api", content: "Checkout endpoint", blockedBy: ["db", "cart"] },
  { id: "pay", content: "Charge the card", priority: "high", blockedBy: ["api"] },
  { id: "mail", content: "Send a receipt", blockedBy: ["pay"] },
  { id: "keys", content: "Live keys" },
  { id: "docs", content: "Document the API" },
];

async function capture() {
  const host = await startHost("opencode2", { options: { continue: false }, env: { COLORTERM: "truecolor" } });
  try {
    const tui = await host.tui(SIZE);
    const set = (statuses) => Object.entries(statuses).map(([id, status]) => ({ id, status }));
    const step = (text, todos) => ({ text, ...host.todo({ todos }) });
    host.model.play([
      step("I'll plan this first. The endpoint needs both the table and the cart total.", TASKS),
      step("The orders table is in. Now the cart.", set({ db: "completed", cart: "in_progress" })),
      step("Totals include tax and discounts. I can't reach the live keys, so that task is blocked.", [
        ...set({ cart: "completed", api: "in_progress" }),
        { id: "keys", status: "blocked", note: "no access" },
      ]),
      "Working on the checkout endpoint.",
    ]);
    await tui.submit("Add checkout to the shop, with card payments and receipts");
    const lines = (await tui.waitFor(/Working on the checkout[\s\S]*tok\/s/)).split("\n");
    const banner = lines.findIndex((line) => line.includes("✕"));
    // A click dismisses the host's banner for newcomers.
    if (banner >= 0)
      tui.type(["M", "m"].map((end) => `\x1b[<0;${lines[banner].indexOf("✕") + 1};${banner + 1}${end}`).join(""));
    await tui.waitFor((screen) => screen.includes("Document the API") && !screen.includes("✕"));
    const screen = tui.screen({ colour: true }).split("\n");
    // The footer names the temporary folder.
    return screen
      .slice(
        0,
        screen.findLastIndex((line) => line.includes("project")),
      )
      .join("\n");
  } finally {
    await host.stop();
  }
}

/** The hosts set every colour as RGB, so only those codes, bold and reset are read. */
function toHtml(screen) {
  let style = {};
  const row = (line) => {
    const cells = [];
    const cell = (character) =>
      `<i style="color:${style[38] ?? "#eee"};background:${style[48] ?? "none"};font-weight:${style.bold ? 700 : 400}">&#${character.codePointAt(0)};</i>`;
    for (const [, codes, character] of line.matchAll(/\p{Cc}\[([\d;]*)m|(.)/gu)) {
      if (character) cells.push(cell(character));
      for (const [code, layer, rgb] of codes?.matchAll(/([34]8);2;(\d+;\d+;\d+)|\d+/g) ?? []) {
        if (layer) style[layer] = `rgb(${rgb.replaceAll(";", ",")})`;
        else if (code === "0") style = {};
        else if (code === "1" || code === "22") style.bold = code === "1";
      }
    }
    // tmux leaves out the blanks that end a line.
    return `<p>${cells.join("")}${cell(" ").repeat(Math.max(SIZE.columns - cells.length, 0))}</p>`;
  };
  return `<style>
    main { display: inline-block; padding: 10px; border-radius: 10px; background: #0a0a0a; }
    p { display: flex; margin: 0; }
    i { width: 9px; height: 18px; font: 15px/18px "DejaVu Sans Mono", monospace; white-space: pre; }
  </style><main>${screen.trimEnd().split("\n").map(row).join("")}</main>`;
}

test("the sidebar", async () => {
  const page = await browser.newPage({ deviceScaleFactor: 2 });
  await page.setContent(toHtml(await capture()));
  await page.locator("main").screenshot({ path: image("opencode-sidebar"), omitBackground: true });
});

test("the playground", async (t) => {
  const { url, stop } = await serve(["playground"]);
  t.after(stop);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url);
  await Promise.all([card(page, "ship").waitFor(), page.locator(".headline b").first().waitFor()]);
  await page.screenshot({ path: image("playground") });
});
