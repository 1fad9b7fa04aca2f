import { mateOf, NO_MATE, nextCorner, ringOf, triangleOf } from "../edges.js";
import type { Triangles } from "../measure.js";
import type { JoinedFaces } from "./faces.js";

/** A patch's front, as twice its number, or its back, as one more than that. */
export type Side = number;

export const frontOf = (patch: number): Side => 2 * patch;
export const patchOf = (side: Side): number => side >> 1;
export const reverseOf = (side: Side): Side => side ^ 1;
/** 1 for a front, and -1 for a back. */
export const signOf = (side: Side): number => 1 - 2 * (side & 1);

/** A patch is all the faces that can be reached from one without crossing a junction. Its front is that face's front. */
export class Patches {
  /** For each face, the side of its patch that its own front is on. */
  readonly sides: Int32Array;
  /** True if some patch has only one side, as a Klein bottle has. */
  readonly isOneSided: boolean = false;
  /** 1 for each patch that ends at a junction, and so needs others to close it. */
  readonly isBounded: Uint8Array;
  /** The faces of patch p are those in `#order` from `#starts[p]` up to `#starts[p + 1]`. */
  readonly #order: Uint32Array;
  readonly #starts = [0];

  constructor(readonly faces: JoinedFaces) {
    const { corners, around, weights } = faces;
    const sides = new Int32Array(weights.length).fill(-1);
    const order = new Uint32Array(weights.length);
    for (let seed = 0, found = 0; seed < sides.length; seed++) {
      if (sides[seed] >= 0) continue;
      sides[seed] = frontOf(this.count);
      order[found] = seed;
      for (let at = found++; at < found; at++) {
        const face = order[at];
        for (let edge = 3 * face; edge < 3 * face + 3; edge++) {
          const mate = mateOf(around, edge);
          if (mate === NO_MATE) continue;
          // Faces that agree run along their shared edge in opposite directions.
          const side = corners[edge] === corners[mate] ? reverseOf(sides[face]) : sides[face];
          const neighbor = triangleOf(mate);
          if (sides[neighbor] < 0) {
            sides[neighbor] = side;
            order[found++] = neighbor;
          } else if (sides[neighbor] !== side) this.isOneSided = true;
        }
      }
      this.#starts.push(found);
    }
    this.sides = sides;
    this.#order = inFileOrder(sides, this.#starts, order);
    this.isBounded = this.#findBounded();
  }

  get count(): number {
    return this.#starts.length - 1;
  }

  facesOf(patch: number): Uint32Array {
    return this.#order.subarray(this.#starts[patch], this.#starts[patch + 1]);
  }

  sizeOf(patch: number): number {
    return this.#starts[patch + 1] - this.#starts[patch];
  }

  /** The side of a half-edge's patch on which it runs from its lower vertex to its higher, counter-clockwise. */
  risingSide(edge: number): Side {
    const { corners } = this.faces;
    const side = this.sides[triangleOf(edge)];
    return corners[edge] < corners[nextCorner(edge)] ? side : reverseOf(side);
  }

  /** The faces of these sides' patches, wound so that those sides are their fronts. */
  trianglesOf(sides: readonly Side[]): Triangles {
    const { points, corners: all, sources } = this.faces;
    const corners = new Uint32Array(3 * sides.reduce((sum, side) => sum + this.sizeOf(patchOf(side)), 0));
    let corner = 0;
    for (const side of sides) {
      for (let at = this.#starts[patchOf(side)]; at < this.#starts[patchOf(side) + 1]; at++) {
        const face = this.#order[at];
        const reversed = this.sides[face] ^ side;
        corners[corner++] = all[3 * face];
        corners[corner++] = all[3 * face + 1 + reversed];
        corners[corner++] = all[3 * face + 2 - reversed];
      }
    }
    return { points, corners, sources };
  }

  /** How many of the file's faces look to this side, less those that look away, for each face of the patch. */
  weightOf(side: Side): number {
    const { weights } = this.faces;
    return this.#average(side, (face) => weights[face]);
  }

  /** Like `weightOf`, but it counts only the first copy of a repeated face. */
  facingOf(side: Side): number {
    return this.#average(side, () => 1);
  }

  #average(side: Side, weightOf: (face: number) => number): number {
    let sum = 0;
    for (let at = this.#starts[patchOf(side)]; at < this.#starts[patchOf(side) + 1]; at++) {
      const face = this.#order[at];
      sum += signOf(this.sides[face] ^ side) * weightOf(face);
    }
    return sum / this.sizeOf(patchOf(side));
  }

  /** A closed patch may touch a junction too, but then it runs along it as often in each direction. */
  #findBounded(): Uint8Array {
    const { around, junctions } = this.faces;
    const isBounded = new Uint8Array(this.count);
    const runs = new Int32Array(this.count);
    for (const junction of junctions) {
      const sides = ringOf(around, junction).map((edge) => this.risingSide(edge));
      for (const side of sides) runs[patchOf(side)] += signOf(side);
      for (const side of sides) {
        if (runs[patchOf(side)] !== 0) isBounded[patchOf(side)] = 1;
        runs[patchOf(side)] = 0;
      }
    }
    return isBounded;
  }
}

/** The file's own order keeps neighbours near each other in memory, which the order of a search does not. */
function inFileOrder(sides: Int32Array, starts: readonly number[], order: Uint32Array): Uint32Array {
  const next = starts.slice();
  for (let face = 0; face < sides.length; face++) order[next[patchOf(sides[face])]++] = face;
  return order;
}
