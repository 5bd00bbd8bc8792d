// The board in Chromium: how long it takes to open, and to show a change that another process makes.
import { createRequire } from "node:module";
import { join } from "node:path";
import { dependency } from "../../tests/harness/files.mjs";
import { launch, run } from "../../tests/harness/process.mjs";
import { timings } from "../format.mjs";
import { timed } from "../sample.mjs";
import { accepted, eachWorkload, library, project, starts, update } from "../workloads.mjs";

/** Waits until the page has an element, or has none, and has painted that. */
async function painted(page, selector, present = true) {
  const matches = ([selector, present]) => Boolean(document.querySelector(selector)) === present;
  await page.waitForFunction(matches, [selector, present]);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

export async function measure(bench) {
  const { chromium } = createRequire(import.meta.url)(dependency("playwright-core"));
  const executablePath = (await run(["which", "chromium"], {})).trim();
  const browser = await chromium.launch({ executablePath });
  const { open, fileStore, fileLayout } = await library(bench.folder);
  const rows = await eachWorkload(bench, async (workload) => {
    const { file, place } = await project(bench.folder, workload);
    const server = launch([process.execPath, join(bench.folder, "pkg/cli.js"), "board"], place);
    const [url] = await server.until(() => server.stdout.match(/^http\S+(?=\n)/), "the board's URL");
    const graph = await open({ store: fileStore(fileLayout(file)) });
    const page = await browser.newPage();
    const load = timed(async () => {
      await page.goto(url);
      await painted(page, ".row");
    });
    const change = timed(async (round) => {
      accepted(await graph.call(update(workload, round)));
      await painted(page, ".row.in_progress", starts(round));
    });
    const ms = { ...(await bench.sample({ Open: load }, 0, 0)), ...(await bench.sample({ Change: change }, 0, 0)) };
    await Promise.all([page.close(), graph.close(), server.end("SIGTERM")]);
    return ms;
  });
  await browser.close();
  return rows;
}

export const targets = [];

export const tables = timings;
