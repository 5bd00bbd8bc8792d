// The process that measures one part, and sends its progress and its data to main.mjs.
import { installed } from "../tests/harness/package.mjs";
import { PARTS } from "./parts/index.mjs";
import { sampler } from "./sample.mjs";
import { workloads } from "./workloads.mjs";

const { graphs, quick } = JSON.parse(process.argv[3]);
const { folder } = await installed();
const data = await PARTS[process.argv[2]].measure({
  folder,
  workloads: workloads(graphs),
  sample: sampler(quick),
  progress: (progress) => process.send({ progress }),
});
process.send({ data }, () => process.exit(0));
