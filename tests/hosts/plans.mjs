// Plans, calls and set-ups that several topics use.
import assert from "node:assert/strict";

/** A set-up with no automatic messages, so that a scenario may leave work open. */
export const quiet = (options) => ({ options: { continue: false, review: false, ...options } });

const VERBS = ["Design", "Build", "Test", "Review", "Document", "Release"];
const AREAS = ["audit", "billing", "search", "login", "export", "upload", "alert", "report", "profile", "import"];

/** Up to 60 tasks with distinct titles of about six tokens. From the seventh on, each waits for the one six before. */
export const tasks = (count) =>
  Array.from({ length: count }, (_, i) => ({
    id: String(i + 1),
    content: `${VERBS[i % 6]} the schema for ${AREAS[Math.floor(i / 6)]} logs`,
    ...(i >= 6 && { blockedBy: [String(i - 5)] }),
  }));

export const CHORES = [
  { id: "1", content: "Mend gate" },
  { id: "2", content: "Oil hinges", blockedBy: ["1"] },
  { id: "3", content: "Stack wood" },
];

/** The chores, with the first one in progress. */
export const BEGUN = [{ ...CHORES[0], status: "in_progress" }, ...CHORES.slice(1)];

/** The chores as the `taskflow` tool takes them, with these statuses. */
export const flow = (...statuses) => ({
  title: "Yard",
  objective: "Ready the yard for winter",
  acceptanceCriteria: ["The gate swings shut"],
  steps: CHORES.map(({ id, content }, i) => ({ id, content, status: statuses[i] })),
});

/** A call that gives tasks a status. */
export const mark = (status, ...ids) => ({ todos: ids.map((id) => ({ id, status })) });

/** The stored list as `id:status`, in the file's words. */
export const states = (session) => session.items().map(({ id, status }) => `${id}:${status}`);

export function assertMentions(text, present, absent = []) {
  for (const part of present) assert.ok(text.includes(part), `"${part}" is missing from:\n${text}`);
  for (const part of absent) assert.ok(!text.includes(part), `"${part}" should not be in:\n${text}`);
}
