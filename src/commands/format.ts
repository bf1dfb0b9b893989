const twoDigits = (number: number) => String(number).padStart(2, "0");

/** In the user's time zone. */
export function dayOf(time: number): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

export function momentOf(time: number): string {
  const date = new Date(time);
  return `${dayOf(time)} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** Decimal units, as Ollama prints them. */
export function sizeOf(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
}
