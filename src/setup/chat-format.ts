import { UsageError } from "../core/errors.ts";
import { type ChatFormat, importDefaults } from "./import-defaults.ts";

const formats = importDefaults.format;
export const formatNames = formats.map(({ name }) => name).join(", ");

export function formatNamed(name: string): ChatFormat {
  const format = formats.find((each) => each.name === name.toLowerCase());
  if (!format) throw new UsageError(`--format must be one of ${formatNames}, not "${name}".`);
  return format;
}

/** The format that a model's own Jinja template writes. Ollama before 0.30 cannot run that template. */
export function formatOf(jinja: string): ChatFormat | undefined {
  return formats.find(
    ({ marks, unless }) => marks.every((mark) => jinja.includes(mark)) && !(unless && jinja.includes(unless)),
  );
}

/** The format, as fields of a request to create a model. A last assistant message is left open, to be continued. */
export function createFields(format: ChatFormat): object {
  if ("renderer" in format) return { renderer: format.renderer, parser: format.renderer };
  const { system, user, assistant, end } = format;
  const template = [
    "{{ range $i, $_ := .Messages }}{{ $last := eq (len (slice $.Messages $i)) 1 }}",
    `{{ if eq .Role "system" }}${system}{{ else if eq .Role "assistant" }}${assistant}{{ else }}${user}{{ end }}`,
    `{{ .Content }}{{ if not $last }}${end}{{ else if ne .Role "assistant" }}${end}${assistant}{{ end }}{{ end }}`,
  ].join("");
  return { template, parameters: { stop: [end.trim()] } };
}
