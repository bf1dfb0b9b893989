import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../src/commands/program.ts";
import { filesystem } from "../mcp/support.ts";
import { freeai } from "../support/freeai.ts";
import { fakeHost } from "../support/host.ts";
import { makeProject } from "../support/project.ts";

async function mcp(project, ...args) {
  const host = fakeHost(project);
  const code = await runCommand(["mcp", ...args], host);
  return { code, text: [...host.printed, ...host.noted].join("\n") };
}

test("a server is added, inspected, disabled, enabled and removed", async () => {
  const project = makeProject();
  const { command, args } = filesystem(".");
  const added = await freeai(project, ["mcp", "add", "files", "--", command, ...args]);
  expect(added).toMatchObject({ code: 0, stdout: "Added files. files works, and has 14 tools.\n", stderr: "" });
  expect((await mcp(project, "add", "files", "other")).code).toBe(2);
  expect((await mcp(project, "status", "files")).text).toMatch(/write_file +no/);
  await mcp(project, "disable", "files");
  expect((await mcp(project)).text).toMatch(/files +disabled +14 +user/);
  await mcp(project, "enable", "files");
  expect((await mcp(project)).text).toMatch(/files +enabled +14/);
  await mcp(project, "remove", "files");
  expect(JSON.parse(project.read("../home/config.json"))).toEqual({});
  expect((await mcp(project, "remove", "files")).code).toBe(2);
});

test("a key is sent from the environment and never stored, and a wrong address is named with its cause", async () => {
  const keys = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization);
    response
      .writeHead(request.url === "/page" ? 200 : 404, { "content-type": "text/html", connection: "close" })
      .end("<html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  vi.stubEnv("WEB_KEY", "hunter2-hunter2");
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = makeProject();
  const { text } = await mcp(project, "add", "web", url, "--header", `Authorization: Bearer \${WEB_KEY}`);
  expect(text).toContain(`${url} answered with HTTP 404`);
  expect(keys[0]).toBe("Bearer hunter2-hunter2");
  expect(project.read("../home/config.json")).not.toContain("hunter2");
  expect((await mcp(project, "add", "page", `${url}/page`)).text).toContain("text/html");
  server.closeAllConnections();
  await once(server.close(), "close");
  expect(await mcp(project, "status", "web")).toMatchObject({ code: 1, text: expect.stringContaining("ECONNREFUSED") });
});

test.each([
  [["a b", "x"], "a name is"],
  [["a", "ftp://localhost/"], "http or https"],
  [["a", "localhost:1/mcp"], "http or https"],
  [["a", "http://me:pw@localhost:1/"], "login"],
  [["a", "http://localhost:1/?api_key=abc"], "secret"],
  [["a", "http://localhost:1/", "--header", "Authorization: Bearer abc"], "secret"],
  [["a", "--env", "MY_TOKEN=abc", "--", "x"], "secret"],
  [["a", "--timeout", "soon", "--", "x"], "seconds"],
])("add %j is refused", async (args, cause) => {
  const project = makeProject();
  expect(await mcp(project, "add", ...args)).toMatchObject({ code: 2, text: expect.stringContaining(cause) });
  expect(project.has("../home/config.json")).toBe(false);
});
