const leastLength = 600;
const leastRepeats = 6;
const probeLength = 40;

/** Whether the text ends in one passage repeated beyond anything that real code or prose does. */
export function endsInLoop(text: string): boolean {
  if (text.length < leastLength) return false;
  const probeAt = text.length - probeLength;
  const period = probeAt - text.lastIndexOf(text.slice(probeAt), probeAt - 1);
  const length = Math.max(leastLength, period * leastRepeats);
  return length <= text.length && text.endsWith(text.slice(-length, -period));
}
