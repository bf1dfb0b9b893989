import picomatch from "picomatch";
import { readDefaults } from "../config/defaults.ts";
import { Refusal } from "../core/errors.ts";

const policy = readDefaults<Record<"names" | "paths" | "exceptions" | "tokens" | "values", string[]>>("secrets");

export const secretMask = "[masked secret]";

/** One expression for a list, because every path of a large project is put to it. Made on first use, to spare start-up. */
function anyOf(globs: string[]): Pick<RegExp, "test"> {
  let joined: RegExp | undefined;
  return {
    test(text) {
      joined ??= new RegExp(globs.map((glob) => picomatch.makeRe(glob, { dot: true }).source).join("|"), "i");
      return joined.test(text);
    },
  };
}

const secretName = anyOf(policy.names);
const secretPlace = anyOf(policy.paths.map((glob) => `**/${glob}`));
const exception = anyOf(policy.exceptions);

const token = new RegExp(`(?<![A-Za-z0-9])(?:${policy.tokens.join("|")})`, "g");
const values = policy.values.map((source) => new RegExp(source, "gm"));
// A key that was cut short has no END line, so its body is taken to run for as long as it looks like one.
const privateKey =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----)((?:(?:[\s"'+,-]|\\[rn]|\d{1,6}[:|\t]){0,40}(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|[A-Za-z0-9+/=]+(?=(?:\s|\\[rn])+-----END))){1,500})/g;

export function isSecretPath(path: string): boolean {
  const slashed = path.replaceAll("\\", "/");
  const name = slashed.slice(slashed.lastIndexOf("/") + 1);
  return (secretName.test(name) || secretPlace.test(slashed)) && !exception.test(name);
}

/** Keeps the number of lines, so that line numbers stay true. */
export function maskSecrets(text: string): string {
  const masked = text
    .replace(privateKey, (_, begin: string, body: string) => begin + body.replace(/\S[^\n]*/g, secretMask))
    .replace(token, secretMask);
  return values.reduce((result, value) => result.replace(value, `$1${secretMask}`), masked);
}

/** The model copies what it was shown. Written back, a mask would take the place of the real secret. */
export function refuseMask(before: string, after: string): void {
  if (after.split(secretMask).length > before.split(secretMask).length) {
    throw new Refusal(
      `${secretMask} stands for a value hidden from you, and cannot be written. Edit the text around it, with old and new text that leave it out.`,
    );
  }
}
