// The library, on a list in a file.
import { timings } from "../format.mjs";
import { timed } from "../sample.mjs";
import { accepted, checked, eachWorkload, library, project, update } from "../workloads.mjs";

export const measure = (bench) =>
  eachWorkload(bench, async (workload) => {
    const { open, fileStore, fileLayout } = await library(bench.folder);
    const { file } = await project(bench.folder, workload);
    const openList = () => open({ store: fileStore(fileLayout(file)) });
    const next = async (graph) => accepted(await graph.call({ action: "next" }));
    const graph = await openList();
    const ms = await bench.sample(
      {
        "Open, next, close": timed(async () => {
          const fresh = await openList();
          await next(fresh);
          await fresh.close();
        }),
        Update: checked(
          file,
          timed(async (round) => accepted(await graph.call(update(workload, round)))),
        ),
        Next: timed(() => next(graph)),
        "`tasks()`": timed(() => graph.tasks()),
        "`analysis()`": timed(() => graph.analysis()),
      },
      0.5,
    );
    await graph.close();
    return ms;
  });

export const targets = [];

export const tables = timings;
