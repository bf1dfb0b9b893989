const headLength = 200_000;
const tailLength = 300_000;

/** Keeps the start and the end of a stream of any length. */
export class BoundedOutput {
  private head = "";
  private tail = "";
  /** Characters received, kept or not. */
  length = 0;

  add(text: string): void {
    this.length += text.length;
    const room = headLength - this.head.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 2 * tailLength) this.tail = this.tail.slice(-tailLength);
  }

  toString(): string {
    const tail = this.tail.slice(-tailLength);
    const dropped = this.length - this.head.length - tail.length;
    return dropped > 0 ? `${this.head}\n[${dropped} characters left out]\n${tail}` : this.head + tail;
  }
}
