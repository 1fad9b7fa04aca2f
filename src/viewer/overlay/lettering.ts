// The text that belongs to a shot rather than to the viewer, so that an export can show it too.

import { type Color, isLight, toHex } from "../../image/color.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import { SeparatePose } from "../../scene/pose.js";
import type { CellGrid, TextStyle } from "../../terminal/cells.js";
import { textWidth } from "../../terminal/text.js";
import type { Controls, Mark } from "../commands/command.js";
import { captionLines } from "../text/caption.js";
import { widthOf } from "../text/spans.js";
import type { Shot } from "../view/feature.js";

/** Writes marks and the caption over a picture that covers `rows` of the grid. Returns the rows above the caption. */
export function writeLettering(
  cells: CellGrid,
  rows: number,
  shot: Shot,
  viewport: Viewport,
  controls: readonly Controls[],
): number {
  const { columns } = cells;
  const marks = labels(shot, viewport).concat(paneNames(shot, viewport));
  for (const each of controls) if (each.marks) marks.push(...each.marks(shot, viewport));
  for (const { at, text, style, isCentered } of marks) {
    const [column, row] = [(at[0] * columns) / viewport.width, (at[1] * rows) / viewport.height].map(Math.floor);
    cells.write(column - (isCentered ? Math.floor(textWidth(text) / 2) : 0), row, text, style);
  }
  const { caption } = shot.view;
  const lines = caption ? captionLines(caption, columns) : [];
  const top = Math.max(0, rows - lines.length);
  for (const [index, line] of lines.slice(0, rows).entries()) {
    cells.write(0, top + index, " ".repeat(columns));
    let column = Math.floor((columns - widthOf(line)) / 2);
    for (const span of line) column = cells.write(column, top + index, span.text, span);
  }
  return top;
}

/** Farthest first, so that a near label is written over a far one. */
function labels(shot: Shot, viewport: Viewport): Mark[] {
  const {
    scene,
    view: { orbit, time, animation },
  } = shot;
  const { labels: all } = scene;
  if (all.length === 0) return [];
  const [camera, pose] = [orbitCamera(orbit), new SeparatePose()];
  scene.pose(time, animation, pose);
  return all
    .map((label) => ({ label, seen: camera.project(pose.worldOf(label).position, viewport) }))
    .filter(({ seen }) => seen[2] > camera.near)
    .sort((a, b) => b.seen[2] - a.seen[2])
    .map(({ label: { text, color }, seen: [x, y] }) => {
      return { at: [x, y], text: String(text), isCentered: true, style: styleOver(shot, color) };
    });
}

function paneNames(shot: Shot, { width, height }: Viewport): Mark[] {
  const { sideBySide = [] } = shot.view;
  const middleOf = (pane: number): Vec2 => [((pane + 0.5) * width) / sideBySide.length, 0.05 * height];
  return sideBySide.map((text, pane) => ({
    at: middleOf(pane),
    text,
    isCentered: true,
    style: { ...styleOver(shot), bold: true },
  }));
}

/** A picture that has its own background looks the same on a light terminal as on a dark one, and so must its text. */
function styleOver({ scene, view }: Shot, color?: Color): TextStyle {
  const behind = view.background ?? scene.background ?? "transparent";
  const foreground = color && toHex(color);
  if (behind === "transparent") return { foreground };
  return { foreground: foreground ?? (isLight(behind) ? 0x000000 : 0xffffff), background: toHex(behind) };
}
