// The cells that a simulation divides space into, with its results. They are numbered and laid out as in VTK.

export type GridNumbers = Float32Array | Float64Array | Uint32Array | Uint8Array;

/** One number for each point or for each cell. */
export interface Field {
  readonly isPerCell: boolean;
  /** `width` numbers for each. */
  readonly values: GridNumbers;
  readonly width: number;
  /** Which of those it is. Without one, their length as a vector. */
  readonly component?: number;
}

export interface UnstructuredGrid {
  /** x, y and z of each. */
  readonly points: GridNumbers;
  /** A `CellType` for each cell. */
  readonly types: Uint8Array;
  /** Where each cell begins in `nodes`, and then where the last ends. */
  readonly starts: Uint32Array;
  /** Each cell's points. A polyhedron has a list of faces here: their number, then each one's size and points. */
  readonly nodes: Uint32Array;
  readonly fields: ReadonlyMap<string, Field>;
}

export function fieldValueAt({ values, width, component }: Field, index: number): number {
  if (component !== undefined) return values[width * index + component];
  let squared = 0;
  for (let at = width * index; at < width * (index + 1); at++) squared += values[at] ** 2;
  return Math.sqrt(squared);
}

/** All of a field's values. */
export function fieldValues(field: Field): ArrayLike<number> {
  if (field.width === 1) return field.values;
  return new Float32Array(field.values.length / field.width).map((_, index) => fieldValueAt(field, index));
}
