import { Memos } from "../../memo/memo.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { SceneNode } from "../node.js";
import type { SceneObject } from "../object.js";
import type { Pose } from "../pose.js";
import { type MorphTarget, type MovingShape, morph } from "./morph.js";
import { type Bone, type Skinning, skin } from "./skin.js";

/** A mesh with what it takes to bend it. */
export interface Deformable extends Skinning {
  readonly mesh: Mesh;
  readonly shape: MovingShape;
  readonly targets: readonly MorphTarget[];
}

/** Gives objects that share a mesh its pose: morphed first, then skinned. */
export class Deformer {
  /** For each pose, its mesh, which is not made again unless the weights or the joints have changed. */
  readonly #meshes = new Memos<Pose, Mesh>();

  constructor(
    private readonly source: Deformable,
    private readonly objects: readonly SceneObject[],
    /** One for each morph target. */
    private readonly restWeights: readonly number[],
    private readonly joints: readonly Bone[] = [],
    /** The skin is worked out in this node's space, and each object then places the result as its own mesh. */
    private readonly frame: SceneNode = objects[0],
  ) {}

  /** Call it once the joints are in place. */
  update(pose: Pose, weights = this.restWeights): void {
    const { source, objects, joints, frame } = this;
    const places = joints.length > 0 ? [pose.worldOf(frame), ...joints.map(({ node }) => pose.worldOf(node))] : [];
    const mesh = this.#meshes.of(pose, [...weights, ...places], () => {
      const morphed = morph(source.shape, source.targets, weights);
      const shape = joints.length > 0 ? skin(morphed, source, joints, frame, pose) : morphed;
      return shape === source.shape ? source.mesh : meshWith(shape, source.mesh);
    });
    for (const object of objects) pose.setMesh(object, mesh);
  }
}

function meshWith({ positions, normals, tangents }: MovingShape, rest: Mesh): Mesh {
  const mesh = rest.deformed(positions, normals);
  if (tangents) Object.assign(mesh.attributes, { tangents: { ...mesh.attributes.tangents, values: tangents } });
  return mesh;
}
