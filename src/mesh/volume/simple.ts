// Quick ways to see that a shell does not pass through itself, which spare it the search for crossing triangles.
import * as mat4 from "../../math/mat4.js";
import { areaVector, type Triangles, transformPoints } from "../measure.js";
import { sequence } from "../mesh.js";
import type { Shell } from "../topology/shells.js";
import { forEachClosePair, trianglesMeet } from "../tree/pairs.js";
import { TriangleTree } from "../tree/triangle-tree.js";
import { hash } from "../weld.js";

/** With fewer triangles than this, the search costs no more than probing does. */
const LARGE = 4096;

/** True if the shell winds once round the space inside it. False leaves the question open. */
export function isSimple(shell: Shell): boolean {
  if (shell.weights) return false;
  return (
    isStarShaped(shell) || (shell.corners.length / 3 >= LARGE && passesProbing(shell) && !isSeenToTouchItself(shell))
  );
}

/** Past either of these, comparing triangles would take seconds, and the rays alone decide. */
const [MOST_COMPARED, MOST_PAIRS] = [250_000, 10_000_000];

/** Whether two triangles that share no vertex meet. This finds an overlap that falls between the rays. */
function isSeenToTouchItself(shell: Triangles): boolean {
  const { corners } = shell;
  if (corners.length / 3 > MOST_COMPARED) return false;
  let [pairs, touches] = [0, false];
  const visit = (one: number, other: number): boolean => {
    for (let corner = 3 * one; corner < 3 * one + 3; corner++) {
      const vertex = corners[corner];
      if (vertex === corners[3 * other] || vertex === corners[3 * other + 1] || vertex === corners[3 * other + 2]) {
        return ++pairs < MOST_PAIRS;
      }
    }
    touches = trianglesMeet(shell, one, other, 0);
    return !touches && ++pairs < MOST_PAIRS;
  };
  forEachClosePair(new TriangleTree(shell), {
    groups: sequence(corners.length / 3),
    gap: 0,
    matters: () => true,
    visit,
  });
  return touches;
}

/** Every triangle faces away from the shell's middle, and between them they cover the view from there just once. */
function isStarShaped({ points, corners }: Triangles): boolean {
  let [x, y, z] = [0, 0, 0];
  for (let at = 0; at < points.length; at += 3) {
    x += (3 * points[at]) / points.length;
    y += (3 * points[at + 1]) / points.length;
    z += (3 * points[at + 2]) / points.length;
  }
  let solidAngle = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const ax = points[3 * corners[at]] - x;
    const ay = points[3 * corners[at] + 1] - y;
    const az = points[3 * corners[at] + 2] - z;
    const bx = points[3 * corners[at + 1]] - x;
    const by = points[3 * corners[at + 1] + 1] - y;
    const bz = points[3 * corners[at + 1] + 2] - z;
    const cx = points[3 * corners[at + 2]] - x;
    const cy = points[3 * corners[at + 2] + 1] - y;
    const cz = points[3 * corners[at + 2] + 2] - z;
    const determinant = ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx);
    if (determinant <= 0) return false;
    const a = Math.sqrt(ax * ax + ay * ay + az * az);
    const b = Math.sqrt(bx * bx + by * by + bz * bz);
    const c = Math.sqrt(cx * cx + cy * cy + cz * cz);
    const dots =
      (ax * bx + ay * by + az * bz) * c + (bx * cx + by * cy + bz * cz) * a + (cx * ax + cy * ay + cz * az) * b;
    // Van Oosterom and Strackee's formula.
    solidAngle += 2 * Math.atan2(determinant, a * b * c + dots);
  }
  return solidAngle < 6 * Math.PI;
}

/** The rays are spaced so as to meet the shell about this often, or once for four triangles if that is more. */
const LEAST_HITS = 2 ** 17;
/** They may be further apart for a shell of hair-thin triangles, which span many rows of rays for each that they meet. */
const ROWS_FOR_A_HIT = 32;
/** Less than this fraction of the volume may be miscounted, as it is where a shell touches itself. */
const NEGLIGIBLE = 1e-6;
/** Turns the shell so that the rays, which run along z, are parallel to none of its likely planes. */
const ASLANT = mat4.multiply(mat4.rotation("z", 0.37), mat4.rotation("x", 0.83), mat4.rotation("y", 0.59));

/** Sends a lattice of parallel rays through the shell. Each must enter and leave it by turns. */
function passesProbing(shell: Triangles): boolean {
  const turned = { points: transformPoints(shell.points, ASLANT), corners: shell.corners };
  const wanted = Math.max(LEAST_HITS, Math.ceil(shell.corners.length / 12));
  const spacing = spacingFor(turned, wanted);
  // From here on, the rays are at whole x and y.
  for (let at = 0; at < turned.points.length; at++) turned.points[at] /= spacing;
  const hits = new Hits(wanted);
  for (let at = 0; at < shell.corners.length; at += 3) scanTriangle(turned, at, hits);
  const { once, otherwise } = hits.measure();
  return !hits.isFull && otherwise < NEGLIGIBLE * once;
}

