// Which columns of a table of points are normals or colours, where they have no names.

export const isByte = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 255;

const triplesOf = (columns: readonly number[]): number[][] =>
  columns.slice(2).map((_, at) => columns.slice(at, at + 3));

export function findNormals(columns: readonly number[], rows: readonly Float64Array[]): number[] {
  const areNormals = (triple: number[]): boolean => {
    const lengths = rows
      .map((row) => Math.hypot(...triple.map((column) => row[column])))
      .filter((length) => length > 0);
    return lengths.length > 0 && lengths.every((length) => Math.abs(length - 1) < 0.02);
  };
  return triplesOf(columns).find(areNormals) ?? [];
}

/** PTS puts intensity before the colour, and others put it or an alpha after. Where either would do, it is taken as PTS has it. */
export function findColors(columns: readonly number[], valuesOf: (column: number) => number[]): number[] | undefined {
  const areAll = (triple: number[], test: (value: number) => boolean): boolean => triple.flatMap(valuesOf).every(test);
  const isLevel = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 65535;
  const triples = triplesOf(columns);
  const kinds = [isByte, (value: number) => value >= 0 && value <= 1, isLevel];
  const fitting = kinds
    .map((test) => triples.filter((triple) => areAll(triple, test)))
    .find((found) => found.length > 0);
  const isAlpha = (column: number): boolean => valuesOf(column).every((value) => value === 255);
  return fitting?.findLast((triple) => !isAlpha(triple[2])) ?? fitting?.at(-1);
}
