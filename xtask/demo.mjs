// The main job, live: a scripted agent works through a small plan in a real host, with no API key.
// Usage: npm start [-- pi | opencode1 | opencode2]
import { styleText } from "node:util";
import { startHost } from "../tests/harness/host.mjs";
import { news } from "../tests/harness/request.mjs";

const PLAN = {
  objective: "Let people sign in",
  acceptanceCriteria: ["A wrong password is refused"],
  todos: [
    { id: "db", content: "Set up the schema", status: "in_progress" },
    { id: "api", content: "Create the endpoints", blockedBy: ["db"], priority: "high" },
    { id: "form", content: "Build the sign-in form", blockedBy: ["db"] },
    { id: "e2e", content: "Test the whole flow", blockedBy: ["api", "form"] },
  ],
};

const done = (id) => ({ todos: [{ id, status: "completed" }] });

/** What the agent does: a call's arguments or a reply, and whether the graph is worth a look first. */
const MOVES = [
  { call: PLAN },
  { call: done("db"), graph: true },
  { call: { action: "next" } },
  { call: done("api") },
  // It stops half way, and todograph sends it back to the plan.
  { say: "The endpoints are in.", graph: true },
  { call: done("form") },
  { call: done("e2e") },
  { say: "Signing in works.", graph: true },
  { say: "I checked: a wrong password is refused. Nothing is left to do." },
];

const COLOURS = { user: "bold", agent: "cyan", reply: "green", message: "yellow", graph: "magenta" };

function show(label, text) {
  const width = 9;
  const indented = text.trimEnd().replaceAll("\n", `\n${" ".repeat(width)}`);
  console.log(`${styleText(COLOURS[label], label.padEnd(width))}${indented}\n`);
}

const host = await startHost(process.argv[2] ?? "pi").catch((error) => {
  console.error(error.message);
  process.exit(1);
});
try {
  console.log(`A scripted agent in the real ${host.name}, with todograph installed from its tarball.\n`);
  const session = await host.session();
  const list = host.scope === "session" ? ["--session", session.id] : [];
  const script = MOVES.map(({ call, say, graph }) => async (request) => {
    for (const { type, text } of news(request)) {
      if (type === "result") show("reply", text);
      else show(text.startsWith("[todograph]") ? "message" : "user", text);
    }
    if (graph) show("graph", await host.cli("graph", ...list));
    show("agent", say ?? `${host.tool} ${JSON.stringify(call)}`);
    return say ?? host.todo(call);
  });
  await session.prompt("Add sign-in to the app.", script);
} finally {
  await host.stop();
}
