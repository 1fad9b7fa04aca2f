// Where each Model is: FBX's chain of pivots and rotations, and its three ways to inherit a parent's scale.
import { toRadians } from "../../math/angle.js";
import { eulerToMatrix, type RotationOrder } from "../../math/euler.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Transform } from "../../math/transform.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { SceneNode } from "../../scene/node.js";
import type { Pose } from "../../scene/pose.js";
import type { FbxObject } from "./document.js";

/** An object's property at some moment, given its value when nothing plays. */
export type Sampler = (object: FbxObject, property: string, atRest: Vec3) => Vec3;
export const AT_REST: Sampler = (_object, _property, atRest) => atRest;

/** By the value of `InheritType`. With `byAxis`, a parent's scale acts along the child's own axes. */
enum Inherit {
  byAxis,
  whole,
  noScale,
}

/** By the value of `RotationOrder`. */
const ORDERS: readonly RotationOrder[] = ["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"];
const ONE: Vec3 = [1, 1, 1];
/** Stands for a scale of zero that a child must be able to undo. */
const THIN = 1e-9;

const times = (a: Vec3, b: Vec3): Vec3 => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];

export const turnOf = (degrees: Vec3, order: RotationOrder = "xyz"): Mat4 =>
  eulerToMatrix([toRadians(degrees[0]), toRadians(degrees[1]), toRadians(degrees[2])], order);

/** Moves what the Model holds, but not its children. */
export function geometricMatrix({ properties }: FbxObject): Mat4 {
  const turn = turnOf(properties.vector("GeometricRotation"));
  return mat4.scaledAndMoved(
    turn,
    properties.vector("GeometricScaling", ONE),
    properties.vector("GeometricTranslation"),
  );
}

/** A matrix too large to take apart is passed over. */
export function setMatrix(transform: Transform, matrix: Mat4): void {
  if (matrix.every((value) => Math.abs(value) < 1e75)) transform.setMatrix(matrix);
}

export class FbxModel {
  readonly node: SceneNode;
  /** Itself, or its ancestor at the top of the tree. */
  readonly outermost: FbxModel;
  readonly #inherit: Inherit;
  /** Some child takes this one's scale out of its own matrix again. */
  #isScaleUndone = false;
  /** From the last call of `place`: its scale with what it inherits by axis, and that inherited part alone. */
  #scale = ONE;
  #inherited = ONE;

  constructor(
    readonly object: FbxObject,
    readonly parent: FbxModel | undefined,
  ) {
    this.node = new SceneNode({ name: object.name });
    this.outermost = parent?.outermost ?? this;
    this.#inherit = object.properties.number("InheritType", Inherit.whole);
    if (parent && this.followsParentScale) parent.#isScaleUndone = true;
  }

  /** Whether its own matrix changes with its parent's scale. */
  get followsParentScale(): boolean {
    return this.#inherit === Inherit.byAxis || this.#inherit === Inherit.noScale;
  }

  /** Call it for a parent first. */
  place(sample: Sampler, pose: Pose): void {
    const { object } = this;
    const { properties } = object;
    const read = (name: string, otherwise = vec3.ZERO): Vec3 =>
      sample(object, name, properties.vector(name, otherwise));
    // Unless rotation is active, the order and the pre- and post-rotation do not apply.
    const isActive = properties.number("RotationActive", 1) !== 0 && !properties.number("RotationSpaceForLimitOnly");
    let turn = turnOf(read("Lcl Rotation"), isActive ? ORDERS[properties.number("RotationOrder")] : "xyz");
    if (isActive) turn = mat4.multiply(turnOf(read("PreRotation")), turn, mat4.transpose(turnOf(read("PostRotation"))));
    const [x, y, z] = read("Lcl Scaling", ONE);
    const scale: Vec3 = this.#isScaleUndone ? [x || THIN, y || THIN, z || THIN] : [x, y, z];
    // Where the origin goes: scaled about one pivot, shifted, turned about the other, and shifted again.
    const [scalingPivot, rotationPivot] = [read("ScalingPivot"), read("RotationPivot")];
    const scaled = vec3.add(vec3.subtract(scalingPivot, times(scale, scalingPivot)), read("ScalingOffset"));
    const turned = vec3.add(mat4.transformDirection(turn, vec3.subtract(scaled, rotationPivot)), rotationPivot);
    const position = vec3.add(vec3.add(turned, read("RotationOffset")), read("Lcl Translation"));

    const parent = this.followsParentScale ? this.parent : undefined;
    this.#inherited = !parent ? ONE : this.#inherit === Inherit.byAxis ? parent.#scale : parent.#inherited;
    this.#scale = times(scale, this.#inherited);
    const above = parent ? parent.#scale : ONE;
    const unscaled = mat4.multiply(mat4.scaling([1 / above[0], 1 / above[1], 1 / above[2]]), turn);
    setMatrix(pose.transformOf(this.node), mat4.scaledAndMoved(unscaled, this.#scale, position));
  }
}

/** The tree of Models in the file's order, each before its children. */
export function modelsUnder(object: FbxObject, parent?: FbxModel, models: FbxModel[] = []): FbxModel[] {
  for (const child of object.children("Model")) {
    const model = new FbxModel(child, parent);
    models.push(model);
    modelsUnder(child, model, models);
  }
  return models;
}