function spacingFor(triangles: Triangles, hits: number): number {
  const { points, corners } = triangles;
  const area = new Float64Array(3);
  let [shadows, heights] = [0, 0];
  for (let at = 0; at < corners.length; at += 3) {
    areaVector(triangles, at / 3, area);
    shadows += Math.abs(area[2]);
    const a = points[3 * corners[at] + 1];
    const b = points[3 * corners[at + 1] + 1];
    const c = points[3 * corners[at + 2] + 1];
    heights += Math.max(a, b, c) - Math.min(a, b, c);
  }
  return Math.max(Math.sqrt(shadows / hits), heights / (ROWS_FOR_A_HIT * hits));
}

/** Two triangles work out a shared edge from the same end, so that no ray slips between them or meets both. */
function scanTriangle({ points, corners }: Triangles, at: number, hits: Hits): void {
  const a = points[3 * corners[at] + 1];
  const b = points[3 * corners[at + 1] + 1];
  const c = points[3 * corners[at + 2] + 1];
  const top = Math.max(a, b, c);
  for (let y = Math.ceil(Math.min(a, b, c)); y < top; y++) {
    let [risingX, risingZ, fallingX, fallingZ] = [0, 0, 0, 0];
    for (let corner = 0; corner < 3; corner++) {
      const from = 3 * corners[at + corner];
      const to = 3 * corners[corner === 2 ? at : at + corner + 1];
      const rises = points[to + 1] > y;
      if (rises === points[from + 1] > y) continue;
      const low = rises ? from : to;
      const high = rises ? to : from;
      const along = (y - points[low + 1]) / (points[high + 1] - points[low + 1]);
      const x = points[low] + along * (points[high] - points[low]);
      const z = points[low + 2] + along * (points[high + 2] - points[low + 2]);
      if (rises) {
        risingX = x;
        risingZ = z;
      } else {
        fallingX = x;
        fallingZ = z;
      }
    }
    for (let x = Math.ceil(Math.min(risingX, fallingX)); x < Math.max(risingX, fallingX); x++) {
      const z = risingZ + ((x - risingX) / (fallingX - risingX)) * (fallingZ - risingZ);
      hits.add(x, y, z, risingX < fallingX ? 1 : -1);
    }
  }
}

/** Where rays meet the shell, in a hash table, since a thin shell meets few of the rays that cross its box. */
class Hits {
  isFull = false;
  readonly #first: Int32Array;
  readonly #next: Int32Array;
  /** The ray's x and y, in one number. */
  readonly #rays: Float64Array;
  readonly #depths: Float64Array;
  /** 1 where a ray enters, and -1 where it leaves. */
  readonly #steps: Int8Array;
  #count = 0;

  constructor(expected: number) {
    this.#first = new Int32Array(2 ** Math.ceil(Math.log2(expected))).fill(-1);
    this.#next = new Int32Array(2 * expected);
    this.#rays = new Float64Array(2 * expected);
    this.#depths = new Float64Array(2 * expected);
    this.#steps = new Int8Array(2 * expected);
  }

  add(x: number, y: number, depth: number, step: number): void {
    this.isFull = this.#count === this.#next.length;
    if (this.isFull) return;
    const bucket = hash(x | 0, y | 0, 0) & (this.#first.length - 1);
    const hit = this.#count++;
    this.#next[hit] = this.#first[bucket];
    this.#first[bucket] = hit;
    this.#rays[hit] = (x & 0x3ffffff) * 0x4000000 + (y & 0x3ffffff);
    this.#depths[hit] = depth;
    this.#steps[hit] = step;
  }

  /** The length of ray that the shell winds round once, and that which it winds round twice or backwards. */
  measure(): { once: number; otherwise: number } {
    const [rays, depths] = [this.#rays, this.#depths];
    const compare = (a: number, b: number): number => rays[a] - rays[b] || depths[a] - depths[b];
    let [once, otherwise] = [0, 0];
    for (let bucket = 0; bucket < this.#first.length; bucket++) {
      if (this.#first[bucket] < 0) continue;
      const hits: number[] = [];
      for (let hit = this.#first[bucket]; hit >= 0; hit = this.#next[hit]) hits.push(hit);
      if (hits.length > 2) hits.sort(compare);
      else if (compare(hits[0], hits[1]) > 0) hits.reverse();
      // The winding number is back at zero after each ray.
      for (let at = 1, winding = 0; at < hits.length; at++) {
        winding += this.#steps[hits[at - 1]];
        if (winding === 1) once += depths[hits[at]] - depths[hits[at - 1]];
        else if (winding !== 0) otherwise += Math.abs(depths[hits[at]] - depths[hits[at - 1]]);
      }
    }
    return { once, otherwise };
  }
}
