// From the forms in which programs have their geometry to those that a mesh keeps. Arrays already so are not copied.
import { booleanFrom, checkSettings, choiceFrom, isList, numberFrom, wrongArgument } from "../arguments/check.js";
import type { ColorLike } from "../image/color-from.js";
import { type Attribute, CORNERS, type IndexedData, type MeshData, type Primitive, sequence } from "./mesh-data.js";
import { vertexColorsFrom } from "./vertex-colors.js";

/** A plain or typed array, either flat or with one row for each vertex or primitive. */
export type Numbers = ArrayLike<number | bigint> | readonly ArrayLike<number | bigint>[];
type AttributeInput<Values> = Values | { readonly values: Values; readonly indices?: Numbers };

type Loosened = Record<"normals" | "uvs" | "secondUvs" | "tangents", AttributeInput<Numbers>> &
  Record<"indices" | "materialIndices" | "diagonals" | "smoothingGroups", Numbers> & {
    /** With or without alpha: sRGB from 0 to 255, or linear from 0 to 1 as a `Color` is. Or one colour for each vertex. */
    colors: AttributeInput<Numbers | readonly ColorLike[]>;
  };

export interface MeshInput extends Omit<MeshData, keyof Loosened | "positions">, Readonly<Partial<Loosened>> {
  readonly positions: Numbers;
}

const WIDTHS = { normals: 3, uvs: 2, secondUvs: 2, tangents: 4 } as const;
const FLOAT_ATTRIBUTES = Object.keys(WIDTHS) as (keyof typeof WIDTHS)[];
const SETTINGS = Object.keys({
  positions: 0,
  indices: 0,
  primitive: 0,
  colors: 0,
  ...WIDTHS,
  materialIndices: 0,
  parts: 0,
  diagonals: 0,
  bulges: 0,
  smoothingGroups: 0,
  creaseAngle: 0,
  solid: 0,
  colorsAreShades: 0,
  widestBead: 0,
  hasCurvedFaces: 0,
  properties: 0,
  classes: 0,
  interior: 0,
} satisfies Record<keyof MeshData, number>);
const PRIMITIVES = Object.keys(CORNERS) as Primitive[];
/** Far more than any model has. The renderer keeps a table this long. */
const MOST_MATERIALS = 2 ** 24;

/** Whether `indices` are in range is left to the mesh, which goes over them anyway. */
export function meshDataFrom(input: MeshInput): IndexedData {
  checkSettings(input, "a mesh", SETTINGS);
  const primitive = choiceFrom(input.primitive ?? "triangles", "primitive", PRIMITIVES);
  const corners = CORNERS[primitive];
  const positions = numbersOf(input.positions, "positions", 3);
  const vertexCount = positions.length / 3;
  const indices = isAbsent(input.indices)
    ? sequence(vertexCount - (vertexCount % corners))
    : indicesOf(input.indices, "indices", corners);
  const data: Partial<Record<keyof MeshData, unknown>> = Object.assign({}, input, { primitive, positions, indices });

  for (const name of FLOAT_ATTRIBUTES) {
    if (isAbsent(input[name])) continue;
    data[name] = attributeOf(input[name], name, vertexCount, indices, (list, fits, needed) => {
      const values = floatsOf(list, name, WIDTHS[name]);
      if (fits(values.length / WIDTHS[name])) return values;
      throw wrongArgument(name, `${WIDTHS[name]} numbers for each of ${needed}`, values);
    });
  }
  if (!isAbsent(input.colors))
    data.colors = attributeOf(input.colors, "colors", vertexCount, indices, vertexColorsFrom);

  const count = indices.length / corners;
  const oneEach = (list: unknown, name: string): Uint32Array => {
    const numbers = indicesOf(list, name, 1);
    if (numbers.length === count) return numbers;
    throw wrongArgument(name, `one number for each of the ${count} ${primitive}`, numbers);
  };
  const { materialIndices, smoothingGroups, diagonals, creaseAngle, solid, colorsAreShades, properties } = input;
  if (materialIndices) {
    data.materialIndices = checkRange(oneEach(materialIndices, "materialIndices"), "materialIndices", MOST_MATERIALS);
  }
  if (smoothingGroups) data.smoothingGroups = oneEach(smoothingGroups, "smoothingGroups");
  if (diagonals && !(diagonals instanceof Uint8Array && diagonals.length === count)) {
    data.diagonals = Uint8Array.from(oneEach(diagonals, "diagonals"));
  }
  if (creaseAngle !== undefined && numberFrom(creaseAngle, "creaseAngle", 0) > 2 * Math.PI) {
    throw wrongArgument("creaseAngle", "in radians (see toRadians)", creaseAngle);
  }
  if (input.bulges && input.bulges.length !== 9 * count) {
    throw wrongArgument("bulges", `9 numbers for each of the ${count} ${primitive}`, input.bulges);
  }
  if (solid !== undefined) booleanFrom(solid, "solid");
  if (colorsAreShades !== undefined) booleanFrom(colorsAreShades, "colorsAreShades");
  if (input.hasCurvedFaces !== undefined) booleanFrom(input.hasCurvedFaces, "hasCurvedFaces");
  if (input.widestBead !== undefined && numberFrom(input.widestBead, "widestBead", 0) > 0) {
    if (corners !== 2 || !data.colors)
      throw wrongArgument("widestBead", "only for lines with colors", input.widestBead);
  }
  if (properties && !(properties instanceof Map)) data.properties = new Map(Object.entries(properties));
  return data as unknown as IndexedData;
}

