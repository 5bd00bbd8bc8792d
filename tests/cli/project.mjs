// A scratch project, and the built command run inside it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const CLI = fileURLToPath(new URL("../../pkg/cli.js", import.meta.url));

export function project(t) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "todograph-cli-")));
  mkdirSync(join(root, ".git"));
  t.after(() => rmSync(root, { recursive: true, force: true }));
  const run = (args, options) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd: root, encoding: "utf8", ...options });
  const ok = (args, options) => {
    const { status, stdout, stderr } = run(args, options);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  return {
    root,
    run,
    ok,
    call: (input, ...flags) => ok(["call", "-", ...flags], { input: JSON.stringify(input) }),
    import: (input, ...flags) => ok(["import", "-", ...flags], { input }),
    tasks: (...flags) => JSON.parse(ok(["list", "--json", ...flags])),
  };
}

/** Each task as `id title:status<blockers`. */
export const brief = (tasks) =>
  tasks.map((task) => `${task.id} ${task.content}:${task.status}${task.blockedBy.map((id) => `<${id}`).join("")}`);

/** The SDK's client on a server started in `cwd`, and a function that calls the tool. */
export async function connect(t, cwd, cli = CLI) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], cwd }));
  t.after(() => client.close());
  const todo = async (input) => {
    const { content, isError } = await client.callTool({ name: "todo", arguments: input });
    return { text: content[0].text, isError };
  };
  return { client, todo };
}
