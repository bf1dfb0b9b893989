import { expect, test } from "vitest";
import { affordable, fitting, isAskedFor } from "../../src/mcp/choose.ts";

const offer = (server, name, description) => ({ server, tool: { name, description, parameters: {}, readOnly: true } });
const offers = [
  offer("tracker", "create_issue", "Open a new ticket"),
  offer("tracker", "list_issues", "List the open tickets"),
  offer("weather", "get_forecast", "Temperature and rain for a city"),
  offer("fetch", "fetch", "Download a page"),
  offer("disk", "read_text_file", "Read the contents of a file"),
];
const names = (list) => list.map(({ tool }) => tool.name);

test.each([
  ["create an issue about the login bug", "create_issue"],
  ["what is the weather in Oslo?", "get_forecast"],
  ["will it rain in the city?", "get_forecast"],
  ["call list_issues", "list_issues"],
  ["fix the off-by-one in the parser", undefined],
  ["make the loader skip a file whose header is missing", undefined],
  ["rename load in src/weather/index.ts", undefined],
])("the best tool for %j is %s", (request, best) => {
  expect(names(fitting(request, offers))[0]).toBe(best);
});

test("of fifty tools that fit, a window is given only a few", () => {
  const many = Array.from({ length: 50 }, (_, index) => offer("big", `tool${index}`, "word ".repeat(80)));
  expect(affordable(many, { window: 32_768, small: false })).toHaveLength(8);
  expect(affordable(many, { window: 2048, small: false })).toHaveLength(2);
  expect(affordable(many, { window: 8192, small: true })).toHaveLength(3);
});

test("beside code, a server's name is an order only when it is called a server", () => {
  expect(isAskedFor(offers[3], "use fetch to get the page", false)).toBe(true);
  expect(isAskedFor(offers[3], "use fetch in api.js", true)).toBe(false);
  expect(isAskedFor(offers[3], "use the fetch server to fill api.js", true)).toBe(true);
});
