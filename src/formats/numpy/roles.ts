// What each array is, going by its name and its shape: points, faces, colours or values.

import { isInteger, NumberType } from "../binary-number.js";
import { FormatError, type NamedFile } from "../reader.js";
import { quote } from "../scanner.js";
import { atIndex, product, type StridedArray, shapeText, withAxes } from "./array.js";

/** Each array has an axis for frames, one for rows and one for columns. One that all frames share has a stride of 0. */
export interface Roles {
  readonly frames: number;
  /** Its first three columns, or those of several arrays in turn, are x, y and z. */
  readonly points: readonly StridedArray[];
  readonly faces?: StridedArray;
  readonly colors: readonly StridedArray[];
  readonly values: readonly StridedArray[];
}

const POINTS =
  /^(points?|pts|verts|vertices|vertex|v|xyz|pos|positions?|coords?|coordinates|pcd?|(point)?cloud|means)(3d)?$/;
/** A point for each pixel, as networks that estimate depth give them. */
const POINT_MAP = /^(pointmaps?|pts3d|worldpoints)$/;
const FACES = /^(faces?|f|triangles|tris|indices)$/;
const COLORS = /^(vertex|point)?(colou?rs?|rgba?)$/;
const NORMALS = /^(vertex|point)?normals?$|^n[xyz]$/;
const MOST_COLUMNS = 16;
const EXPECTED = "points were expected, as (N, 3), (3, N) or (frames, N, 3), with up to 16 columns";

const keyOf = ({ name }: StridedArray): string => name.toLowerCase().replace(/[-_ ]/g, "");
const described = ({ name, shape }: StridedArray): string => `${name && `${quote(name)} `}${shapeText(shape)}`;

export function rolesOf(file: NamedFile, arrays: readonly StridedArray[]): Roles {
  const named = (pattern: RegExp): StridedArray | undefined => arrays.find((array) => pattern.test(keyOf(array)));
  const trio = (names: string): StridedArray[] | undefined => {
    const found = names.split(" ").flatMap((name) => named(new RegExp(`^${name}$`)) ?? []);
    return found.length === 3 ? found : undefined;
  };
  const chosen = named(POINT_MAP) ?? named(POINTS);
  const sources = chosen ? [chosen] : (trio("x y z") ?? [onlyPoints(file, arrays)]);
  const first = sources.length > 1 ? asColumn(sources[0]) : asPoints(sources[0]);
  if (!first) throw new FormatError(file, `its shape is ${described(sources[0])}, but ${EXPECTED}`);
  const [frames, rows] = first.shape;
  const fitted = (array: StridedArray): StridedArray[] => fitTo(array, frames, rows, sources[0].shape) ?? [];
  const points = sources.length > 1 ? sources.flatMap(fitted) : [first];
  if (points.length < sources.length)
    throw new FormatError(file, `${sources.map(described).join(", ")} differ in shape`);

  const rest = arrays.filter((array) => !sources.includes(array) && !NORMALS.test(keyOf(array)));
  const faceSource =
    rest.find((array) => FACES.test(keyOf(array)) && array.shape.length > 1) ??
    rest.find((array) => /^arr\d+$/.test(keyOf(array)) && mayBeFaces(array, rows));
  const faces = faceSource && asFaces(faceSource, frames);
  if (faceSource && !faces) {
    throw new FormatError(file, `the shape of ${described(faceSource)} is not that of faces: (M, 3) or (M, 4)`);
  }
  const colorSources =
    trio("r g b") ?? trio("red green blue") ?? rest.filter((array) => COLORS.test(keyOf(array))).slice(0, 1);
  const colors = colorSources.flatMap(fitted);
  const hasColors = colors.reduce((columns, { shape }) => columns + shape[2], 0) >= 3;
  const values = rest.filter((array) => array !== faceSource && !(hasColors && colorSources.includes(array)));
  return { frames, points, faces, colors: hasColors ? colors : [], values: values.flatMap(fitted) };
}

/** Where no name says which array has the points, its shape must. */
function onlyPoints(file: NamedFile, arrays: readonly StridedArray[]): StridedArray {
  if (arrays.length === 1) return arrays[0];
  const shaped = arrays.filter(
    (array) => ![FACES, COLORS, NORMALS].some((role) => role.test(keyOf(array))) && asPoints(array),
  );
  const real = shaped.filter(({ type }) => !isInteger(type));
  const candidates = real.length > 0 ? real : shaped;
  // `np.savez` numbers the arrays that it is given without names, and points come first.
  if (candidates.length === 1 || candidates[0]?.name === "arr_0") return candidates[0];
  const listed = (candidates.length > 0 ? candidates : arrays).slice(0, 6).map(described).join(", ");
  throw new FormatError(
    file,
    candidates.length > 0
      ? `any of ${listed} could be the points; name one "points"`
      : `it holds ${listed || "no arrays"}, but ${EXPECTED}`,
  );
}

