import type { AgentEvent } from "../core/event.ts";

/** Seconds. `reading` is all the wait for a reply to begin, and `commands` are checks and the shell and git tools. */
export type Causes = Record<"reading" | "writing" | "commands" | "freeai", number>;

const runsAProgram = (tool: string) => tool === "shell" || tool === "git";

/** Shares out the time from `start` to `end`. What no model call or command accounts for is freeai's own. */
export function secondsByCause(events: AgentEvent[], start: number, end: number): Causes {
  const ms = { reading: 0, writing: 0, commands: 0, freeai: 0 };
  let call: { reading: number; writing: number; begun: boolean } | undefined;
  let commands = 0;
  let last = start;

  function advance(time: number): void {
    const elapsed = Math.max(0, time - last);
    last += elapsed;
    if (call) call[call.begun ? "writing" : "reading"] += elapsed;
    else ms[commands > 0 ? "commands" : "freeai"] += elapsed;
  }

  /** A native tool call streams nothing while it is written, so the server's own figure is better where there is one. */
  function endCall(serverWriteMs = 0): void {
    if (!call) return;
    const whole = call.reading + call.writing;
    const writing = Math.min(whole, serverWriteMs || call.writing);
    ms.writing += writing;
    ms.reading += whole - writing;
    call = undefined;
  }

  for (const event of events) {
    advance(event.time);
    if (event.type === "model-started") call ??= { reading: 0, writing: 0, begun: false };
    else if (event.type === "delta" && call) call.begun = true;
    else if (event.type === "model-finished") endCall(event.usage.writeMs);
    else if (event.type === "check-started") commands++;
    else if (event.type === "check-finished") commands--;
    else if (event.type === "tool-started" && runsAProgram(event.call.name)) commands++;
    else if (event.type === "tool-finished" && runsAProgram(event.name)) commands--;
    else if (event.type === "result") commands = 0;
    // A call that failed has no event of its own to end it.
    if (!["model-started", "delta", "notice"].includes(event.type)) endCall();
  }
  advance(end);
  endCall();
  return {
    reading: ms.reading / 1000,
    writing: ms.writing / 1000,
    commands: ms.commands / 1000,
    freeai: ms.freeai / 1000,
  };
}
