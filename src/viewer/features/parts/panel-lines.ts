// The lines of the panel of parts. None is wider than the panel, so that each takes exactly one row.

import { type Branch, labelOf, type PartTree } from "../../../scene/part-tree.js";
import type { PartLooks } from "../../../scene/parts.js";
import {
  keyName,
  type Line,
  muted,
  padded,
  plain,
  type Span,
  shortened,
  strong,
  toned,
  widthOf,
} from "../../text/spans.js";
import { colorOfPart } from "./looks.js";

interface Room {
  readonly width: number;
  /** The depth that is not indented. */
  readonly outerDepth: number;
}

interface RowState extends Room {
  readonly looks: PartLooks | undefined;
  readonly partColors: boolean;
  readonly isSelected: boolean;
  readonly isClosed: boolean;
}

const HINTS = [
  ["/", "find"],
  ["H", "hide"],
  ["I", "only"],
  ["V", "fit"],
];

/** The cursor has the first column. Deep rows are indented no further, to leave room for their names. */
export function markColumn({ depth }: Branch, { width, outerDepth }: Room): number {
  return 1 + Math.min((width < 24 ? 1 : 2) * (depth - outerDepth), Math.floor(width / 3));
}

export function branchLine(tree: PartTree, branch: Branch, state: RowState): Line {
  const { width, looks, partColors, isSelected, isClosed } = state;
  const isHidden = looks !== undefined && tree.partsIn(branch).every(({ index }) => looks.get(index)?.hidden);
  let mark: Span = muted(isClosed ? "▸" : "▾");
  if (branch.part) mark = isHidden ? muted("○") : plain("●");
  if (branch.part && partColors) mark = { ...mark, foreground: colorOfPart(branch.part.index) };
  const lead = [...padded(isSelected ? [toned("warning", ">")] : [], markColumn(branch, state)), mark, plain(" ")];
  const name = shortened(labelOf(branch), width - widthOf(lead));
  const style = isSelected ? { ...toned("warning", name), bold: true } : isHidden ? muted(name) : plain(name);
  return widthOf(lead) < width ? [...lead, style] : [];
}

/** As many as there is room for. */
export function hintLine(width: number): Line {
  const lines = HINTS.map((_, last) =>
    HINTS.slice(0, last + 1).flatMap(([key, does], at) => [keyName(at > 0 ? ` ${key}` : key), muted(` ${does}`)]),
  );
  return lines.findLast((line) => widthOf(line) <= width) ?? [];
}

export function searchLine(search: string, isTyping: boolean, foundCount: number, width: number): Line {
  const count = search === "" ? "" : foundCount === 0 ? " none" : ` ${foundCount}`;
  const typed = [keyName("/"), strong(shortened(search, width - count.length - 2)), muted(isTyping ? "_" : "")];
  return [...padded(typed, width - count.length), foundCount === 0 ? toned("error", count) : muted(count)];
}
