import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import { type Body, bodiesOf, keepBodies, knownBodies, partedGeometryOf } from "../../scene/section/bodies.js";
import { type Cap, capsOf, cutGroups, restMeshes } from "../../scene/section/caps.js";
import { runErrand } from "../../threads/errands.js";
import type { RenderOptions } from "../options.js";
import type { Steps } from "../steps.js";
import { type Chore, doChore, type Waiter } from "../waiter.js";
import type { SceneChanges } from "./changes.js";

/**
 * In scene radii. The cut is made this far beyond the plane, so that a face which lies in the plane goes cleanly, and the
 * caps lie as far again beyond that, so that they stay.
 */
const INSET = 2e-5;

const inset = (scene: Scene, plane: Vec4, steps: number): Vec4 =>
  vec4.add(vec4.normalizePlane(plane), [0, 0, 0, -steps * INSET * scene.extent.sphere.radius]);

/** The world plane at which surfaces are clipped. */
export const cuttingPlane = (scene: Scene, section: Vec4): Vec4 => inset(scene, section, 1);

const findingOfBodies = (meshes: readonly Mesh[]): Chore => ({
  key: meshes[0],
  triangles: meshes.reduce((sum, { count }) => sum + count, 0),
  isDone: () => knownBodies(meshes) !== undefined,
  here: () => bodiesOf(meshes),
  onThread: () =>
    runErrand<Body[]>("bodies-worker", meshes.map(partedGeometryOf))?.then((bodies) => keepBodies(meshes, bodies)),
});

/** The caps of the last section that was drawn. They are made anew only when the plane or something that it cuts changes. */
export class SectionCaps {
  objects: readonly Cap[] = [];
  #inputs: string | undefined;

  constructor(
    readonly scene: Scene,
    readonly changes: SceneChanges,
  ) {}

  /** Finds which of the surfaces that may be cut are closed. It yields before any work, and not at all if there is none. */
  *prepare(pose: Pose, section: Vec4, parts: RenderOptions["parts"], waiter: Waiter | undefined): Steps<void> {
    if (this.#inputsFor(section) === this.#inputs) return;
    for (const group of cutGroups(this.scene, pose, inset(this.scene, section, 2), parts)) {
      yield* doChore(findingOfBodies(restMeshes(group, pose)), waiter);
    }
  }

  cut(pose: Pose, section: Vec4, parts: RenderOptions["parts"]): void {
    const { scene } = this;
    const inputs = this.#inputsFor(section);
    if (inputs === this.#inputs) return;
    this.objects = capsOf(scene, pose, inset(scene, section, 2), parts);
    this.#inputs = inputs;
  }

  #inputsFor(section: Vec4): string {
    const { shapes, places, parts } = this.changes;
    return [...section, shapes, places, parts].join();
  }
}
