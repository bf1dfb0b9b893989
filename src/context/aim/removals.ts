import { posix } from "node:path";
import { isTestFile } from "../../code/language.ts";
import { callsFunction } from "../../code/references.ts";
import { mentions } from "../../code/text.ts";
import { wordsOf } from "../../ranking/words.ts";
import { foldersOf } from "../../workspace/paths.ts";
import { regExpOf, speaksOf } from "../cues.ts";
import { bodyOf, isSame, isWithin, type Lookup, type Target } from "./lookup.ts";
import { isAside, isCode, isObjectOf, isTest, type Option, type Spoken, type Wish } from "./wish.ts";

/** Past this, the user had better decide what each should do without it. The report lists them. */
const mostCallers = 3;

export async function removals(wish: Wish, objects: Spoken[], lookup: Lookup): Promise<Option[]> {
  if (wish.verb !== "delete" && !(wish.verb === undefined && speaksOf(wish.prose, "deleting"))) return [];
  // "Remove parse's strict option" and "trim() removes too much" leave the definition where it is.
  if (speaksOf(wish.prose, "old_option") || (!wish.verb && speaksOf(wish.prose, "misbehaving"))) return [];
  const owners = (outer: Spoken) => objects.some((inner) => isWithin(inner, outer));
  const doomed = objects.filter(
    (each) => !owners(each) && !speaksOf(wish.prose, "in_description", { name: each.name }),
  );
  const files = wish.files.filter(
    (path) => isObjectOf(wish.prose, posix.basename(path)) && !/readme|change/i.test(path),
  );
  if (files.length + doomed.length === 0)
    return [...folderCalled(wish, lookup), ...moduleCalled(wish, lookup)].slice(0, 1);
  const whole =
    doomed.length > 0
      ? files.filter(
          (path) =>
            isTestFile(path) &&
            (speaksOf(wish.prose, "going_too", { name: path }) ||
              doomed.some(({ name }) => isTestOf(posix.parse(path).name, name))),
        )
      : files;
  const tests = (await Promise.all(doomed.map((each) => testsOf(each, wish, lookup)))).flat();
  const callers = (await Promise.all(doomed.map((each) => callersOf(each, doomed, lookup)))).flat();
  return [
    ...(callers.length > mostCallers ? [] : callers),
    ...[...doomed, ...tests.filter(({ path }) => !whole.includes(path))].map(
      (place): Option => ({
        step: { action: "delete", path: place.path, symbol: place.symbol },
        place,
      }),
    ),
    ...whole.map((path): Option => ({ step: { action: "delete", path } })),
  ];
}

/** An edit for each function that calls a doomed one, and would break without it. A method's name may be anyone's. */
async function callersOf(callee: Spoken, doomed: Spoken[], lookup: Lookup): Promise<Option[]> {
  const { name, definition } = callee;
  if (definition?.kind !== "function" || callee.symbol !== name) return [];
  const paths = new Set((await lookup.find(`\`${name}\``)).map(({ path }) => path).filter(isCode));
  const files = await Promise.all([...paths].filter((path) => !isAside(path)).map((path) => lookup.targetsIn(path)));
  return files
    .filter((targets) => !targets.some((each) => each.symbol === name && !isSame(each, callee)))
    .flat()
    .filter((each) => each.definition.kind === "function" && !isTest(each))
    .filter((each) => callsFunction(bodyOf(each), name))
    .filter((each, _, all) => !all.some((inner) => isWithin(inner, each)))
    .filter((each) => !doomed.some((gone) => isSame(gone, each) || isWithin(each, gone)))
    .map((place) => ({
      step: { action: "edit", path: place.path, symbol: place.symbol, what: `stop calling ${name}` },
      place,
      subject: callee,
    }));
}

/** "Delete examples/old/", or "the old folder". */
function folderCalled({ prose }: Wish, { files }: Lookup): Option[] {
  const name = regExpOf("named_folder", "").exec(prose)?.[1] ?? /[\w.-]+(?:\/[\w.-]+)+(?=\W*$)/.exec(prose)?.[0];
  if (!name || !isObjectOf(prose, name) || !speaksOf(prose, "doomed", { name })) return [];
  const folders = new Set(files.flatMap(foldersOf));
  const [path, other] = folders.has(name) ? [name] : [...folders].filter((folder) => folder.endsWith(`/${name}`));
  return path && !other ? [{ step: { action: "delete", path } }] : [];
}

/** "Delete the legacy module": the one source file whose name is among the words. */
function moduleCalled({ prose }: Wish, { files }: Lookup): Option[] {
  if (!speaksOf(prose, "deleting_module")) return [];
  const words = wordsOf(prose);
  const [path, other] = files.filter(
    (path) => isCode(path) && !isTestFile(path) && isTestOf(words.join(" "), posix.parse(path).name),
  );
  return path && !other ? [{ step: { action: "delete", path } }] : [];
}

const isTestOf = (test: string, name: string) => wordsOf(name).every((word) => wordsOf(test).includes(word));

/** The tests that use a definition and are named after it; or, when the wish speaks of tests, those that use it. */
async function testsOf({ name }: Spoken, { prose }: Wish, lookup: Lookup): Promise<Target[]> {
  const paths = (await lookup.find(`test \`${name}\` ${prose}`)).map(({ path }) => path).filter(isTestFile);
  const all = (await Promise.all([...new Set(paths)].map((path) => lookup.targetsIn(path)))).flat();
  const using = all.filter(
    ({ code, definition }) => mentions(code, name) && (definition.titled || /test/i.test(definition.name)),
  );
  const own = using.filter(({ definition }) => isTestOf(definition.name, name) || mentions(prose, definition.name));
  const innermost = using.filter((outer) => !using.some((inner) => inner.definition.parent === outer.symbol));
  const chosen = own.length > 0 || !speaksOf(prose, "tests") ? own : innermost;
  return chosen.filter((inner) => !chosen.some((outer) => inner.definition.parent === outer.symbol));
}
