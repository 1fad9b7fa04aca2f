import { BINDINGS, type Binding } from "../input/bindings.js";
import { FRAME, type PanelSpec } from "./offscreen.js";
import { keyName, type Line, padded, plain, strong, widthOf } from "./spans.js";

const GUTTER = 3;

/** In one column or two, whichever the window has room for. */
export function helpPanel(columns: number, rows: number, has: (binding: Binding) => boolean): PanelSpec {
  const groups = Object.entries(BINDINGS).map(([title, bindings]) => ({ title, bindings: bindings.filter(has) }));
  const half = Math.floor(groups.length / 2);
  const [left, right] = [columnOf(groups.slice(0, half)), columnOf(groups.slice(half))];
  const beside = Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
    ...padded(left[row] ?? [], widest(left) + GUTTER),
    ...(right[row] ?? []),
  ]);
  const lines = widest(beside) + FRAME.columns <= columns ? beside : columnOf(groups);
  return { title: "Keys", lines, width: Math.min(columns, widest(lines) + FRAME.columns), maxHeight: rows };
}

function columnOf(groups: readonly { title: string; bindings: readonly Binding[] }[]): Line[] {
  const labelWidth = Math.max(...groups.flatMap(({ bindings }) => bindings.map(({ label }) => label.length)));
  const lines = groups.flatMap(({ title, bindings }) => [
    [],
    [strong(title)],
    ...bindings.map(({ label, help }) => [keyName(label.padEnd(labelWidth + 2)), plain(help)]),
  ]);
  return lines.slice(1);
}

const widest = (lines: readonly Line[]): number => Math.max(...lines.map(widthOf));
