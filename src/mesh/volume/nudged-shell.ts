import type { Vec3 } from "../../math/vec3.js";
import { areaVector, type Triangles } from "../measure.js";
import type { Shell } from "../topology/shells.js";
import { hash } from "../weld.js";
import { BoxTree } from "./box-tree.js";

/** As fractions of a shell's size: how far it moves as a whole, and how far each vertex moves besides. */
const [SHIFT, SHAKE] = [2e-9, 1e-10];

/** A shell, and whether it is known not to pass through itself. */
export interface CheckedShell extends Shell {
  readonly isSimple: boolean;
}

/**
 * A shell moved by far less than float32 can tell, and far more than doubles can. Flush faces and edges that just meet
 * are the rule in CAD; after the nudge every two triangles clearly cross or clearly miss, and the volume is as good as
 * unchanged.
 */
export class NudgedShell implements Triangles {
  readonly points: Float64Array;
  readonly corners: Uint32Array;
  /** Over its triangles. */
  readonly tree: BoxTree;
  /** For each triangle that others pass through, the two ends of each line where one does. */
  readonly cuts = new Map<number, number[]>();
  readonly #ray = new Float64Array(6);

  /** Its points are made relative to `origin`. Each shell needs a `seed` of its own. */
  constructor(
    readonly shell: CheckedShell,
    origin: Vec3,
    size: number,
    seed: number,
  ) {
    const noise = (a: number, b: number): number => hash(seed + 1, a + 1, b + 1) / 2 ** 31;
    const shift = origin.map((value, axis) => SHIFT * size * noise(axis, 0) - value);
    this.points = shell.points.map((value, at) => value + shift[at % 3] + SHAKE * size * noise(at, 1));
    this.corners = shell.corners;
    this.tree = new BoxTree(boxesOfTriangles(this));
  }

  weightOf(triangle: number): number {
    return this.shell.weights?.[triangle] ?? 1;
  }

  /** How often the shell winds round a point, by a ray along an axis, either way. The ray passes over `skipped`. */
  windingAt(point: Float64Array, axis: number, direction: number, skipped = -1): number {
    const ray = this.#ray;
    for (let each = 0; each < 3; each++) ray[each] = ray[each + 3] = point[each];
    ray[direction > 0 ? axis + 3 : axis] = direction * Infinity;
    let winding = 0;
    this.tree.search(ray, (triangle) => {
      if (triangle !== skipped) winding += this.weightOf(triangle) * this.#crossing(triangle, point, axis, direction);
    });
    return winding;
  }

  /** 1 if the ray leaves through the triangle, -1 if it enters, and 0 if it misses. */
  #crossing(triangle: number, point: Float64Array, axis: number, direction: number): number {
    const { points, corners } = this;
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const a = 3 * corners[3 * triangle];
    const b = 3 * corners[3 * triangle + 1];
    const c = 3 * corners[3 * triangle + 2];
    const au = points[a + u] - point[u];
    const av = points[a + v] - point[v];
    const bu = points[b + u] - point[u];
    const bv = points[b + v] - point[v];
    const cu = points[c + u] - point[u];
    const cv = points[c + v] - point[v];
    const facing = Math.sign(au * bv - av * bu);
    if (Math.sign(bu * cv - bv * cu) !== facing || Math.sign(cu * av - cv * au) !== facing) return 0;
    areaVector(this, triangle, normal);
    let ahead = 0;
    for (let each = 0; each < 3; each++) ahead += normal[each] * (points[a + each] - point[each]);
    return ahead * facing * direction > 0 ? facing * direction : 0;
  }
}

const normal = new Float64Array(3);

function boxesOfTriangles({ points, corners }: Triangles): Float64Array {
  const boxes = new Float64Array(2 * corners.length);
  for (let at = 0; at < corners.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const a = points[3 * corners[at] + axis];
      const b = points[3 * corners[at + 1] + axis];
      const c = points[3 * corners[at + 2] + axis];
      boxes[2 * at + axis] = Math.min(a, b, c);
      boxes[2 * at + 3 + axis] = Math.max(a, b, c);
    }
  }
  return boxes;
}
