import type { AgentEvent } from "../core/event.ts";
import type { Project } from "../core/project.ts";
import { entriesFrom } from "../sessions/log.ts";
import { sessionFile } from "../sessions/store.ts";
import { type Span, Tracer } from "./spans.ts";

/** The spans of a session whose log may still be growing. */
export class SessionTrace {
  private readonly tracer = new Tracer();
  private offset = 0;

  constructor(
    private readonly project: Project,
    readonly id: string,
  ) {}

  /** Reads what is new in the log, and gives every span so far. */
  read(): Span[] {
    const { entries, next } = entriesFrom<AgentEvent>(sessionFile(this.project, this.id), this.offset);
    this.offset = next;
    for (const event of entries) this.tracer.record(event);
    return this.tracer.spans;
  }
}
