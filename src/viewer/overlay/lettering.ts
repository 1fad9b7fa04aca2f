// The text that belongs to a shot rather than to the viewer, so that an export can show it too.

import { type Color, isLight, toHex } from "../../image/color.js";
import type { Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { CellGrid, TextStyle } from "../../terminal/cells.js";
import { textWidth } from "../../terminal/text.js";
import type { Controls, Mark } from "../commands/command.js";
import { captionLines } from "../text/caption.js";
import { widthOf, writeLine } from "../text/spans.js";
import type { Shot } from "../view/feature.js";
import { hooksOf } from "../view/hooks.js";
import { poseOf } from "../view/looks.js";
import { type PlacedPane, placePanes } from "../view/panes.js";

/** Writes marks and the caption over a picture that covers `rows` of the grid. Returns the rows above the caption. */
export function writeLettering(
  cells: CellGrid,
  rows: number,
  shot: Shot,
  viewport: Viewport,
  controls: readonly Controls[],
): number {
  const { columns } = cells;
  for (const { at, text, style, isCentered } of marksOf(shot, viewport, controls)) {
    const [column, row] = [(at[0] * columns) / viewport.width, (at[1] * rows) / viewport.height].map(Math.floor);
    cells.write(column - (isCentered ? Math.floor(textWidth(text) / 2) : 0), row, text, style);
  }
  const { caption } = shot.view;
  const lines = caption ? captionLines(caption, columns) : [];
  const top = Math.max(0, rows - lines.length);
  for (const [index, line] of lines.slice(0, rows).entries()) {
    cells.write(0, top + index, " ".repeat(columns));
    writeLine(cells, (columns - widthOf(line)) >> 1, top + index, line);
  }
  return top;
}

export const marksOf = (shot: Shot, viewport: Viewport, controls: readonly Controls[]): Mark[] =>
  placePanes(shot, viewport).flatMap((pane) => marksIn(pane, controls));

/** Farthest first, so that a near label is written over a far one. */
function labels(shot: Shot, viewport: Viewport): Mark[] {
  const all = shot.scene.labels.filter(({ isShown }) => isShown);
  if (all.length === 0) return [];
  const [camera, pose] = [orbitCamera(shot.view.orbit), poseOf(shot)];
  return all
    .map((label) => ({ label, seen: camera.project(pose.worldOf(label).position, viewport) }))
    .filter(({ seen }) => seen[2] > camera.near)
    .sort((a, b) => b.seen[2] - a.seen[2])
    .map(({ label: { text, color }, seen: [x, y] }) => {
      return { at: [x, y], text: String(text), isCentered: true, style: styleOver(shot, color) };
    });
}

/** At the pixels of the whole picture. Those that are outside a pane would be over another. */
function marksIn(pane: PlacedPane, controls: readonly Controls[]): Mark[] {
  const { shot, viewport, corner, name, nameAt = [0.5, 0.05] } = pane;
  const { width, height } = viewport;
  const marks = labels(shot, viewport);
  for (const place of hooksOf(controls, "marks")) marks.push(...place(shot, viewport));
  if (!name) return marks;
  for (const { at, text, color } of pane.labels ?? []) {
    const [x, y] = orbitCamera(shot.view.orbit).project(at, viewport);
    marks.push({ at: [x, y], text, isCentered: true, style: styleOver(shot, color) });
  }
  const style = { ...styleOver(shot), bold: true };
  return [...marks, { at: [nameAt[0] * width, nameAt[1] * height] as const, text: name, isCentered: true, style }]
    .filter(({ at: [x, y] }) => x >= 0 && x < width && y >= 0 && y < height)
    .map((mark) => ({ ...mark, at: [mark.at[0] + corner[0], mark.at[1] + corner[1]] }));
}

/** A picture that has its own background looks the same on a light terminal as on a dark one, and so must its text. */
function styleOver({ scene, view }: Shot, color?: Color): TextStyle {
  const behind = view.background ?? scene.background ?? "transparent";
  const foreground = color && toHex(color);
  if (behind === "transparent") return { foreground };
  return { foreground: foreground ?? (isLight(behind) ? 0x000000 : 0xffffff), background: toHex(behind) };
}
