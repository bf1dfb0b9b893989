import { readFileSync, statSync } from "node:fs";
import { isSecretPath, maskSecrets, secretMask } from "../code/secrets.ts";
import { printable } from "../core/printable.ts";
import { textOf } from "../workspace/text.ts";
import { credentialVariables } from "./environment.ts";

const maxFileBytes = 64 * 1024;
const maxTexts = 2000;
const setting = /^(?:export\s+)?["']?[\w.-]+["']?\s*[=:]\s*(.*)$/;
/** Values such as `development` or `http://localhost:3000`, which ordinary output is full of. */
const commonplace = /^(.{0,5}|[a-z]{0,12}|[\d.]{0,7}|(\w+:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0)(:\d+)?\/?)$/;

/**
 * Tests need their `.env`, so a command may read it. This takes what it holds out of the command's output, however it
 * got there. `revealed` are the secret files that the user let this command show.
 */
export function redactor(secretFiles: string[], revealed: string[]): (output: string) => string {
  const lines = secretFiles.flatMap(linesOf).filter((line) => line.length >= 6 && /\w/.test(line));
  const values = [
    ...credentialVariables().map((name) => process.env[name] ?? ""),
    ...lines.map((line) => (setting.exec(line)?.[1] ?? "").replace(/\s+#.*$|,$/, "").replace(/^(["'])(.*)\1$/, "$2")),
  ];
  const texts = [...values.filter((value) => !commonplace.test(value)), ...lines].slice(0, maxTexts);
  texts.sort((a, b) => b.length - a.length);
  return (output) => {
    const shown = withoutSecretDiffs(printable(output), revealed);
    return maskSecrets(texts.reduce((text, secret) => text.replaceAll(secret, secretMask), shown));
  };
}

function linesOf(file: string): string[] {
  try {
    const stats = statSync(file);
    const text = stats.isFile() && stats.size <= maxFileBytes ? textOf(readFileSync(file)) : "";
    return (text ?? "").split("\n").map((line) => line.trim());
  } catch {
    // A command could not have read it either.
    return [];
  }
}

/** A diff also holds a secret's earlier values, which no file does. */
function withoutSecretDiffs(output: string, revealed: string[]): string {
  const sections = output.split(/^(?=[|*\\/ ]{0,40}(?:diff --(?:git|cc|combined) |commit [0-9a-f]{7}))/m);
  const shown = sections.map((section) => {
    const paths = /^[|*\\/ ]*diff --\w+ (.*)/.exec(section)?.[1]?.split(/"? "?|"/) ?? [];
    const secret = paths.map((path) => path.replace(/^[abciwo]\//, "")).find(isSecretPath);
    return secret && !revealed.includes(secret)
      ? `[The diff of ${secret} is left out: it may hold secrets.]\n`
      : section;
  });
  return shown.join("");
}
