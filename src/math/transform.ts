import { checkSettings, choiceFrom, isList, numberFrom, numbersFrom, wrongArgument } from "../arguments/check.js";
import { eulerToMatrix, matrixToEuler, ROTATION_ORDERS, type RotationOrder } from "./euler.js";
import type { Mat4 } from "./mat4.js";
import * as mat4 from "./mat4.js";
import type { Vec3 } from "./vec3.js";
import * as vec3 from "./vec3.js";
import type { Vec4 } from "./vec4.js";
import { vectorFrom } from "./vector-from.js";

export interface TransformParts {
  readonly position: Vec3;
  /** Radians about x, y and z. */
  readonly rotation: Vec3;
  readonly order: RotationOrder;
  readonly scale: Vec3;
  /** x per y, x per z and y per z. Only matrices from files have any. */
  readonly shear: Vec3;
}

export interface TransformChanges extends Partial<Omit<TransformParts, "scale">> {
  /** One number scales evenly. */
  readonly scale?: Vec3 | number;
  /** x, y, z, w, in place of `rotation`. */
  readonly quaternion?: Vec4;
  /** 16 numbers by columns, or three or four rows of four. Any other part that is given changes it afterwards. */
  readonly matrix?: ArrayLike<number> | readonly ArrayLike<number>[];
}

export const TRANSFORM_SETTINGS: readonly (keyof TransformChanges)[] = [
  "position",
  "rotation",
  "order",
  "scale",
  "shear",
  "quaternion",
  "matrix",
];

/** An axis scaled to nothing is inverted as if it were this thin, so that flattened objects still shade. */
const THINNEST = 1e-7;

/** Scratch space. */
const TURN = mat4.blank();

const UNMOVED: TransformParts = {
  position: vec3.ZERO,
  rotation: vec3.ZERO,
  order: "xyz",
  scale: [1, 1, 1],
  shear: vec3.ZERO,
};

/** `M = T * R * Shear * S`, kept as its parts so that the inverse is theirs in reverse order. */
export class Transform {
  /** Grows with every change, so that caches can tell when they are stale. */
  version = 0;
  #parts = UNMOVED;
  /** The rotation, if it was given as a matrix, which its angles would round. */
  #turn: Mat4 | undefined;
  #matrix = mat4.IDENTITY;
  #inverse = mat4.IDENTITY;
  #isStale = false;
  readonly #owner: { countEdit(isMove: boolean): void } | undefined;

  /** `owner` is told of every change. */
  constructor(owner?: { countEdit(isMove: boolean): void }) {
    this.#owner = owner;
  }

  get parts(): TransformParts {
    return this.#parts;
  }

  /** Changes the given parts and keeps the rest. */
  set(changes: TransformChanges): this {
    checkSettings(changes, "a transform", TRANSFORM_SETTINGS);
    if (changes.quaternion !== undefined && changes.rotation !== undefined)
      throw new TypeError("give only one of rotation and quaternion");
    if (changes.matrix !== undefined) this.setMatrix(matrixFrom(changes.matrix));
    this.#setParts(changes);
    if (changes.quaternion === undefined) return this;
    const quaternion = numbersFrom(changes.quaternion, "quaternion", 4);
    if (Math.hypot(...quaternion) === 0) throw wrongArgument("quaternion", "x, y, z and w, not all zero", quaternion);
    return this.setQuaternion(quaternion);
  }

