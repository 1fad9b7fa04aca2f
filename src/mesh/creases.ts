// Normals at vertices where a surface has an edge: each corner blends only the triangles on its own side of it.
import { faceNormal } from "./face-normal.js";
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
    fan.checkWinding();
    for (let member = 0; member < fan.size; member++) normals[fan.corners[member]] = fan.blend(member);
  }
}

const stepAround = (corner: number, steps: number): number => corner - (corner % 3) + ((corner + steps) % 3);

function squaredDistance(points: Float32Array, a: number, b: number): number {
  return (points[a] - points[b]) ** 2 + (points[a + 1] - points[b + 1]) ** 2 + (points[a + 2] - points[b + 2]) ** 2;
}

/** The triangles around one vertex. */
class Fan {
  size = 0;
  readonly corners: number[] = [];
  /** For each: its unit normal, and its weight. */
  #normals = new Float64Array(64);
  readonly #faces: Faces;
  readonly #groups: Uint32Array | undefined;
  readonly #leastCosine: number;
  #isMixed = false;

  constructor(faces: Faces, rule: Uint32Array | number) {
    this.#faces = faces;
    this.#groups = typeof rule === "number" ? undefined : rule;
    this.#leastCosine = typeof rule === "number" ? rule : 0;
  }

  add(corner: number): void {
    const { positions, indices } = this.#faces;
    const here = 3 * indices[corner];
    const next = 3 * indices[stepAround(corner, 1)];
    const last = 3 * indices[stepAround(corner, 2)];
    const at = 4 * this.size;
    if (at === this.#normals.length)
      this.#normals = Float64Array.from({ length: 2 * at }, (_, index) => this.#normals[index] ?? 0);
    const area = faceNormal(positions, here, next, last, this.#normals, at);
    const facing = squaredDistance(positions, next, last);
    const sides = squaredDistance(positions, here, next) + squaredDistance(positions, here, last);
    this.#normals[at + 3] = area > 0 ? (area * facing) / (sides + facing) : 0;
    this.corners[this.size++] = corner;
  }

  /** Neighbours that are wound alike run along their shared edge in opposite directions. */
  checkWinding(): void {
    const { indices } = this.#faces;
    const { corners } = this;
    const after = (member: number, steps: number): number => indices[stepAround(corners[member], steps)];
    this.#isMixed = false;
    for (let a = 1; a < Math.min(this.size, MOST_NEIGHBORS); a++) {
      for (let b = 0; b < a; b++) this.#isMixed ||= after(a, 1) === after(b, 1) || after(a, 2) === after(b, 2);
    }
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
    if (!this.#groups && cosine >= this.#leastCosine) return 1;
    if (!this.#groups) return this.#isMixed && -cosine >= this.#leastCosine ? -1 : 0;
    const shared =
      this.#groups[Math.floor(this.corners[member] / 3)] & this.#groups[Math.floor(this.corners[other] / 3)];
    return shared === 0 ? 0 : 1;
  }
}
