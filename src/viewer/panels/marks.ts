import { toHex } from "../../image/color.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import { SeparatePose } from "../../scene/pose.js";
import type { TextStyle } from "../../terminal/cells.js";
import { drawnAt, endsOf, findingsIn } from "../measure/measurement.js";
import { AXIS_COLORS, AXIS_NAMES, MEASURE_COLOR, markerPoint } from "../view/guides.js";
import type { Shot } from "../view/shot.js";

/** Text at a pixel of the picture. */
export interface Mark {
  readonly at: Vec2;
  readonly text: string;
  readonly style: TextStyle;
  /** The middle of the text is at the pixel, rather than its start. */
  readonly isCentered?: boolean;
}

const POINTER_COLOR = 0xff3b30;

export const MARKS: readonly ((shot: Shot, viewport: Viewport) => Mark[])[] = [
  labels,
  paneNames,
  axisLetters,
  measuredEnds,
  cursor,
  pointer,
];

/** Farthest first, so that a near label is written over a far one. */
function labels({ scene, view: { orbit, time, animation } }: Shot, viewport: Viewport): Mark[] {
  const { labels: all } = scene;
  if (all.length === 0) return [];
  const [camera, pose] = [orbitCamera(orbit), new SeparatePose()];
  scene.pose(time, animation, pose);
  return all
    .map((label) => ({ label, seen: camera.project(pose.worldOf(label).position, viewport) }))
    .filter(({ seen }) => seen[2] > camera.near)
    .sort((a, b) => b.seen[2] - a.seen[2])
    .map(({ label: { text, color }, seen: [x, y] }) => {
      return { at: [x, y], text: String(text), isCentered: true, style: { foreground: color && toHex(color) } };
    });
}

function paneNames({ view: { sideBySide = [] } }: Shot, { width, height }: Viewport): Mark[] {
  return sideBySide.map((text, index) => {
    return {
      at: [((index + 0.5) * width) / sideBySide.length, 0.05 * height],
      text,
      isCentered: true,
      style: { bold: true },
    };
  });
}

function axisLetters({ view: { axes, orbit } }: Shot, viewport: Viewport): Mark[] {
  return (axes ? AXIS_NAMES : []).map((axis) => ({
    at: markerPoint(orbit, viewport, axis, 1.3),
    text: axis,
    style: { foreground: AXIS_COLORS[axis], bold: true },
  }));
}

function cursor(
  {
    view: {
      measured,
      cursor: [x, y],
    },
  }: Shot,
  { width, height }: Viewport,
): Mark[] {
  const style = { foreground: 0x000000, background: 0xffffff, bold: true };
  return measured ? [{ at: [x * width, y * height], text: "+", style }] : [];
}

function measuredEnds(shot: Shot, viewport: Viewport): Mark[] {
  const { orbit } = shot.view;
  const style = { foreground: MEASURE_COLOR, bold: true, inverse: true };
  return endsOf(findingsIn(shot) ?? []).flatMap((end, index): Mark[] => {
    const [x, y, depth] = orbitCamera(orbit).project(drawnAt(shot, end), viewport);
    return depth > 0 || orbit.orthographic ? [{ at: [x, y], text: String(index + 1), style }] : [];
  });
}

function pointer({ pointedAt, view: { orbit } }: Shot, viewport: Viewport): Mark[] {
  if (!pointedAt) return [];
  const [x, y, depth] = orbitCamera(orbit).project(pointedAt, viewport);
  const style = { foreground: POINTER_COLOR, background: 0xffffff, bold: true, inverse: true };
  return depth > 0 || orbit.orthographic ? [{ at: [x, y], text: "(+)", isCentered: true, style }] : [];
}
