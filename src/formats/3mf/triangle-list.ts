import { type Compactor, gather } from "../../mesh/compact.js";
import { Growing } from "../growing.js";

/** Stands for a property group or an index that is not given. */
export const NONE = -1;

/** A mesh as the file states it. */
export interface TriangleList {
  /** NaN where a vertex is damaged. A mesh leaves out the triangles that use one. */
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  /** Empty, or four for each triangle: 0 if it has its object's property, else its group plus 2; then an index for each corner. */
  readonly properties: Int32Array;
  /** Empty, or for each triangle the filament that a slicer painted it with, or 0. */
  readonly filaments: Uint32Array;
}

/** Added to a group's id, which may be `NONE`, so that 0 is free to mean that a triangle names nothing. */
export const GROUP_OFFSET = 2;

export class TriangleListBuilder {
  readonly positions = new Growing(Float64Array);
  readonly indices = new Growing(Uint32Array);
  readonly #properties = new Growing(Int32Array);
  readonly #filaments = new Growing(Uint32Array);
  /** Where their corners begin. They end up on a vertex that is NaN. */
  readonly #damaged: number[] = [];

  /** `group` is the object's own property group. */
  constructor(private readonly group: number) {}

  /** The values are pid, p1, p2 and p3, each of which may be `NONE`. */
  setProperties(triangle: number, group: number, first: number, second: number, third: number): void {
    // Without p1 a triangle has its object's property, whatever its pid; without p2 or p3 it has p1 all over.
    if (first === NONE) return;
    const isEven = second === NONE || third === NONE;
    const values = this.#properties.reserve(4 * triangle + 4);
    values[4 * triangle] = (group === NONE ? this.group : group) + GROUP_OFFSET;
    values[4 * triangle + 1] = first;
    values[4 * triangle + 2] = isEven ? first : second;
    values[4 * triangle + 3] = isEven ? first : third;
    this.#properties.length = 4 * triangle + 4;
  }

  setFilament(triangle: number, filament: number): void {
    this.#filaments.reserve(triangle + 1)[triangle] = filament;
    this.#filaments.length = triangle + 1;
  }

  get vertexCount(): number {
    return this.positions.length / 3;
  }

  /** Keeps the place of a damaged triangle, since slicers refer to triangles by their numbers. */
  addDamaged(): void {
    this.#damaged.push(this.indices.length);
    for (let corner = 0; corner < 3; corner++) this.indices.push(0);
  }

  /** May be called more than once. */
  finish(): TriangleList {
    for (const at of this.#damaged) this.indices.values.fill(this.vertexCount, at, at + 3);
    if (this.#damaged.splice(0).length > 0) for (let axis = 0; axis < 3; axis++) this.positions.push(Number.NaN);
    const count = this.indices.length / 3;
    return {
      positions: this.positions.finish(),
      indices: this.indices.finish(),
      properties: this.#properties.finish(this.#properties.length > 0 ? 4 * count : 0),
      filaments: this.#filaments.finish(this.#filaments.length > 0 ? count : 0),
    };
  }
}

/** The triangles from `first` up to `end`, with just the vertices that they use. */
export function sliceOf(list: TriangleList, first: number, end: number, compactor: Compactor): TriangleList {
  if (first === 0 && 3 * end >= list.indices.length) return list;
  const indices = list.indices.slice(3 * first, 3 * end);
  const positions = gather(list.positions, 3, compactor.renumber(indices, list.positions.length / 3));
  const [properties, filaments] = [list.properties.subarray(4 * first, 4 * end), list.filaments.subarray(first, end)];
  return { positions, indices, properties, filaments };
}
