// A Pi extension that times the widgets of extensions loaded after it. Each time that Pi draws one, it appends a line
// to $BENCH_DRAWS: the time of that draw, and of one more with the widget's cache cleared.
import { appendFileSync } from "node:fs";

function timing(widget) {
  function render(width) {
    const started = performance.now();
    const lines = widget.render(width);
    const drawn = performance.now();
    widget.invalidate();
    widget.render(width);
    const draw = { keystroke: drawn - started, redraw: performance.now() - drawn };
    appendFileSync(process.env.BENCH_DRAWS, `${JSON.stringify(draw)}\n`);
    return lines;
  }
  return { ...widget, render };
}

export default function (pi) {
  pi.on("session_start", (_, { ui }) => {
    const { setWidget } = ui;
    ui.setWidget = (key, create, ...rest) =>
      setWidget(key, typeof create === "function" ? (...args) => timing(create(...args)) : create, ...rest);
  });
}
