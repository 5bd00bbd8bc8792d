// The parts of the benchmark, in the order in which they run. Each exports
//   measure({folder, workloads, sample, progress})   its data, as JSON; `folder` is the installed package
//   targets                                          each `{what, limit, unit?, read(data) → {value, detail}}`
//   tables(data)                                     its section of the page, if it has one
import * as bill from "./bill.mjs";
import * as board from "./board.mjs";
import * as command from "./command.mjs";
import * as hooks from "./hooks.mjs";
import * as hosts from "./hosts.mjs";
import * as library from "./library.mjs";
import * as mcp from "./mcp.mjs";
import * as size from "./size.mjs";
import * as start from "./start.mjs";

export const PARTS = { bill, mcp, command, start, hooks, size, hosts, library, board };
