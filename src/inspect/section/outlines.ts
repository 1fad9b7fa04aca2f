// The outline of a cut, as closed loops in its own plane.
import type { Vec2 } from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Part } from "../../scene/parts.js";
import type { Cap } from "./caps.js";
import { loopsIn } from "./loops.js";

/** A corner that is off the line between its neighbours by less than this fraction of a cap's radius is no corner. */
const STRAIGHT = 5e-7;

/** For each part, the rims of its caps, with coordinates along `right` and `up`. */
export function outlinesOf(caps: readonly Cap[], right: Vec3, up: Vec3): Map<Part | undefined, Vec2[][]> {
  const outlines = new Map<Part | undefined, Vec2[][]>();
  for (const { mesh, parts } of caps) {
    const points = new Map<string, Vec2>();
    // An edge that two triangles share is met once in each direction, and cancels.
    const rims = new Map<Part | undefined, Map<string, string[]>>();
    for (const [triangle, part] of parts.entries()) {
      const onward = rims.get(part) ?? new Map<string, string[]>();
      rims.set(part, onward);
      const corners = [0, 1, 2].map((corner) => {
        const vertex = mesh.vertex(mesh.indices[3 * triangle + corner]);
        const point: Vec2 = [vec3.dot(vertex, right), vec3.dot(vertex, up)];
        points.set(point.join(), point);
        return point.join();
      });
      for (const [at, from] of corners.entries()) {
        const to = corners[(at + 1) % 3];
        const opposite = onward.get(to)?.indexOf(from) ?? -1;
        if (opposite >= 0) onward.get(to)?.splice(opposite, 1);
        else if (from !== to && !onward.get(from)?.push(to)) onward.set(from, [to]);
      }
    }
    for (const [part, onward] of rims) {
      const loops = loopsIn(onward).map((loop) =>
        withoutStraights(
          loop.map((key) => points.get(key) as Vec2),
          STRAIGHT * mesh.radius,
        ),
      );
      outlines.set(part, [...(outlines.get(part) ?? []), ...loops.filter((loop) => loop.length > 2)]);
    }
  }
  return outlines;
}

/** A cut crosses the diagonals of flat faces too, which leaves points in the middle of straight sides. */
function withoutStraights(loop: readonly Vec2[], tolerance: number): Vec2[] {
  const isStraight = ([ax, ay]: Vec2, [bx, by]: Vec2, [cx, cy]: Vec2): boolean =>
    Math.abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) <= tolerance * Math.hypot(cx - ax, cy - ay);
  const kept: Vec2[] = [];
  for (const [at, point] of loop.entries()) {
    const next = loop[at + 1] ?? kept[0] ?? point;
    if (!isStraight(kept.at(-1) ?? loop[loop.length - 1], point, next)) kept.push(point);
  }
  return kept;
}
