import * as mat4 from "../math/mat4.js";
import type { Transform } from "../math/transform.js";
import type { Geometry } from "../mesh/geometry.js";
import { AT_ORIGIN, type Placement, PlacementCache, type SceneNode } from "./node.js";
import type { SceneObject } from "./object.js";

/** Where a scene's nodes are, and what shape its meshes have, at one moment. Animations write to a pose. */
export interface Pose {
  /** The transform to change in order to move the node. */
  transformOf(node: SceneNode): Transform;
  worldOf(node: SceneNode): Placement;
  meshOf<Shape extends Geometry>(object: SceneObject<Shape>): Shape;
  setMesh(object: SceneObject, mesh: Geometry): void;
}

/** Whether it is visible and has a size. An animation in a file hides a node by scaling it to nothing. */
export const isSeenIn = (pose: Pose, node: SceneNode, { matrix } = pose.worldOf(node)): boolean =>
  node.isShown && (matrix[0] !== 0 || mat4.maxStretch(matrix) > 0);

/** The nodes' own transforms and meshes: posing changes the scene itself. */
export const IN_PLACE: Pose = {
  transformOf: (node) => node.transform,
  worldOf: (node) => node.world,
  meshOf: (object) => object.mesh,
  setMesh(object, mesh) {
    object.mesh = mesh;
  },
};

/** Keeps what animations change apart from the scene, so that viewers at different moments can share one. */
export class SeparatePose implements Pose {
  readonly #moved = new WeakMap<SceneNode, { copiedAt: number; transform: Transform }>();
  readonly #placements = new WeakMap<Transform, PlacementCache>();
  readonly #meshes = new WeakMap<SceneObject, Geometry>();

  transformOf(node: SceneNode): Transform {
    const transform = this.#ownTransform(node) ?? node.transform.clone();
    this.#moved.set(node, { copiedAt: node.transform.version, transform });
    return transform;
  }

  worldOf(node: SceneNode): Placement {
    const { parent } = node;
    const above = parent ? this.worldOf(parent) : AT_ORIGIN;
    const transform = this.#ownTransform(node) ?? node.transform;
    if (transform.version === 0) return above;
    const cache = this.#placements.get(transform) ?? new PlacementCache();
    this.#placements.set(transform, cache);
    return cache.of(transform, above);
  }

  meshOf<Shape extends Geometry>(object: SceneObject<Shape>): Shape {
    return (this.#meshes.get(object) as Shape | undefined) ?? object.mesh;
  }

  setMesh(object: SceneObject, mesh: Geometry): void {
    this.#meshes.set(object, mesh);
  }

  /** A copy is out of date once the program has moved the node itself. */
  #ownTransform(node: SceneNode): Transform | undefined {
    const moved = this.#moved.get(node);
    return moved?.copiedAt === node.transform.version ? moved.transform : undefined;
  }
}
