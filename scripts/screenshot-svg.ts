import type { IBufferCell, IBufferLine, Terminal } from "@xterm/headless";

const cell = { width: 8.4, height: 20 };
const margin = 20;
const [background, foreground] = ["#16181d", "#d8dee9"];
const palette = ["#4c566a", "#f07178", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#d8dee9"];

interface Run {
  column: number;
  text: string;
  colour: string;
  bold: boolean;
  dim: boolean;
  inverse: boolean;
}

/** The first `rows` lines of a terminal, as a picture that needs no script and no particular font. */
export function svgOf(terminal: Terminal, rows: number): string {
  const width = Math.ceil(terminal.cols * cell.width + 2 * margin);
  const height = rows * cell.height + 2 * margin;
  const lines = Array.from({ length: rows }, (_, row) =>
    runsOf(terminal.buffer.active.getLine(row)).map((run) => drawn(run, row)),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">`,
    "<title>freeai carrying out a task in a terminal</title>",
    `<rect width="${width}" height="${height}" rx="8" fill="${background}"/>`,
    ...lines.map((runs) => runs.join("")).filter(Boolean),
    "</svg>\n",
  ].join("\n");
}

function runsOf(line?: IBufferLine): Run[] {
  const runs: Run[] = [];
  let previous = "";
  for (let column = 0; line && column < line.length; column++) {
    const at = line.getCell(column);
    if (!at) continue;
    const style = styleOf(at);
    const last = runs.at(-1);
    if (last && JSON.stringify(style) === previous) last.text += at.getChars() || " ";
    else runs.push({ column, text: at.getChars() || " ", ...style });
    previous = JSON.stringify(style);
  }
  return runs;
}

function styleOf(at: IBufferCell) {
  return {
    colour: (at.isFgPalette() && palette[at.getFgColor() % palette.length]) || foreground,
    bold: Boolean(at.isBold()),
    dim: Boolean(at.isDim()),
    inverse: Boolean(at.isInverse()),
  };
}

function drawn({ column, text, colour, bold, dim, inverse }: Run, row: number): string {
  const words = text.trim();
  if (!words) return "";
  const across = (columns: number) => (columns * cell.width).toFixed(1);
  const x = across(margin / cell.width + column + text.indexOf(words));
  const y = margin + row * cell.height;
  const width = across(words.length);
  const box = inverse ? `<rect x="${x}" y="${y}" width="${width}" height="${cell.height}" fill="${colour}"/>` : "";
  const style = `fill="${inverse ? background : colour}"${bold ? ' font-weight="bold"' : ""}${dim ? ' opacity=".6"' : ""}`;
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `${box}<text xml:space="preserve" x="${x}" y="${y + 15}" textLength="${width}" ${style}>${escaped}</text>`;
}
