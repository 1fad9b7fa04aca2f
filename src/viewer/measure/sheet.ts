import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";

/** One triangle of a sheet. */
export interface Face {
  readonly sheet: Sheet;
  readonly triangle: number;
}

const asFloat = new Float32Array(1);
const asBits = new Int32Array(asFloat.buffer);

const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** The triangles of one part of a mesh, placed in the world. An edge is named by the corner that it starts at. */
export class Sheet {
  readonly #handedness: number;
  /** A hash table of edges, each plus one, by the places of their ends: files often repeat a vertex for each face. */
  #edges: Uint32Array | undefined;

  constructor(
    readonly positions: Float32Array | Float64Array,
    readonly indices: Uint32Array,
    readonly toWorld: Mat4,
  ) {
    this.#handedness = mat4.determinant(toWorld) < 0 ? -1 : 1;
  }

  corners(triangle: number): Vec3[] {
    const { positions, indices, toWorld } = this;
    return [0, 1, 2].map((corner) => mat4.transformPoint(toWorld, vec3.at(positions, indices[3 * triangle + corner])));
  }

  /** Out of the body, going by the winding. */
  normal(triangle: number): Vec3 {
    const [a, b, c] = this.corners(triangle);
    return vec3.scale(vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))), this.#handedness);
  }

  middle(triangle: number): Vec3 {
    const [a, b, c] = this.corners(triangle);
    return vec3.lerp(vec3.lerp(a, b, 1 / 2), c, 1 / 3);
  }

  /** The same edge in the triangle on its other side, if there is one. */
  opposite(edge: number): number | undefined {
    this.#edges ??= this.#hashEdges();
    const [edges, indices] = [this.#edges, this.indices];
    const [from, to] = [indices[nextCorner(edge)], indices[edge]];
    for (let slot = this.#hash(from, to) % edges.length; edges[slot] !== 0; slot = (slot + 1) % edges.length) {
      const other = edges[slot] - 1;
      if (this.#coincide(indices[other], from) && this.#coincide(indices[nextCorner(other)], to)) return other;
    }
    return undefined;
  }

  #hashEdges(): Uint32Array {
    const { indices } = this;
    const edges = new Uint32Array(2 * indices.length + 1);
    for (let first = 0; first < indices.length; first += 3) {
      const [a, b, c] = [indices[first], indices[first + 1], indices[first + 2]];
      if (this.#coincide(a, b) || this.#coincide(b, c) || this.#coincide(c, a)) continue;
      for (let edge = first; edge < first + 3; edge++) {
        const [from, to] = [indices[edge], indices[nextCorner(edge)]];
        let slot = this.#hash(from, to) % edges.length;
        for (; edges[slot] !== 0; slot = (slot + 1) % edges.length) {
          const other = edges[slot] - 1;
          if (this.#coincide(indices[other], from) && this.#coincide(indices[nextCorner(other)], to)) break;
        }
        edges[slot] ||= edge + 1;
      }
    }
    return edges;
  }

  #hash(from: number, to: number): number {
    let hash = 0;
    for (let word = 0; word < 6; word++) {
      // Adding zero takes the sign off a zero.
      asFloat[0] = this.positions[word < 3 ? 3 * from + word : 3 * to + word - 3] + 0;
      hash = Math.imul(hash ^ (hash >>> 15) ^ asBits[0], 0x9e3779b1);
    }
    return (hash ^ (hash >>> 15)) >>> 1;
  }

  #coincide(a: number, b: number): boolean {
    const { positions: at } = this;
    return at[3 * a] === at[3 * b] && at[3 * a + 1] === at[3 * b + 1] && at[3 * a + 2] === at[3 * b + 2];
  }
}
