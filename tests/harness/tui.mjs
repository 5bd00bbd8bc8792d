// A host's real terminal interface, in a tmux server of its own.
import { execFileSync, spawnSync } from "node:child_process";
import { atExit } from "./process.mjs";
import { until } from "./wait.mjs";

export async function openTui({ command, ready }, { cwd, env }, socket, { columns = 140, rows = 40 } = {}) {
  const own = ["-u", "-f", "/dev/null", "-S", socket];
  const tmux = (...args) => execFileSync("tmux", [...own, ...args], { cwd, env, encoding: "utf8" });
  const size = (x, y) => ["-x", String(x), "-y", String(y)];
  // The pane outlives a crash, so that the screen can show why.
  const keepPane = ["set-option", "-g", "remain-on-exit", "on", ";"];
  tmux(...keepPane, "new-session", "-d", ...size(columns, rows), "env", ...command);
  const close = atExit(() => spawnSync("tmux", [...own, "kill-server"]));

  const tui = {
    screen: ({ colour = false } = {}) => tmux("capture-pane", "-p", ...(colour ? ["-e"] : [])),
    /** Presses keys by their tmux names, such as "Enter", "Escape" or "C-x". */
    press: (...keys) => tmux("send-keys", ...keys),
    type: (text) => tmux("send-keys", "-l", "--", text),
    resize: (x, y) => tmux("resize-window", ...size(x, y)),
    /** Waits for a text, a pattern or a predicate on the screen, and returns that screen. */
    waitFor(wanted) {
      const matches = (screen) => {
        if (typeof wanted === "function") return wanted(screen);
        return typeof wanted === "string" ? screen.includes(wanted) : wanted.test(screen);
      };
      return until(
        () => [tui.screen()].find(matches),
        () => `${wanted} on the screen:\n${tui.screen()}`,
      );
    },
    /** Types a short line and sends it. Enter waits for the echo, or it would be taken as part of a paste. */
    async submit(text) {
      const count = (screen) => screen.split(text).length;
      const before = count(tui.screen());
      tui.type(text);
      await tui.waitFor((screen) => count(screen) > before);
      tui.press("Enter");
    },
    close,
  };
  await tui.waitFor(ready).catch((error) => {
    close();
    throw error;
  });
  return tui;
}
