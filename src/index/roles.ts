import { isTestFile, languageOf } from "../code/language.ts";
import { readDefaults } from "../config/defaults.ts";

interface SearchDefaults {
  task_words: string;
  generated: string;
  roles: { path?: string; kind?: string; about: string; weight: number; wanted: number }[];
}

export const searchDefaults = readDefaults<SearchDefaults>("search");

/** How much a file counts for this request: source over tests, docs and built copies, unless it is about those. */
export function fileWeights(request: string): (path: string) => number {
  const roles = searchDefaults.roles.map(({ path, kind, about, weight, wanted }) => ({
    pattern: path ? new RegExp(path, "i") : undefined,
    kind,
    weight: new RegExp(about, "i").test(request) ? wanted : weight,
  }));
  const known = new Map<string, number>();
  const weigh = (path: string) => {
    const kind = isTestFile(path) ? "test" : languageOf(path)?.kind;
    const { weight = 1 } = roles.find((role) => (role.pattern ? role.pattern.test(path) : role.kind === kind)) ?? {};
    known.set(path, weight);
    return weight;
  };
  return (path) => known.get(path) ?? weigh(path);
}
