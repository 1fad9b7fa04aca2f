import type { Mesh } from "../../mesh/mesh.js";
import type { SceneObject } from "../object.js";
import { morph, type Shape } from "./morph.js";
import { type Influences, type Joint, skin } from "./skin.js";

/** A mesh with what it takes to bend it. */
export interface Deformable {
  readonly mesh: Mesh;
  readonly shape: Shape;
  readonly targets: readonly Partial<Shape>[];
  readonly influences: readonly Influences[];
}

/** Gives objects that share a mesh its pose: morphed first, then skinned. */
export class Deformer {
  /** What the last pose was made from, so that a mesh that has not moved is not made again. */
  #inputs: readonly unknown[] = [];

  constructor(
    private readonly source: Deformable,
    private readonly objects: readonly SceneObject[],
    /** One for each morph target. */
    public weights: readonly number[],
    private readonly joints: readonly Joint[] = [],
  ) {}

  update(): void {
    const { source, objects, weights, joints } = this;
    const inputs = [...weights, ...joints.map(({ node }) => node.world)];
    if (inputs.every((input, index) => input === this.#inputs[index])) return;
    this.#inputs = inputs;
    const morphed = morph(source.shape, source.targets, weights);
    const shape = joints.length > 0 ? skin(morphed, source.influences, joints, objects[0]) : morphed;
    const mesh = shape === source.shape ? source.mesh : source.mesh.deformed(shape.positions, shape.normals);
    for (const object of objects) object.mesh = mesh;
  }
}