/** Leaves out axes of one place, such as a batch of one, until `least` are left. */
function squeezed(array: StridedArray, least: number): StridedArray {
  const axis = array.shape.indexOf(1);
  return axis >= 0 && array.shape.length > least ? squeezed(atIndex(array, axis, 0), least) : array;
}

/** The same numbers again and again along a new axis. */
function repeated(array: StridedArray, axis: number, times: number): StridedArray {
  return { ...array, shape: array.shape.toSpliced(axis, 0, times), strides: array.strides.toSpliced(axis, 0, 0) };
}

/** The first `count` axes as one. Undefined unless they lie in memory so. */
function merged(array: StridedArray, count: number): StridedArray | undefined {
  const { shape, strides } = array;
  if (strides.slice(0, count - 1).some((stride, at) => stride !== strides[at + 1] * shape[at + 1])) return undefined;
  return {
    ...array,
    shape: [product(shape.slice(0, count)), ...shape.slice(count)],
    strides: strides.slice(count - 1),
  };
}

function asColumn(given: StridedArray): StridedArray | undefined {
  const array = merged(given, given.shape.length);
  return array && given.shape.length > 0 ? repeated(repeated(array, 1, 1), 0, 1) : undefined;
}

function asPoints(given: StridedArray): StridedArray | undefined {
  const array = POINT_MAP.test(keyOf(given)) ? merged(given, given.shape.length - 1) : squeezed(given, 2);
  if (!array || array.shape.length < 2 || array.shape.length > 3) return undefined;
  // Bytes in three axes are a picture or a grid of voxels.
  if (array.shape.length === 3 && array.type === NumberType.uint8) return undefined;
  const batch = array.shape.length === 2 ? repeated(array, 0, 1) : array;
  const [, down, across] = batch.shape;
  const mayBeColumns = (size: number): boolean => size >= 3 && size <= MOST_COLUMNS;
  if (across === 3 || (mayBeColumns(across) && down > across)) return batch;
  return mayBeColumns(down) && across > MOST_COLUMNS ? withAxes(batch, [0, 2, 1]) : undefined;
}

/** An array with something for each point, of one frame or of each. `like` is the shape that the points were saved in. */
function fitTo(given: StridedArray, frames: number, rows: number, like: readonly number[]): StridedArray[] | undefined {
  const pixelAxes =
    given.shape.findIndex((_, axis) => axis > 0 && product(given.shape.slice(0, axis + 1)) === rows) + 1;
  const isMap =
    frames === 1 && pixelAxes > 0 && given.shape.slice(0, pixelAxes).every((size, axis) => size === like[axis]);
  const array = squeezed((isMap && merged(given, pixelAxes)) || given, 1);
  const hasFrames = frames > 1 && array.shape.length > 1 && array.shape[0] === frames && array.shape.includes(rows, 1);
  const batch = hasFrames ? array : repeated(array, 0, frames);
  const table = batch.shape.length === 2 ? repeated(batch, 2, 1) : batch;
  const upright = table.shape[1] === rows ? table : withAxes(table, [0, 2, 1]);
  return table.shape.length === 3 && upright.shape[1] === rows && upright.shape[2] <= MOST_COLUMNS
    ? [upright]
    : undefined;
}

/** Integers beside as many points are more likely to be their colours. */
const mayBeFaces = ({ type, shape }: StridedArray, points: number): boolean =>
  isInteger(type) &&
  type !== NumberType.uint8 &&
  shape.length === 2 &&
  [3, 4].includes(shape[1]) &&
  (shape[0] !== points || points <= 4);

function asFaces(given: StridedArray, frames: number): StridedArray | undefined {
  const array = squeezed(given, 2);
  const batch = array.shape.length === 2 ? repeated(array, 0, frames) : array;
  if (batch.shape.length !== 3 || batch.shape[0] !== frames) return undefined;
  return [batch, withAxes(batch, [0, 2, 1])].find(({ shape }) => shape[2] === 3 || shape[2] === 4);
}
