// The two things that run most often: pruning, before every request, and Pi's widget, on every keystroke.
import { HOSTS } from "../../tests/harness/host.mjs";
import { figure, HOST_NAMES, whole } from "../format.mjs";
import { MESSAGES, timePruning } from "../hooks/pruning.mjs";
import { timeWidget, WIDGET_TASKS } from "../hooks/widget.mjs";

export async function measure(bench) {
  const pruning = {};
  for (const host of HOSTS) {
    bench.progress(`pruning for ${HOST_NAMES[host]}`);
    pruning[host] = await timePruning(host, bench);
  }
  bench.progress("Pi's widget");
  return { pruning, widget: await timeWidget(bench) };
}

export const targets = [
  ...HOSTS.map((host) => ({
    what: `Pruning ${whole(MESSAGES)} messages for ${HOST_NAMES[host]}, against twice plain JS plus 1 ms`,
    limit: 1,
    read({ pruning }) {
      const { ours, plain } = pruning[host];
      return { value: ours / (2 * plain + 1), detail: `${figure(ours)} ms; plain JS ${figure(plain)} ms` };
    },
  })),
  {
    what: `Drawing Pi's widget with ${whole(WIDGET_TASKS)} tasks, for each keystroke`,
    limit: 1,
    unit: "ms",
    read: ({ widget }) => ({ value: widget.keystroke, detail: `${figure(widget.redraw)} ms with its cache cleared` }),
  },
];
