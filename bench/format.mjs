// How figures and tables are written.
import { markdownTable } from "markdown-table";

export const HOST_NAMES = { opencode1: "OpenCode V1", opencode2: "OpenCode V2", pi: "Pi" };

export const whole = (number) => Math.round(number).toLocaleString("en");

/** Three significant digits, or all the whole ones. */
export const figure = (number) => (Math.abs(number) >= 100 ? whole(number) : number.toPrecision(3));

/** A table whose first `labels` columns are text and whose others are figures. */
export const table = (rows, labels) =>
  markdownTable(rows, { align: rows[0].map((_, at) => (at < labels ? "l" : "r")), alignDelimiters: false });

/** A table of the rows that `eachWorkload` gives. */
export function timings(rows) {
  const columns = [...new Set(rows.flatMap(({ ms }) => Object.keys(ms)))];
  const cells = ({ shape, size, ms }) => [
    shape,
    whole(size),
    ...columns.map((key) => (key in ms ? figure(ms[key]) : "")),
  ];
  return table([["Graph", "Tasks", ...columns], ...rows.map(cells)], 1);
}

/** A target's reading: the highest ratio of the columns `ours`, summed, to `theirs`, among the graphs of one size. */
export function worstRatio(rows, size, ours, theirs) {
  const total = (ms, keys) => keys.reduce((sum, key) => sum + ms[key], 0);
  const readings = rows
    .filter((row) => row.size === size)
    .map(({ shape, ms }) => ({
      value: total(ms, ours) / total(ms, theirs),
      detail: `${figure(total(ms, ours))} ms against ${figure(total(ms, theirs))} ms, ${shape}`,
    }));
  return readings.toSorted((a, b) => b.value - a.value)[0];
}
