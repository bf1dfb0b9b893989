import type { EventBody } from "../core/event.ts";
import type { Message } from "../core/message.ts";
import type { ModelRequest } from "../core/model.ts";
import { printable } from "../core/printable.ts";
import { paint } from "./paint.ts";

const heading = (text: string) => paint.dim(`── ${text}`);

/** Shows requests for `--verbose`. What repeats the request before is named, so the part to be read afresh stands out. */
export class RequestView {
  private count = 0;
  private last: string[] = [];

  render(event: Extract<EventBody, { type: "request" | "sent" }>): string {
    if (event.type === "request") return this.requestText(event.request);
    return `${heading(printable(`sent to ${event.url}`))}\n${printable(JSON.stringify(event.options))}`;
  }

  private requestText({ messages, tools, schema }: ModelRequest): string {
    const parts = [
      ...(tools ? [`${heading("tools")}\n${printable(JSON.stringify(tools))}`] : []),
      ...messages.map(messageText),
    ];
    const firstNew = parts.findIndex((part, index) => part !== this.last[index]);
    const same = firstNew < 0 ? parts.length : firstNew;
    this.last = parts;
    const repeated = `${tools ? `the tools and the first ${same - 1}` : `the first ${same}`} of its messages`;
    return [
      paint.bold(`Request ${++this.count}`),
      ...(same > 0 ? [heading(`as in request ${this.count - 1}: ${repeated}`)] : []),
      ...parts.slice(same),
      ...(schema ? [heading("schema"), printable(JSON.stringify(schema))] : []),
    ].join("\n");
  }
}

function messageText({ role, content, ...rest }: Message): string {
  const more = JSON.stringify(rest, (key, value) => (key === "images" ? value?.length : value));
  return `${heading(more === "{}" ? role : `${role} ${printable(more)}`)}\n${printable(content)}`;
}
