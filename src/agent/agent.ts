import { resolve } from "node:path";
import { type Budget, budgetFor } from "../context/budget.ts";
import { Conversation } from "../context/conversation.ts";
import { nothingGathered } from "../context/gather.ts";
import { isImage, readImage } from "../context/images.ts";
import { findMentions } from "../context/mentions.ts";
import { say } from "../context/prompts.ts";
import type { Rules } from "../context/rules.ts";
import { levelOf, rulesetsFor } from "../context/rulesets.ts";
import type { Agent, PastTask, TaskOptions } from "../core/agent.ts";
import type { Place } from "../core/event.ts";
import type { TaskResult } from "../core/result.ts";
import { ollamaName, type Settings } from "../core/settings.ts";
import type { Tool } from "../core/tool.ts";
import { attach } from "./attachments.ts";
import { notesFor, recapOf } from "./briefing.ts";
import type { Caller } from "./calling/caller.ts";
import { guidedCaller } from "./calling/guided.ts";
import { nativeCaller } from "./calling/native.ts";
import { Checker } from "./checker.ts";
import type { Parts, Task } from "./context.ts";
import { Dialogue } from "./dialogue.ts";
import { PassedChecks } from "./passed-checks.ts";
import { numbered } from "./plan-text.ts";
import { placesChanged } from "./recent.ts";
import { runTask } from "./task.ts";

export interface Surroundings {
  settings(): Settings;
  rules(): Rules;
  past(): readonly PastTask[];
  /** The tools for a request. A change in their names resets the cache, so it should be rare. */
  toolsFor(request: string): Promise<Tool[]>;
  /** Throws a `UsageError` if the model cannot see. */
  requireVision(signal: AbortSignal): Promise<void>;
}

/** One conversation with one model. Each task goes on from the last, so the server's cache carries over. */
export class ModelAgent implements Agent {
  private readonly conversation: Conversation;
  /** Those in the system message, which never changes; and those that the model was last told. */
  private readonly rulesets: { first: string; last: string };
  private calling: "guided" | "native";
  private recent?: Place[];
  private readonly passedChecks = new PassedChecks();

  constructor(
    private readonly parts: Parts,
    private readonly around: Surroundings,
  ) {
    this.conversation = new Conversation((keep, messages) => parts.emit({ type: "messages", keep, messages }));
    const rulesets = rulesetsFor(around.settings().assistance_level);
    this.rulesets = { first: rulesets, last: rulesets };
    this.calling = parts.model.traits.calling;
  }

  async warm(signal: AbortSignal): Promise<void> {
    if (this.conversation.tokens > 0) return;
    const { prefix, specs } = this.callerFor(await this.around.toolsFor(""));
    const messages = [...prefix, { role: "user" as const, content: this.standing().join("\n\n") || "." }];
    await this.parts.model.chat({ messages, tools: specs, maxTokens: 1 }, { signal });
  }

  async run(request: string, options: TaskOptions, signal: AbortSignal): Promise<TaskResult> {
    const { project, workspace, model, emit } = this.parts;
    const settings = this.around.settings();
    const budget = budgetFor(model.traits);
    const tools = await this.around.toolsFor(request);
    const fallback =
      this.calling === "native" && settings.tool_calling === "auto"
        ? guidedCaller(tools, this.rulesets.first, model.traits)
        : undefined;
    const essentials = () => this.essentials(task);
    const dialogue = new Dialogue(this.callerFor(tools), {
      ...{ model, emit, signal, essentials, fallback },
      conversation: this.conversation,
      server: settings.active_server ?? ollamaName,
      limits: options,
      replyTokens: budget.reply,
    });
    dialogue.assertFits(request);

    const { mentions, notices } = await findMentions(request, project, workspace);
    for (const text of notices) emit({ type: "notice", level: "warning", text });
    const pictures = mentions.filter(({ path, folder }) => !folder && isImage(path));
    if (pictures.length > 0) await this.around.requireVision(signal);
    const images = pictures.map(({ path }) => readImage(resolve(project.root, path)));

    const lastChanged = this.around.past().at(-1)?.result.changedFiles ?? [];
    const task: Task = {
      ...this.parts,
      ...{ request, options, signal, budget, dialogue, mentions },
      conversation: this.conversation,
      level: levelOf(settings.assistance_level),
      checker: new Checker(this.passedChecks),
      recent: this.recent ?? lastChanged.map((path) => ({ path, startLine: 1, endLine: 40 })),
      gathered: nothingGathered,
      drafts: new Map(),
      landed: [],
      deeds: [],
      idleSteps: [],
    };
    this.brief(await notesFor(request, project, budget, emit), budget);
    attach(task);
    try {
      const result = await runTask(task, images.length > 0 ? images : undefined);
      const changed = await placesChanged(await workspace.changes());
      this.recent = changed.length > 0 ? changed : task.gathered.places;
      return result;
    } finally {
      if (dialogue.caller === fallback) this.calling = "guided";
      this.conversation.dropUnanswered();
    }
  }

  private callerFor(tools: Tool[]): Caller {
    return (this.calling === "native" ? nativeCaller : guidedCaller)(
      tools,
      this.rulesets.first,
      this.parts.model.traits,
    );
  }

  /** Tells the model whatever it has not been told. All of it goes in user messages, so the prefix stays cached. */
  private brief(notes: string[], { carried, rules }: Budget): void {
    const { conversation } = this;
    if (conversation.tokens > carried + (this.rulesText().length > 0 ? rules : 0)) {
      conversation.restart(this.standing().join("\n\n"));
      this.rulesets.last = this.rulesets.first;
      this.parts.emit({ type: "notice", level: "info", text: "Going on from a summary of the earlier tasks." });
    }
    const isFresh = conversation.tokens === 0;
    const rulesets = rulesetsFor(this.around.settings().assistance_level);
    const news = [...(isFresh ? this.standing() : this.rulesText()), ...notes].filter(
      (text) => !conversation.holds(text),
    );
    if (rulesets !== this.rulesets.last) news.push(say("level", { rulesets }));
    this.rulesets.last = rulesets;
    if (news.length > 0) conversation.tell(news.join("\n\n"));
  }

  private rulesText(): string[] {
    const { text } = this.around.rules();
    return text ? [say("rules", { rules: text })] : [];
  }

  private standing(): string[] {
    return [...this.rulesText(), ...recapOf(this.around.past())];
  }

  private essentials({ request, plan, instruction }: Task): string {
    const { first, last } = this.rulesets;
    return [
      ...this.rulesText(),
      ...recapOf(this.around.past().slice(-1)),
      first !== last && say("level", { rulesets: last }),
      say("task", { task: request }),
      plan && say("plan", { steps: numbered(plan.steps) }),
      instruction?.slice(0, 600),
    ]
      .filter(Boolean)
      .join("\n\n");
  }
}
