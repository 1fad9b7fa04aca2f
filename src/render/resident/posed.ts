import { groupBy } from "../../list/group-by.js";
import { Memo } from "../../memo/memo.js";
import type { Geometry, GeometryKind } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import { withMotions } from "../../scene/motions.js";
import type { SceneObject } from "../../scene/object.js";
import { IN_PLACE, type Pose, SeparatePose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import type { RenderOptions } from "../options.js";
import type { Style } from "../style.js";
import { SceneChanges } from "./changes.js";

export type OfKind<Kind extends GeometryKind> = Extract<Geometry, { kind: Kind }>;
export type MeshObject = SceneObject<Extract<Geometry, { asMesh: Mesh }>>;

/** A scene's objects at the moment that the last view asked for, sorted by their kind of geometry. */
export class PosedScene {
  pose: Pose = IN_PLACE;
  readonly changes = new SceneChanges();
  readonly #played = { pose: new SeparatePose(), time: Number.NaN, animation: 0 };
  /** The kinds that any view has drawn as meshes. Their meshes are kept, so that two views do not upload them in turn. */
  readonly #meshKinds = new Set<GeometryKind>();
  readonly #meshObjects = new Memo<MeshObject[]>();
  readonly #byKind = new Memo<Map<GeometryKind, SceneObject[]>>();

  constructor(readonly scene: Scene) {}

  /** Moves to a view's moment, and notices what has changed. */
  follow({ time, animation = 0, parts }: RenderOptions, style: Style): void {
    const played = this.#played;
    const pose = time === undefined || this.scene.animations.length === 0 ? IN_PLACE : played.pose;
    this.pose = withMotions(pose, this.scene, parts);
    if (time !== undefined && (time !== played.time || animation !== played.animation)) {
      Object.assign(played, { time, animation });
      this.scene.pose(time, animation, played.pose);
    }
    this.changes.notice(this.scene, this.pose, [played.time, played.animation], parts);
    for (const kind of style.meshKinds) this.#meshKinds.add(kind);
  }

  /** Whether some of `meshObjects` are there only for other views. */
  hasSpareMeshes({ meshKinds }: Style): boolean {
    return this.#meshKinds.size > meshKinds.length;
  }

  meshOf(object: SceneObject): Mesh {
    return this.pose.meshOf(object as MeshObject).asMesh;
  }

  /** The objects that have a mesh in the kernel's memory, in the scene's order. */
  get meshObjects(): readonly SceneObject[] {
    const { objects, shapes } = this.changes;
    const hasMesh = (object: SceneObject): object is MeshObject =>
      this.#meshKinds.has(this.pose.meshOf(object).kind) && this.meshOf(object).count > 0;
    return this.#meshObjects.of([shapes, this.#meshKinds.size], () => objects.filter(hasMesh));
  }

  objectsOf<Kind extends GeometryKind>(kind: Kind): readonly SceneObject<OfKind<Kind>>[] {
    const { objects, shapes } = this.changes;
    const byKind = this.#byKind.of([shapes], () => groupBy(objects, (object) => this.pose.meshOf(object).kind));
    return (byKind.get(kind) ?? []) as SceneObject<OfKind<Kind>>[];
  }
}
