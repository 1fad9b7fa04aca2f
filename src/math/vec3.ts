export type Vec3 = readonly [x: number, y: number, z: number];
export type Axis = "x" | "y" | "z";
/** An axis, or the opposite direction. */
export type SignedAxis = Axis | `-${Axis}`;

export const ZERO: Vec3 = [0, 0, 0];
export const AXES: Readonly<Record<SignedAxis, Vec3>> = {
  x: [1, 0, 0],
  y: [0, 1, 0],
  z: [0, 0, 1],
  "-x": [-1, 0, 0],
  "-y": [0, -1, 0],
  "-z": [0, 0, -1],
};
export const AXIS_NAMES: readonly Axis[] = ["x", "y", "z"];
export const SIGNED_AXES = Object.keys(AXES) as readonly SignedAxis[];
/** From the middle of a cube to its faces and its corners. */
export const CUBE_DIRECTIONS: readonly Vec3[] = [
  ...Object.values(AXES),
  ...[0, 1, 2, 3, 4, 5, 6, 7].map((bits): Vec3 => [bits & 1 || -1, (bits >> 1) & 1 || -1, bits >> 2 || -1]),
];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const addScaled = (a: Vec3, b: Vec3, factor: number): Vec3 => add(a, scale(b, factor));
export const lerp = (a: Vec3, b: Vec3, amount: number): Vec3 => addScaled(a, subtract(b, a), amount);
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec3, b: Vec3): number => length(subtract(a, b));
export const equals = (a: Vec3, b: Vec3): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];

/** As an array's `map`, but the result is known to be a vector. */
export function map(a: Vec3, change: (value: number, axis: number) => number): Vec3 {
  return [change(a[0], 0), change(a[1], 1), change(a[2], 2)];
}

/** The zero vector stays zero. */
export const normalize = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));

/** The cosine of the angle between two vectors. */
export const cosine = (a: Vec3, b: Vec3): number => dot(normalize(a), normalize(b));

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** Some unit vector at right angles to `a`. */
export function perpendicular(a: Vec3): Vec3 {
  return normalize(cross(a, Math.abs(a[0]) > Math.abs(a[1]) ? AXES.y : AXES.x));
}

/** Right-handed axes, 1 long. The first is along `first`, and the second as near to `second` as it can be. */
export function frameOf(first: Vec3, second: Vec3): [Vec3, Vec3, Vec3] {
  const x = length(first) > 0 ? normalize(first) : AXES.x;
  const across = cross(x, normalize(second));
  const z = length(across) > 1e-6 ? normalize(across) : perpendicular(x);
  return [x, cross(z, x), z];
}

/** Turns counter-clockwise as seen from the tip of `axis`, by Rodrigues' formula. */
export function rotate(point: Vec3, axis: Vec3, radians: number, pivot: Vec3 = ZERO): Vec3 {
  const unit = normalize(axis);
  const offset = subtract(point, pivot);
  const along = scale(unit, dot(unit, offset));
  const turned = addScaled(scale(subtract(offset, along), Math.cos(radians)), cross(unit, offset), Math.sin(radians));
  return add(pivot, add(along, turned));
}

/** The `index`th vector of a flat array of x, y, z. */
export function at(values: ArrayLike<number>, index: number): Vec3 {
  return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
}
