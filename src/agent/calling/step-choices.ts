import type { JsonSchema } from "../../core/model.ts";
import type { Task } from "../context.ts";
import { anyName, anyPath, oneOf, type Shape, shape, text } from "./shapes.ts";

/** Whatever else is offered, the model is never forced into a step that does not fit. */
export const openStep = shape("open", { what: text(200) });

/** Every kind of step, on the real paths and symbols that were shown, or on any other. */
export function everyStep({ gathered }: Task): Shape[] {
  const what = text(300);
  const on = (path: JsonSchema, symbol: JsonSchema) => [
    shape("edit", { path, symbol, what }),
    shape("delete", { path, symbol }),
    shape("rename", { path, symbol, to: anyName }),
  ];
  const shown = gathered.parts.flatMap(({ targets }) => [...targets]).filter(([, symbols]) => symbols.length > 0);
  return [
    ...shown.flatMap(([path, symbols]) => on({ const: path }, oneOf(symbols))),
    ...on(anyPath, anyName),
    shape("edit", { path: anyPath, what }),
    shape("add", { path: anyPath, symbol: anyName, what }),
    shape("write", { path: anyPath, what }),
    shape("delete", { path: anyPath }),
    shape("move", { path: anyPath, to: anyPath }),
    shape("move", { path: anyPath, symbol: anyName, to: anyPath }),
    shape("shell", { command: text(1000) }),
  ];
}
