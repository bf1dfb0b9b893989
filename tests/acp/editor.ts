import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { onTestFinished } from "vitest";
import { freeaiBin, freeaiEnv } from "../support/freeai.ts";

/**
 * The official library's client, with `freeai acp` as its agent. `answers` are the options to pick, in order, or
 * functions that give the outcome.
 */
export async function editorFor({ project, ollama }, { args = [], answers = [] } = {}) {
  const child = spawn(process.execPath, [freeaiBin(), "acp", ...args], { env: freeaiEnv(project, ollama) });
  const exited = once(child, "exit").then(([code]) => code);
  onTestFinished(() => child.kill());
  const updates = [];
  const asked = [];
  const { agent } = acp
    .client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", ({ params }) => {
      asked.push(params);
      const next = answers.shift();
      return typeof next === "function" ? next() : { outcome: { outcome: "selected", optionId: next } };
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request("initialize", { protocolVersion: 1 });
  const ofKind = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  const editor = {
    ...{ agent, child, exited, asked, ofKind },
    said: (who = "agent") =>
      ofKind(`${who}_message_chunk`)
        .map(({ content }) => content.text)
        .join(""),
    async open(method = "session/new", sessionId = undefined, mcpServers = []) {
      const response = await agent.request(method, { cwd: project.root, mcpServers, sessionId });
      editor.sessionId = sessionId ?? response.sessionId;
      return response;
    },
    async prompt(text, ...blocks) {
      const prompt = [{ type: "text", text }, ...blocks];
      return (await agent.request("session/prompt", { sessionId: editor.sessionId, prompt })).stopReason;
    },
    cancel: () => agent.notify("session/cancel", { sessionId: editor.sessionId }),
  };
  return editor;
}
