// Whether G-code stays on a bed. Its paths are where the slicer put them, so unlike a model's they cannot be moved or turned.
import { type Box, sizeOf } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import { toDigits } from "../../scene/digits.js";
import { instancesOf } from "../../scene/instances.js";
import type { Scene } from "../../scene/scene.js";
import { boundsOf } from "../info/measures.js";
import type { BedFit } from "./findings.js";

export type PathFit = BedFit & Box;

/** Millimetres. Slicers write three decimals. */
const ROUNDING = 5e-4;

export const isToolpath = ({ provenance }: Scene): boolean => provenance?.format === "G-code";

/** A bed's zero is at its corner or, as on a delta printer, at its middle. A mill cuts downwards from zero. */
export function fitPathsOnBed(scene: Scene, bed: Vec3): PathFit {
  const { min, max } = boundsOf(instancesOf(scene));
  const [width, depth] = sizeOf({ min, max });
  const height = Math.max(0, max[2]) - Math.min(0, min[2]);
  const fitsFrom = (start: number): boolean =>
    [0, 1].every(
      (axis) => min[axis] >= start * bed[axis] - ROUNDING && max[axis] <= (start + 1) * bed[axis] + ROUNDING,
    );
  return {
    fits: height <= bed[2] + ROUNDING && (fitsFrom(0) || fitsFrom(-0.5)),
    turn: 0,
    size: [width, depth, height],
    min,
    max,
  };
}

export function pathFitText({ fits, min, max }: PathFit): string {
  const ranges = [0, 1, 2].map((axis) => `${"xyz"[axis]} ${toDigits(min[axis], 5)} to ${toDigits(max[axis], 5)}`);
  return fits ? "fits the bed" : `does not fit the bed: it runs from ${ranges.join(", ")}`;
}
