import type { Mesh } from "../../mesh/mesh.js";
import { Memos } from "../memo.js";
import type { SceneObject } from "../object.js";
import type { Pose } from "../pose.js";
import { type MorphTarget, morph, type Shape } from "./morph.js";
import { type Influences, type Joint, skin } from "./skin.js";

/** A mesh with what it takes to bend it. */
export interface Deformable {
  readonly mesh: Mesh;
  readonly shape: Shape;
  readonly targets: readonly MorphTarget[];
  readonly influences: readonly Influences[];
}

/** Gives objects that share a mesh its pose: morphed first, then skinned. */
export class Deformer {
  /** For each pose: its weights, and its mesh, which is not made again unless they or the joints have changed. */
  readonly #weights = new WeakMap<Pose, readonly number[]>();
  readonly #meshes = new Memos<Pose, Mesh>();

  constructor(
    private readonly source: Deformable,
    private readonly objects: readonly SceneObject[],
    /** One for each morph target. */
    readonly restWeights: readonly number[],
    private readonly joints: readonly Joint[] = [],
  ) {}

  setWeights(weights: readonly number[], pose: Pose): void {
    this.#weights.set(pose, weights);
  }

  update(pose: Pose): void {
    const { source, objects, joints } = this;
    const weights = this.#weights.get(pose) ?? this.restWeights;
    const mesh = this.#meshes.of(pose, [...weights, ...joints.map(({ node }) => pose.worldOf(node))], () => {
      const morphed = morph(source.shape, source.targets, weights);
      const shape = joints.length > 0 ? skin(morphed, source.influences, joints, objects[0], pose) : morphed;
      return shape === source.shape ? source.mesh : meshWith(shape, source.mesh);
    });
    for (const object of objects) pose.setMesh(object, mesh);
  }
}

function meshWith({ positions, normals, tangents }: Shape, rest: Mesh): Mesh {
  const mesh = rest.deformed(positions, normals);
  if (tangents) Object.assign(mesh.attributes, { tangents: { ...mesh.attributes.tangents, values: tangents } });
  return mesh;
}
