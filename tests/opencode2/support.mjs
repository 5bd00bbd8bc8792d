// What the tests of OpenCode V2's own cases share.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { exchanges, scenario, write } from "../harness/index.mjs";
import { atExit, run } from "../harness/process.mjs";

/** A scenario in OpenCode V2 alone. */
export const v2 = (title, setup, body) => scenario(title, { ...setup, hosts: ["opencode2"] }, body);

/** Writes another plugin, whose `setup` is this self-contained function, and returns its folder. */
export function otherPlugin(setup) {
  const folder = mkdtempSync(join(tmpdir(), "other-plugin-"));
  atExit(() => rmSync(folder, { recursive: true, force: true }));
  write(join(folder, "index.js"), `export default { id: "other", setup: ${setup} };`);
  return folder;
}

/** Makes a second repository beside the host's project. */
export async function otherProject(host, name) {
  const directory = join(host.project, "..", name);
  mkdirSync(directory);
  await run(["git", "init", "--quiet"], { cwd: directory, env: host.env });
  return directory;
}

/** A session that works in another folder. */
export async function sessionIn(host, directory) {
  // The server starts with the first session.
  await host.session();
  const { id } = (await host.api("POST", "/api/session", { location: { directory } })).data;
  return {
    id,
    /** One turn in which the model makes one call. Returns the result's text. */
    async call(input) {
      host.model.play([host.todo(input), "OK."]);
      await host.api("POST", `/api/session/${id}/prompt`, { text: "Use the tool." });
      await finish(host, id);
      return exchanges(host.model.requests.findLast(({ kind }) => kind === "turn")).at(-1).result.text;
    },
  };
}

export const finish = (host, id) => host.api("POST", `/api/experimental/session/${id}/wait`);
