export interface Choice<Value> {
  name: string;
  value: Value;
}

export interface Progress {
  /** `share` is from 0 to 1, where the end is known. */
  update(text: string, share?: number): void;
  stop(): void;
}

/** The screen and keyboard, as a command sees them. With no terminal, questions resolve to undefined at once. */
export interface Terminal {
  readonly columns: number;
  /** A command's result, to standard output. Printed as it is: pass untrusted text through `printable` first. */
  print(text: string): void;
  /** Anything else, to standard error. */
  note(text: string): void;
  confirm(question: string): Promise<boolean | undefined>;
  choose<Value>(question: string, choices: Choice<Value>[]): Promise<Value | undefined>;
  progress(text: string): Progress;
}
