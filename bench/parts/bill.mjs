// What each task tool adds to the model bill of a scripted job. It counts tokens, so load does not change it.
import { dirname } from "node:path";
import { startHost } from "../../tests/harness/host.mjs";
import { CONTENDERS, SIZES } from "../bill/contenders.mjs";
import { runJob } from "../bill/job.mjs";
import { price } from "../bill/price.mjs";
import { HOST_NAMES, table, whole } from "../format.mjs";

const LONGEST = SIZES.at(-1);

async function priceJobs(name, contender) {
  const host = await startHost(name, contender.setup);
  try {
    const prices = {};
    for (const size of contender.sizes)
      prices[size] = price(await runJob(host, contender, size), dirname(host.project));
    return prices;
  } finally {
    await host.stop();
  }
}

function difference(job, base) {
  const kinds = Object.entries(job.kinds).map(([kind, cost]) => [kind, Math.round(cost - base.kinds[kind])]);
  return {
    base: Math.round(base.cost),
    added: Math.round(job.cost - base.cost),
    fixed: job.fixed - base.fixed,
    last: job.last - base.last,
    kinds: Object.fromEntries(kinds),
  };
}

async function measureHost(host, progress) {
  const [none, ...contenders] = CONTENDERS[host];
  const base = await priceJobs(host, none);
  const rows = [];
  for (const contender of contenders) {
    const { key, label } = contender;
    progress(`${HOST_NAMES[host]}: ${label.replace(/[`*]/g, "")}`);
    const jobs = Object.entries(await priceJobs(host, contender)).map(([size, job]) => [
      size,
      difference(job, base[size]),
    ]);
    rows.push({ host, key, label, jobs: Object.fromEntries(jobs) });
  }
  return rows;
}

export const measure = async ({ progress }) =>
  (await Promise.all(Object.keys(CONTENDERS).map((host) => measureHost(host, progress)))).flat();

function against(rows, host, key) {
  const added = (wanted) => rows.find((row) => row.host === host && row.key === wanted).jobs[LONGEST].added;
  return { value: added("ours") / added(key), detail: `${whole(added("ours"))} against ${whole(added(key))}` };
}

const target = (peer, limit, read) => ({
  what: `Added bill at ${LONGEST} tasks, review off, against ${peer}`,
  limit,
  read,
});

export const targets = [
  target("OpenCode V1's built-in tool", 0.1, (rows) => against(rows, "opencode1", "builtIn")),
  target("OpenCode V2's built-in tool", 0.25, (rows) => against(rows, "opencode2", "builtIn")),
  target("`@juicesharp/rpiv-todo` on Pi", 0.5, (rows) => against(rows, "pi", "rpiv")),
  target("full-graph replies pruned after every call", 0.25, (rows) => {
    const readings = Object.keys(CONTENDERS).map((host) => ({ host, ...against(rows, host, "usethis") }));
    const { host, value, detail } = readings.toSorted((a, b) => b.value - a.value)[0];
    return { value, detail: `${detail}, ${HOST_NAMES[host]}` };
  }),
];

const KINDS = {
  tools: "Definition",
  system: "System prompt",
  arguments: "Arguments",
  replies: "Replies",
  messages: "Review message",
  other: "The rest",
};

export function tables(rows) {
  const grid = (heads, cells) =>
    table(
      [["Host", "Tool", ...heads], ...rows.map(({ host, label, jobs }) => [HOST_NAMES[host], label, ...cells(jobs)])],
      2,
    );
  const added = (job) => (job ? `${whole(job.added)} (+${((100 * job.added) / job.base).toFixed(1)}%)` : "");
  return [
    grid(
      [
        "In every request, tokens",
        ...SIZES.map((size) => `Added bill, ${size} tasks`),
        "In context at the end, tokens",
      ],
      (jobs) => [whole(jobs[LONGEST].fixed), ...SIZES.map((size) => added(jobs[size])), whole(jobs[LONGEST].last)],
    ),
    `What the added bill is made of at ${LONGEST} tasks. The rest is other text, cached again after pruning or read once more for the review.`,
    grid(Object.values(KINDS), (jobs) => Object.keys(KINDS).map((kind) => whole(jobs[LONGEST].kinds[kind]))),
  ].join("\n\n");
}
