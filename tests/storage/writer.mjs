// A process that writes to the project in its folder. It prints a line only once the call has been acknowledged.
import { writeSync } from "node:fs";
import { fileStore, open, projectLayout } from "../../pkg/node.js";

const { add, count = Infinity, calls, session, stop, user } = JSON.parse(process.argv[2]);
const say = (line) => writeSync(1, `${line}\n`);
const files = fileStore(projectLayout(process.cwd()));

let stopped = false;
/** Suspends the process once, holding the lock, between reading the file and replacing it. */
const stopping = (name, change) =>
  files.update(name, async (current) => {
    const write = await change(current);
    if (!stopped) {
      stopped = true;
      say("holding");
      process.kill(process.pid, "SIGSTOP");
    }
    return write;
  });

const graph = await open({ store: stop ? { ...files, update: stopping } : files });
// Permissions do not bind root.
if (user && process.getuid() === 0) process.setuid(user);

for (let n = 0; add && n < count; n++) {
  const reply = await graph.call({ todos: [{ content: `${add} ${n}` }] }, { session });
  if (reply.refused) throw new Error(reply.text);
  say(`${add} ${n}`);
}
for (const call of calls ?? []) {
  const outcome = await graph.call(call, { session }).catch((error) => ({ error: error.message }));
  say(JSON.stringify({ ...outcome, titles: (await graph.tasks()).map((task) => task.content) }));
}
