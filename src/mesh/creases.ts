// Normals at vertices where a surface has an edge: each corner blends only the triangles on its own side of it.
import * as vec3 from "../math/vec3.js";
import { packNormal } from "./packed-normal.js";

export interface Faces {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** Brings the positions near 1, so that areas fit float32. */
  readonly scale: number;
}

/** Every corner at a vertex is compared with every other, so around the hub of a huge fan only some are. */
const MOST_NEIGHBORS = 32;
const NONE = -1;

/** `rule` is each triangle's smoothing groups, or the cosine of the crease angle. */
export function blendCreasedCorners(
  faces: Faces,
  creased: Uint8Array,
  rule: Uint32Array | number,
  normals: Int32Array,
): void {
  const { indices } = faces;
  const firstCorner = new Int32Array(creased.length).fill(NONE);
  const nextCorner = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    if (creased[indices[corner]] === 0) continue;
    nextCorner[corner] = firstCorner[indices[corner]];
    firstCorner[indices[corner]] = corner;
  }
  const fan = new Fan(faces, rule);
  for (let vertex = 0; vertex < creased.length; vertex++) {
    fan.size = 0;
    for (let corner = firstCorner[vertex]; corner !== NONE; corner = nextCorner[corner]) fan.add(corner);
    for (let member = 0; member < fan.size; member++) normals[fan.corners[member]] = fan.blend(member);
  }
}

/** The triangles around one vertex. */
class Fan {
  size = 0;
  readonly corners: number[] = [];
  /** For each: its unit normal, and its weight. */
  readonly #normals: number[] = [];
  readonly #faces: Faces;
  readonly #groups: Uint32Array | undefined;
  readonly #leastCosine: number;

  constructor(faces: Faces, rule: Uint32Array | number) {
    this.#faces = faces;
    this.#groups = typeof rule === "number" ? undefined : rule;
    this.#leastCosine = typeof rule === "number" ? rule : 0;
  }

  add(corner: number): void {
    const { positions, indices } = this.#faces;
    const first = corner - (corner % 3);
    const here = vec3.at(positions, indices[corner]);
    const u = vec3.subtract(vec3.at(positions, indices[first + ((corner + 1) % 3)]), here);
    const v = vec3.subtract(vec3.at(positions, indices[first + ((corner + 2) % 3)]), here);
    const normal = vec3.cross(u, v);
    const area = vec3.length(normal);
    const sides = vec3.dot(u, u) + vec3.dot(v, v);
    const facing = sides - 2 * vec3.dot(u, v);
    const at = 4 * this.size;
    for (let axis = 0; axis < 3; axis++) this.#normals[at + axis] = area > 0 ? normal[axis] / area : 0;
    this.#normals[at + 3] = area > 0 ? (area * facing) / (sides + facing) : 0;
    this.corners[this.size++] = corner;
  }

  blend(member: number): number {
    const normals = this.#normals;
    const own = 4 * member;
    const step = Math.ceil(this.size / MOST_NEIGHBORS);
    let x = 0;
    let y = 0;
    let z = 0;
    for (let other = member % step; other < this.size; other += step) {
      const at = 4 * other;
      const cosine =
        normals[own] * normals[at] + normals[own + 1] * normals[at + 1] + normals[own + 2] * normals[at + 2];
      const weight = normals[at + 3] * (other === member ? 1 : this.#sense(member, other, cosine));
      x += normals[at] * weight;
      y += normals[at + 1] * weight;
      z += normals[at + 2] * weight;
    }
    return packNormal(x, y, z);
  }

  /** 1 to blend with a neighbour, 0 across a crease, and -1 where it continues the surface but is wound backwards. */
  #sense(member: number, other: number, cosine: number): number {
    if (!this.#groups) return Math.abs(cosine) >= this.#leastCosine ? Math.sign(cosine) : 0;
    const shared =
      this.#groups[Math.floor(this.corners[member] / 3)] & this.#groups[Math.floor(this.corners[other] / 3)];
    return shared === 0 ? 0 : 1;
  }
}
