import type { Vec2 } from "../../math/vec2.js";
import type { Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { TextStyle } from "../../terminal/cells.js";
import { AXIS_COLORS, AXIS_NAMES, MEASURE_COLOR, markerPoint } from "../view/guides.js";
import type { Shot } from "../view/shot.js";

/** Text at a pixel of the picture. */
export interface Mark {
  readonly at: Vec2;
  readonly text: string;
  readonly style: TextStyle;
}

export const MARKS: readonly ((shot: Shot, viewport: Viewport) => Mark[])[] = [axisLetters, measuredEnds];

function axisLetters({ view: { axes, orbit } }: Shot, viewport: Viewport): Mark[] {
  return (axes ? AXIS_NAMES : []).map((axis) => ({
    at: markerPoint(orbit, viewport, axis, 1.3),
    text: axis,
    style: { foreground: AXIS_COLORS[axis], bold: true },
  }));
}

function measuredEnds({ view: { measured = [], orbit } }: Shot, viewport: Viewport): Mark[] {
  const style = { foreground: MEASURE_COLOR, bold: true, inverse: true };
  return measured.flatMap((point, index): Mark[] => {
    const [x, y, depth] = orbitCamera(orbit).project(point, viewport);
    return depth > 0 || orbit.orthographic ? [{ at: [x, y], text: String(index + 1), style }] : [];
  });
}
