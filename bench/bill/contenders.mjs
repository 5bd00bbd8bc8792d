// The task tools whose bills are compared, and the calls that a model makes to each.
//
// A contender has the `setup` of its host, the job `sizes` to run, and `calls(tasks, done, tool)`: the calls made once
// `done` tasks are finished. With none finished they create the list; later they complete a task and start the next.
import { fileURLToPath } from "node:url";
import { dependency } from "../../tests/harness/files.mjs";

export const SIZES = [3, 8, 30];

const RPIV = fileURLToPath(new URL("../node_modules/@juicesharp/rpiv-todo", import.meta.url));
const EXAMPLE = dependency("@earendil-works/pi-coding-agent/examples/extensions/todo.ts");

const changes = (tasks, done, finished = "completed") => [
  { id: tasks[done - 1].id, status: finished },
  ...tasks.slice(done, done + 1).map(({ id }) => ({ id, status: "in_progress" })),
];

function patches(tasks, done, name) {
  const todos = done ? changes(tasks, done) : tasks.with(0, { ...tasks[0], status: "in_progress" });
  return [{ name, input: { todos } }];
}

const wholeList = (more) => (tasks, done, name) => {
  const status = (at) => (at < done ? "completed" : at === done ? "in_progress" : "pending");
  return [{ name, input: { todos: tasks.map(({ content }, at) => ({ content, status: status(at), ...more })) } }];
};

function usethis(tasks, done) {
  if (done) return [{ name: "usethis_todo_update", input: { todos: changes(tasks, done, "done") } }];
  const todos = tasks.map((task, at) => ({ ...task, status: at ? "todo" : "in_progress", priority: "MED" }));
  return [{ name: "usethis_todo_write", input: { todos } }];
}

function rpiv(tasks, done, name) {
  const create = ({ content, blockedBy }) => ({
    action: "create",
    subject: content,
    blockedBy: blockedBy?.map(Number),
  });
  const update = ({ id, status }) => ({ action: "update", id: Number(id), status });
  const inputs = done
    ? changes(tasks, done).map(update)
    : [...tasks.map(create), update({ id: 1, status: "in_progress" })];
  return inputs.map((input) => ({ name, input }));
}

function example(tasks, done, name) {
  const inputs = done
    ? [{ action: "toggle", id: done }]
    : tasks.map(({ content }) => ({ action: "add", text: content }));
  return inputs.map((input) => ({ name, input }));
}

const bare = (setup) => ({ bare: true, ...setup });
const none = (setup) => ({ key: "none", setup: bare(setup), sizes: SIZES, calls: () => [] });
const peer = (key, label, setup, calls) => ({ key, label, setup: bare(setup), sizes: SIZES, calls });
const builtIn = (setup, calls) =>
  peer("builtIn", "built-in `todowrite`", setup, (tasks, done) => calls(tasks, done, "todowrite"));

/** `habit` is the whole-list call that a model has learnt from the host's own tool. */
const ours = (habit) => [
  {
    key: "usethis",
    label: "full graph, pruned after every call",
    setup: { options: { review: false, tools: "usethis", prune: "always" } },
    sizes: [30],
    calls: usethis,
  },
  {
    key: "ours",
    label: "**todograph**, review off",
    setup: { options: { review: false } },
    sizes: SIZES,
    calls: patches,
  },
  { key: "defaults", label: "**todograph**, defaults", setup: {}, sizes: SIZES, calls: patches, reviews: true },
  {
    key: "resend",
    label: "**todograph**, defaults, whole list resent",
    setup: {},
    sizes: SIZES,
    calls: habit,
    reviews: true,
  },
];

const withPriority = wholeList({ priority: "medium" });

export const CONTENDERS = {
  opencode1: [none({ config: { tools: { todowrite: false } } }), builtIn({}, withPriority), ...ours(withPriority)],
  opencode2: [none(), builtIn({ config: { experimental: { todo: true } } }, wholeList()), ...ours(wholeList())],
  pi: [
    none(),
    peer("rpiv", "`@juicesharp/rpiv-todo`", { plugins: [RPIV] }, rpiv),
    peer("example", "Pi's example (no dependencies, priorities or work in progress)", { plugins: [EXAMPLE] }, example),
    ...ours(wholeList()),
  ],
};
