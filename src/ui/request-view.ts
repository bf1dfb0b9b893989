import type { Message } from "../core/message.ts";
import type { ModelRequest } from "../core/model.ts";
import { printable } from "../core/printable.ts";
import { paint } from "./paint.ts";

const heading = (text: string) => paint.dim(`── ${text}`);

/** Shows requests for `--verbose`. What repeats the request before is named, so the part to be read afresh stands out. */
export class RequestView {
  private count = 0;
  private last: string[] = [];

  render({ messages, tools, schema, ...options }: ModelRequest): string {
    const parts = [
      ...(tools ? [`${heading("tools")}\n${printable(JSON.stringify(tools))}`] : []),
      ...messages.map(messageText),
    ];
    const firstNew = parts.findIndex((part, index) => part !== this.last[index]);
    const same = firstNew < 0 ? parts.length : firstNew;
    this.last = parts;
    const repeated = `${tools ? `the tools and the first ${same - 1}` : `the first ${same}`} of its messages`;
    return [
      paint.bold(`Request ${++this.count} ${printable(JSON.stringify(options))}`),
      ...(same > 0 ? [heading(`as in request ${this.count - 1}: ${repeated}`)] : []),
      ...parts.slice(same),
      ...(schema ? [heading("schema"), printable(JSON.stringify(schema))] : []),
      heading("end"),
    ].join("\n");
  }
}

function messageText({ role, content, ...rest }: Message): string {
  const more = JSON.stringify(rest, (key, value) => (key === "images" ? value?.length : value));
  return `${heading(more === "{}" ? role : `${role} ${printable(more)}`)}\n${printable(content)}`;
}