/** Checks the arguments of `deformed`. `restNormals` are kept if no others are given. */
export function posedData(positions: Numbers, normals: Numbers | undefined, count: number, restNormals?: Float32Array) {
  const moved = numbersOf(positions, "positions", 3);
  if (moved.length !== 3 * count) throw wrongArgument("positions", `3 numbers for each of ${count} vertices`, moved);
  const turned = isAbsent(normals) ? restNormals : floatsOf(normals, "normals", 3);
  const length = restNormals?.length ?? moved.length;
  if (turned && turned.length !== length) throw wrongArgument("normals", `${length} numbers`, turned);
  return { positions: moved, normals: turned };
}

function wrongIndex(name: string, at: number, value: unknown, count: number): TypeError {
  return wrongArgument(`${name}[${at}]`, `a whole number from 0 to ${count - 1}`, value);
}

const isAbsent = (value: unknown): value is undefined | null => value === undefined || value === null;

function attributeOf<Values>(
  given: unknown,
  name: string,
  vertexCount: number,
  meshIndices: Uint32Array,
  convert: (list: ArrayLike<unknown>, fits: (count: number) => boolean, needed: string) => Values,
): Attribute<Values> {
  const { values, indices } = isList(given) ? { values: given, indices: undefined } : Object(given);
  if (!isList(values)) throw wrongArgument(name, "an array, or { values, indices }", given);
  if (isAbsent(indices)) {
    return { values: convert(values, (count) => count === vertexCount, `the ${vertexCount} vertices`) };
  }
  const corners = indicesOf(indices, `${name}.indices`, undefined);
  if (corners.length !== meshIndices.length) {
    throw wrongArgument(`${name}.indices`, `one number for each of the ${meshIndices.length} corners`, corners);
  }
  const needed = countIndexed(corners);
  const fits = (count: number): boolean => Number.isInteger(count) && count >= needed;
  return { values: convert(values, fits, `the ${needed} that ${name}.indices refers to`), indices: corners };
}

export function countIndexed(indices: Uint32Array): number {
  let last = 0;
  for (let at = 0; at < indices.length; at++) if (indices[at] > last) last = indices[at];
  return indices.length > 0 ? last + 1 : 0;
}

export function checkRange(indices: Uint32Array, name: string, count: number): Uint32Array {
  if (countIndexed(indices) <= count) return indices;
  const at = indices.findIndex((index) => index >= count);
  throw wrongIndex(name, at, indices[at], count);
}

/** A flat list, in groups of `width` where that is given. A missing number, which JSON writes as null, becomes NaN. */
function numbersOf(given: unknown, name: string, width: number | undefined): ArrayLike<number> {
  if (!isList(given)) throw wrongArgument(name, "an array of numbers", given);
  const list = Array.isArray(given) ? plainNumbers(given, name, width) : typedNumbers(given);
  if (width && list.length % width !== 0) throw wrongArgument(name, `numbers in groups of ${width}`, list);
  return list;
}

/** NumPy and Arrow keep indices in 64 bits, which JavaScript does not mix with its numbers. */
function typedNumbers(list: ArrayLike<unknown>): ArrayLike<number> {
  const isWide = list instanceof BigInt64Array || list instanceof BigUint64Array;
  return isWide ? Float64Array.from(list, Number) : (list as ArrayLike<number>);
}

function plainNumbers(list: readonly unknown[], name: string, width: number | undefined): number[] {
  if (list.findIndex((value) => typeof value !== "number") < 0) return list as number[];
  const hasRows = list.some(isList);
  return Array.from(list).flatMap((entry, at) => {
    const row = hasRows ? (isList(entry) ? Array.from(entry) : []) : [entry];
    const isWhole = !hasRows || row.length === (width ?? row.length);
    if (isWhole && row.every((value) => typeof value === "number" || typeof value === "bigint" || isAbsent(value))) {
      return row.map((value) => Number(value ?? Number.NaN));
    }
    throw wrongArgument(`${name}[${at}]`, hasRows ? `${width ?? "a row of"} numbers` : "a number", entry);
  });
}

function floatsOf(given: unknown, name: string, width: number): Float32Array {
  const list = numbersOf(given, name, width);
  return list instanceof Float32Array ? list : Float32Array.from(list);
}

function indicesOf(given: unknown, name: string, width: number | undefined): Uint32Array {
  const list = numbersOf(given, name, width);
  if (list instanceof Uint32Array) return list;
  const indices = Uint32Array.from(list);
  const at = indices.findIndex((index, place) => index !== list[place]);
  if (at >= 0) throw wrongArgument(`${name}[${at}]`, "a whole number, 0 or more", list[at]);
  return indices;
}
