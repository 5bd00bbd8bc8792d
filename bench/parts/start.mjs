// The time that todograph adds to a host's start: from its one-shot command to its first request to the model.
import assert from "node:assert/strict";
import { HOSTS, startHost } from "../../tests/harness/host.mjs";
import { toolNames } from "../../tests/harness/request.mjs";
import { figure, HOST_NAMES } from "../format.mjs";

const SECONDS = { opencode1: 28, opencode2: 20, pi: 12 };

const firstRequest = (host) => async () => {
  let arrived;
  const note = () => {
    arrived = performance.now();
    return "OK.";
  };
  const started = performance.now();
  const { last } = await host.oneShot("Hello.", [note]);
  if (host.packageFolder) {
    const tool = last.tools[toolNames(last).indexOf(host.tool)];
    assert.match(JSON.stringify(tool), /blockedBy/, "todograph was loaded");
  }
  return { "": arrived - started };
};

export async function measure({ sample, progress }) {
  const data = {};
  for (const name of HOSTS) {
    progress(HOST_NAMES[name]);
    const [bare, ours] = [await startHost(name, { bare: true }), await startHost(name)];
    // The first start creates the host's database and caches.
    data[name] = await sample({ bare: firstRequest(bare), ours: firstRequest(ours) }, SECONDS[name], 1);
    await Promise.all([bare.stop(), ours.stop()]);
  }
  return data;
}

export const targets = HOSTS.map((name) => ({
  what: `Time added to the start of ${HOST_NAMES[name]}, against starting it bare`,
  limit: 0.05,
  read({ [name]: { bare, ours } }) {
    return { value: (ours - bare) / bare, detail: `${figure(ours)} ms with todograph, ${figure(bare)} ms without` };
  },
}));