  #setParts(changes: TransformChanges): this {
    const old = this.#parts;
    // Copied, or a caller that changes its array and sets it again would seem to have changed nothing.
    const position = changes.position === undefined ? old.position : vectorFrom(changes.position, "position");
    const rotation = changes.rotation === undefined ? old.rotation : vectorFrom(changes.rotation, "rotation");
    const order = changes.order === undefined ? old.order : choiceFrom(changes.order, "order", ROTATION_ORDERS);
    const scale = changes.scale === undefined ? old.scale : scaleFrom(changes.scale);
    const shear = changes.shear === undefined ? old.shear : vectorFrom(changes.shear, "shear");
    const turned = order !== old.order || !vec3.equals(rotation, old.rotation);
    const reshaped = !vec3.equals(scale, old.scale) || !vec3.equals(shear, old.shear);
    if (!turned && !reshaped && vec3.equals(position, old.position)) return this;
    this.#parts = { position, rotation, order, scale: reshaped ? scale : old.scale, shear };
    this.#isStale = true;
    if (turned) this.#turn = undefined;
    this.version++;
    this.#owner?.countEdit(true);
    return this;
  }

  clone(): Transform {
    const twin = new Transform();
    twin.version = this.version;
    twin.#parts = this.#parts;
    twin.#turn = this.#turn;
    twin.#matrix = this.#matrix;
    twin.#inverse = this.#inverse;
    twin.#isStale = this.#isStale;
    return twin;
  }

  /** Sets the rotation from x, y, z, w. */
  setQuaternion(quaternion: Vec4): this {
    return this.setRotation(mat4.fromQuaternion(numbersFrom(quaternion, "quaternion", 4)));
  }

  /** Sets the rotation from a matrix that only turns. */
  setRotation(turn: Mat4): this {
    this.set({ rotation: matrixToEuler(turn, this.#parts.order) });
    this.#turn = turn;
    return this;
  }

  /** Takes any affine matrix apart, by Gram-Schmidt. */
  setMatrix(matrix: Mat4): this {
    numbersFrom(matrix, "matrix", 16);
    const [a, b, c] = [mat4.column(matrix, 0), mat4.column(matrix, 1), mat4.column(matrix, 2)];
    const x = firstDirection(a, normalOf(b, c), vec3.perpendicular(vec3.add(b, c)), vec3.AXES.x);
    const y = firstDirection(vec3.cross(normalOf(x, b), x), normalOf(c, x), vec3.perpendicular(x));
    const z = vec3.cross(x, y);
    const scale: Vec3 = [vec3.dot(a, x), thickness(b, y), thickness(c, z)];
    const lean = (amount: number, size: number): number => (size === 0 ? 0 : amount / size);
    return this.set({
      position: mat4.column(matrix, 3),
      rotation: matrixToEuler(mat4.fromColumns(x, y, z), this.#parts.order),
      scale,
      shear: [lean(vec3.dot(b, x), scale[1]), lean(vec3.dot(c, x), scale[2]), lean(vec3.dot(c, y), scale[2])],
    });
  }

  get matrix(): Mat4 {
    if (this.#isStale) this.#compose();
    return this.#matrix;
  }

  get inverse(): Mat4 {
    if (this.#isStale) this.#compose();
    return this.#inverse;
  }

  /** Both matrices at once, since whatever wants one wants the other, and they share the rotation. */
  #compose(): void {
    const { position, rotation, order, scale, shear } = this.#parts;
    const turn = this.#turn ?? eulerToMatrix(rotation, order, TURN);
    const isSheared = shear !== vec3.ZERO && !vec3.equals(shear, vec3.ZERO);
    this.#matrix = mat4.scaledAndMoved(isSheared ? mat4.multiply(turn, shearing(shear)) : turn, scale, position);

    const thinnest = THINNEST * (vec3.length(scale) || 1);
    const shrink: Vec3 = [1 / (scale[0] || thinnest), 1 / (scale[1] || thinnest), 1 / (scale[2] || thinnest)];
    const unsheared = isSheared
      ? mat4.multiply(turn, mat4.transpose(shearing([-shear[0], shear[0] * shear[2] - shear[1], -shear[2]])))
      : turn;
    this.#inverse = mat4.movedBackAndScaled(unsheared, shrink, position);
    this.#isStale = false;
  }
}

function matrixFrom(given: NonNullable<TransformChanges["matrix"]>): Mat4 {
  const hasRows = Array.isArray(given) && isList(given[0]) && (given.length === 3 || given.length === 4);
  const rows = hasRows ? [...given, [0, 0, 0, 1]].map((row) => numbersFrom(row, "a row of matrix", 4)) : undefined;
  const numbers = rows
    ? Array.from({ length: 16 }, (_, at) => rows[at % 4][at >> 2])
    : Array.from(numbersFrom(given, "matrix", 16) as ArrayLike<number>);
  // A matrix that was flattened by rows has its translation here.
  if (Math.hypot(numbers[3], numbers[7], numbers[11], numbers[15] - 1) > 1e-5)
    throw wrongArgument("matrix", "16 numbers by columns, or rows of four, with 0, 0, 0, 1 as its last row", given);
  return numbers as unknown as Mat4;
}

function scaleFrom(scale: Vec3 | number): Vec3 {
  return typeof scale === "number" ? [numberFrom(scale, "scale"), scale, scale] : vectorFrom(scale, "scale");
}

function shearing([xy, xz, yz]: Vec3): Mat4 {
  return mat4.fromColumns([1, 0, 0], [xy, 1, 0], [xz, yz, 1]);
}

/** Zero for parallel vectors, whose cross product is only rounding error and points anywhere. */
function normalOf(a: Vec3, b: Vec3): Vec3 {
  const normal = vec3.cross(a, b);
  return vec3.length(normal) > THINNEST * vec3.length(a) * vec3.length(b) ? normal : vec3.ZERO;
}

/** How far a column reaches along its own axis. Shear is a fraction of this, so only a zero column may have none. */
function thickness(column: Vec3, axis: Vec3): number {
  const [reach, least] = [vec3.dot(column, axis), THINNEST * vec3.length(column)];
  return Math.abs(reach) < least ? least : reach;
}

function firstDirection(...candidates: readonly Vec3[]): Vec3 {
  return vec3.normalize(candidates.find((candidate) => vec3.length(candidate) > 0) ?? vec3.ZERO);
}
