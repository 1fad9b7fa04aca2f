import { checkSettings, numberFrom } from "../arguments/check.js";

/** A pinhole camera as computer vision states it, in pixels of its photograph, whose top left corner is (0, 0). */
export interface Intrinsics {
  readonly width: number;
  readonly height: number;
  /** The focal lengths. */
  readonly fx: number;
  readonly fy: number;
  /** The principal point: where the line of sight meets the photograph. */
  readonly cx: number;
  readonly cy: number;
}

/** How many widths or heights the principal point may lie outside the photograph, as it does for a crop. */
const FARTHEST_OFF = 4;
const MOST_STRETCH = 100;

/** Throws for a lens that the renderer's fixed-point numbers could not hold. */
export function intrinsicsFrom(given: Intrinsics): Intrinsics {
  checkSettings(given, "intrinsics", ["width", "height", "fx", "fy", "cx", "cy"]);
  const [width, height] = [numberFrom(given.width, "width", 1, 1e6), numberFrom(given.height, "height", 1, 1e6)];
  const fx = numberFrom(given.fx, "fx", width / 1e3, width * 1e5);
  return {
    width,
    height,
    fx,
    fy: numberFrom(given.fy, "fy", fx / MOST_STRETCH, fx * MOST_STRETCH),
    cx: numberFrom(given.cx, "cx", -FARTHEST_OFF * width, (1 + FARTHEST_OFF) * width),
    cy: numberFrom(given.cy, "cy", -FARTHEST_OFF * height, (1 + FARTHEST_OFF) * height),
  };
}

/** Across the photograph's narrower side, if it were centred and its pixels were square. */
export const fovOf = ({ width, height, fy }: Intrinsics): number => 2 * Math.atan(Math.min(width, height) / (2 * fy));
