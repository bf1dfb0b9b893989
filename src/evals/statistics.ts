const z = 1.959964;

/** Wilson's 95% interval for a share, which stays sound near 0 and 1 and for few cases. */
export function wilsonInterval(share: number, cases: number): [low: number, high: number] {
  const centre = share + z ** 2 / (2 * cases);
  const margin = z * Math.sqrt((share * (1 - share)) / cases + z ** 2 / (4 * cases ** 2));
  const scale = 1 + z ** 2 / cases;
  return [Math.max(0, (centre - margin) / scale), Math.min(1, (centre + margin) / scale)];
}

/** The exact one-sided sign test: the chance that a fair coin gives at least `heads` in `heads + tails` throws. */
export function signTest(heads: number, tails: number): number {
  const throws = heads + tails;
  // In logarithms, because 2 to the power of -1075 is already 0.
  let logChance = -throws * Math.LN2;
  let sum = 0;
  for (let count = 0; count <= tails; count++) {
    sum += Math.exp(logChance);
    logChance += Math.log((throws - count) / (count + 1));
  }
  return Math.min(1, sum);
}

export function sumOf<Item>(items: Item[], value: (item: Item) => number | boolean): number {
  return items.reduce((sum, item) => sum + Number(value(item)), 0);
}
