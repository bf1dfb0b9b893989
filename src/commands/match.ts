import type { Command } from "commander";

/** A word, or a quoted phrase that may follow `--flag=` or `kind:`. An apostrophe inside a word quotes nothing. */
const word = /([\w-]+[=:])?(["'])(.*?)\2(?=\s|$)|\S+/g;
/** Words that belong to a sentence, and hardly to a name or a search. */
const sentenceWord =
  /^(an?|the|this|that|it|its|me|my|our|is|are|was|not|should|must|does|and|as|by|for|from|in|of|on|to|with)$/i;
/** "remember the scroll position" asks for code; "remember we use pnpm" states a fact. */
const fact =
  /^remember\s+(?!(an?|the|to|each|last|how|what|when|where|whether|which)\s)|^remember the (?:(?!when|if|so|after|that)\S+ ){1,4}(is|are|lives?|uses|runs) /i;
/** "review stats.py" and "trace parseArgs" are tasks, so these take an operand only after a slash. */
const taskVerb = /^(review|trace)\s+[^\s-]/i;
const takingBack =
  /^(?:please )?(?:(?:undo|revert|redo) (?:that|this|it|(?:the|that|your) (?:last )?(?:change|edit|task)s?)|take (?:that|it) back)(?:,? please)?[.!]?$/i;
const longestCommand = 4000;
const longestPlainPhrase = 2;

/**
 * The arguments, if a line typed at the prompt is a command rather than a task. Without a slash, the whole line must
 * fit the command, so "clear the cache on logout" is a task. `/NAME` is a task too when it names one of `skills`.
 */
export function commandIn(line: string, program: Command, skills: string[] = []): string[] | undefined {
  const text = line.trim();
  if (text.includes("\n") || text.length > longestCommand) return undefined;
  const slashed = text.startsWith("/");
  const [first = "", ...rest] = longForm(wordsOf(slashed ? text.slice(1) : text), program);
  const command = subcommand(program, first);
  if (!command) return slashed && /^[a-z][\w-]*$/.test(first) && !skills.includes(first) ? [first] : undefined;
  const inner = subcommand(command, rest[0]);
  const args = inner ? rest.slice(1) : rest;
  const mustFit = slashed ? skills.includes(first) : !fact.test(text);
  if (taskVerb.test(text) || (mustFit && !fits(inner ?? command, args))) return undefined;
  return [command.name(), ...(inner ? [inner.name()] : []), ...args];
}

function wordsOf(text: string): string[] {
  return [...text.matchAll(word)].map(([whole, prefix = "", quote, quoted]) => (quote ? prefix + quoted : whole));
}

/** Spells out the short ways of saying a command at the prompt. */
function longForm(words: string[], program: Command): string[] {
  const [first = "", second = "", third = ""] = words.map((word) => word.toLowerCase());
  if (/^(--?help|-h|\?)$/.test(first)) return ["help", ...words.slice(1)];
  if (takingBack.test(words.join(" "))) return [first === "redo" ? "redo" : "undo"];
  if (first === "--version") return ["version", ...words.slice(1)];
  if (first === "switch" && second === "model") return ["model", "use", ...words.slice(third === "to" ? 3 : 2)];
  const model = first === "model" && subcommand(program, first);
  if (model && !subcommand(model, second) && !second.startsWith("-")) return ["model", "use", ...words.slice(1)];
  return [first, ...words.slice(1)];
}

export function subcommand(parent: Command, name = ""): Command | undefined {
  return parent.commands.find((command) => [command.name(), ...command.aliases()].includes(name.toLowerCase()));
}

/** Those that a user might type. */
export function visibleCommands(parent: Command): Command[] {
  return parent.commands.filter((command) => !command.name().startsWith("_"));
}

function fits(command: Command, args: string[]): boolean {
  if (args.length === 1 && command.registeredArguments[0]?.argChoices?.includes(args[0] ?? "")) return true;
  const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
  const operands = firstFlag < 0 ? args : args.slice(0, firstFlag);
  const accepted = command.registeredArguments;
  const most = accepted.length + (accepted.at(-1)?.variadic ? longestPlainPhrase - 1 : 0);
  const flag = args[firstFlag]?.split("=")[0];
  const knownFlag = flag !== undefined && command.options.some(({ long, short }) => flag === long || flag === short);
  const checked = knownFlag ? operands : args.filter((arg) => !arg.startsWith("-"));
  return checked.length <= most && !checked.some((arg) => sentenceWord.test(arg));
}
