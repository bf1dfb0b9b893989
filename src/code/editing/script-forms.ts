import type { Definition } from "../definitions.ts";
import { isEcmaScript } from "../grammars.ts";
import { type Block, reworded } from "./indent.ts";
import { parentOf, type Source } from "./source.ts";

/** The ways in which JavaScript writes a function. Small models mix them up, as in `function f` inside a class. */
export type Form =
  | { kind: "statement" }
  | { kind: "member"; listed?: boolean; isStatic?: boolean }
  | { kind: "assignment"; target: string; repeatsName?: boolean };

const STATEMENT = /^(?:export (?:default )?)?(?:declare )?(?:async )?(?:function|const|let|var)\b/;
const ASSIGNMENT = /^((?:(?:var|let|const) [\w$]+ = )?[\w$]+(?:\.[\w$]+)+(?: = [\w$.]+)*)\s*=(?![=>])/;

export function formOf(source: Source, definition: Definition): Form | undefined {
  if (!isEcmaScript(source.language) || definition.kind !== "function" || definition.titled) return undefined;
  const code = source.text.slice(definition.head, definition.end);
  const target = ASSIGNMENT.exec(code)?.[1];
  if (target)
    return {
      kind: "assignment",
      target,
      repeatsName: code.split("(", 1)[0]?.trimEnd().endsWith(`function ${definition.name}`),
    };
  if (definition.grouped || STATEMENT.test(code) || code.startsWith("export ")) return { kind: "statement" };
  return { kind: "member", listed: definition.listed, isStatic: /^(\w+ )?static /.test(code) };
}

/** The form that a new function named `name` takes beside `neighbour`. */
export function formBeside(source: Source, neighbour: Definition, name: string): Form {
  if (
    neighbour.listed ||
    (parentOf(source, neighbour)?.kind === "class" && !formOf(source, neighbour) && !neighbour.titled)
  ) {
    return { kind: "member", listed: neighbour.listed };
  }
  const form = formOf(source, neighbour);
  if (form?.kind === "member") return { kind: "member" };
  if (form?.kind !== "assignment" || /^module\.exports$| /.test(form.target)) return { kind: "statement" };
  return { kind: "assignment", target: form.target.replace(/[\w$]+$/, () => name) };
}

/** Rewrites a function from a reply into `form`, keeping its parameters and body. */
export function inForm(
  file: Source,
  reply: Source,
  definition: Definition,
  block: Block,
  form: Form | undefined,
): Block {
  const given = formOf(reply, definition);
  if (!form || !given) return block;
  const { name, nameAt, head, end } = definition;
  const code = reply.text.slice(head, end);
  const afterName = nameAt === undefined ? "" : reply.text.slice(nameAt + name.length, end);
  const isProperty = /^\s*[:=]/.test(afterName);
  const isSameTarget = given.kind === "assignment" && form.kind === "assignment" && given.target === form.target;
  const isSameMember =
    given.kind === "member" && form.kind === "member" && (!isProperty || given.listed === form.listed);
  if (isSameTarget || isSameMember || (given.kind === "statement" && form.kind === "statement") || !afterName)
    return block;

  const firstLine = (text: string) => text.split("\n", 1)[0] ?? "";
  const header = firstLine(code);
  const rest = firstLine(afterName);
  const isAsync = /\basync\b/.test(header.slice(0, header.length - rest.length));
  const star = header.slice(0, header.length - rest.length).includes("*") ? "*" : "";
  const value = isProperty
    ? rest.replace(/^\s*(:[^=]*=(?!>)|[:=])\s*([\w$.]+ = )*/, "")
    : `${isAsync ? "async " : ""}function${star} ${rest}`;
  const [opening, ending] = spelled(form, name, value);
  const semicolon = /;$/m.test(file.text) ? ending : "";
  return reworded(block, (text) => text.replace(header, () => opening).replace(/;?$/, semicolon));
}

function spelled(form: Form, name: string, value: string): [opening: string, ending: string] {
  if (form.kind === "assignment") {
    const named = form.repeatsName
      ? value.replace(/^((async )?function) ?\(/, (_, keyword) => `${keyword} ${name}(`)
      : value;
    return [`${form.target} = ${named}`, ";"];
  }
  const [, async = "", star = "", signature] = /^(async )?function ?(\*?) ?[\w$]* ?([(<].*)$/.exec(value) ?? [];
  if (form.kind === "statement") {
    return signature ? [`${async}function${star} ${name}${signature}`, ""] : [`const ${name} = ${value}`, ";"];
  }
  const modifier = form.isStatic ? "static " : "";
  if (signature) return [modifier + async + star + name + signature, ""];
  return form.listed ? [`${name}: ${value}`, ""] : [`${modifier}${name} = ${value}`, ";"];
}
