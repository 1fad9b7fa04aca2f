import { FRAME, type PanelSpec } from "./offscreen.js";
import type { HelpGroup, Panel, PanelContext } from "./panel.js";
import { keyName, type Line, padded, plain, strong, widthOf } from "./spans.js";

const GUTTER = 3;

export function helpPanel({ keys }: PanelContext): Panel {
  return { place: "middle", content: (columns, rows) => helpContent(keys, columns, rows) };
}

/** In one column or two, whichever the window has room for. */
function helpContent(groups: readonly HelpGroup[], columns: number, rows: number): PanelSpec {
  const half = Math.floor(groups.length / 2);
  const [left, right] = [columnOf(groups.slice(0, half)), columnOf(groups.slice(half))];
  const beside = Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
    ...padded(left[row] ?? [], widest(left) + GUTTER),
    ...(right[row] ?? []),
  ]);
  const lines = widest(beside) + FRAME.columns <= columns ? beside : columnOf(groups);
  return { title: "Keys", lines, width: Math.min(columns, widest(lines) + FRAME.columns), maxHeight: rows };
}

function columnOf(groups: readonly HelpGroup[]): Line[] {
  const labelWidth = Math.max(...groups.flatMap(({ entries }) => entries.map(({ label }) => label.length)));
  const lines = groups.flatMap(({ title, entries }) => [
    [],
    [strong(title)],
    ...entries.map(({ label, help }) => [keyName(label.padEnd(labelWidth + 2)), plain(help)]),
  ]);
  return lines.slice(1);
}

const widest = (lines: readonly Line[]): number => Math.max(...lines.map(widthOf));
