// Shapes that mark a finding in a picture. Each two points are the ends of a line.
import type { Box } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";

const CIRCLE_SEGMENTS = 48;

export function circleOutline(center: Vec3, axis: Vec3, radius: number): Vec3[] {
  const start = vec3.addScaled(center, vec3.perpendicular(axis), radius);
  return Array.from({ length: 2 * CIRCLE_SEGMENTS }, (_, end) =>
    vec3.rotate(start, axis, (2 * Math.PI * Math.ceil(end / 2)) / CIRCLE_SEGMENTS, center),
  );
}

export function boxOutline({ min, max }: Box): Vec3[] {
  const cornerAt = (bits: number): Vec3 => [
    (bits & 1 ? max : min)[0],
    (bits & 2 ? max : min)[1],
    (bits & 4 ? max : min)[2],
  ];
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [1, 2, 4].flatMap((bit) => (bits & bit ? [] : [cornerAt(bits), cornerAt(bits | bit)])),
  );
}
