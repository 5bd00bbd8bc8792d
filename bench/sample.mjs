// Interleaved timing: contenders take turns, so that a slow spell of the machine falls on all of them.

const WARM_UP_ROUNDS = 2;
const FEWEST_ROUNDS = 5;
const MOST_ROUNDS = 200;

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Makes a contender of `work`, whose whole duration counts. */
export const timed = (work) => async (round) => {
  const started = performance.now();
  await work(round);
  return { "": performance.now() - started };
};

/**
 * Returns `sample(contenders, seconds, warmUp?)`, which runs rounds for about that long and gives median milliseconds
 * by name. A contender takes the round's number and returns its times, whose keys are appended to its own name.
 */
export const sampler = (quick) =>
  async function sample(contenders, seconds, warmUp = WARM_UP_ROUNDS) {
    const entries = Object.entries(contenders);
    const deadline = performance.now() + seconds * 1000;
    const first = quick ? 0 : warmUp;
    const more = (taken) => taken < FEWEST_ROUNDS || (taken < MOST_ROUNDS && performance.now() < deadline);
    const samples = {};
    for (let round = 0; quick ? round === 0 : more(round - first); round++) {
      // Every other round is backwards, so that none always runs in the wake of the same one.
      for (const [name, contender] of (round - first) % 2 ? entries.toReversed() : entries) {
        const times = await contender(round);
        if (round < first) continue;
        for (const [key, ms] of Object.entries(times)) samples[name + key] = [...(samples[name + key] ?? []), ms];
      }
    }
    return Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, Number(median(all).toPrecision(4))]));
  };
