function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** Runs the trials in turn, round after round, so that a busy moment slows them all alike. Each returns its own time. */
export async function medianTimes(
  trials: Record<string, () => Promise<number>>,
  rounds: number,
): Promise<Map<string, number>> {
  const samples = Object.entries(trials).map(([name, run]) => ({ name, run, times: [] as number[] }));
  // The first round only warms the disk cache.
  for (let round = 0; round <= rounds; round++) {
    for (const { run, times } of samples) times.push(await run());
  }
  return new Map(samples.map(({ name, times }) => [name, median(times.slice(1))]));
}
