import { type Cap, capsInSteps, restMeshes } from "../../inspect/section/caps.js";
import { closedShellsOf, findClosedShells, hasClosedShells } from "../../inspect/section/closed-shells.js";
import { GroupBoxes, type SurfaceGroup } from "../../inspect/section/groups.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import { Memo } from "../../memo/memo.js";
import { geometryOf } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { SceneObject } from "../../scene/object.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import { Job, TRIANGLES_WORTH_A_THREAD } from "../../threads/job.js";
import { finishSteps, SharedSteps, type Steps } from "../../threads/steps.js";
import type { RenderOptions } from "../options.js";
import type { Style } from "../style.js";
import type { SceneChanges } from "./changes.js";

/**
 * In scene radii. The cut is made this far beyond the plane, so that a face which lies in the plane goes cleanly, and the
 * caps lie as far again beyond that, so that they stay.
 */
const INSET = 2e-5;

const inset = (scene: Scene, plane: Vec4, steps: number): Vec4 =>
  vec4.add(vec4.normalizePlane(plane), [0, 0, 0, -steps * INSET * scene.extent.sphere.radius]);

/** The world plane at which surfaces are clipped. */
export const cuttingPlane = (scene: Scene, plane: Vec4): Vec4 => inset(scene, plane, 1);

export const isCapped = ({ clipPlanes }: RenderOptions, { visibility }: Style): boolean =>
  Boolean(visibility && clipPlanes?.length);

const finding = new Job("findClosedShells", { here: findClosedShells });

function* findClosedShellsInSteps(meshes: readonly Mesh[]): Steps<void> {
  const isLarge = meshes.reduce((sum, { count }) => sum + count, 0) >= TRIANGLES_WORTH_A_THREAD;
  closedShellsOf(meshes, yield* finding.inSteps([meshes.map(geometryOf)], isLarge));
}

/** The caps of the last planes that were drawn. They are made anew only when a plane or something that it cuts changes. */
export class SectionCaps {
  objects: readonly Cap[] = [];
  /** The plane that each lies in. */
  readonly planes = new Map<SceneObject, Vec4>();
  readonly #underWay = new SharedSteps<Mesh>();
  readonly #boxes = new Memo<GroupBoxes>();
  readonly #groups = new Memo<SurfaceGroup[][]>();
  readonly #caps = new Memo<{ underWay: SharedSteps<void>; caps?: Cap[][] }>();
  #inputs: string | undefined;

  constructor(
    readonly scene: Scene,
    readonly changes: SceneChanges,
  ) {}

  /** Finds which of the surfaces that may be cut are closed. It yields before any work, and not at all if there is none. */
  *prepare(pose: Pose, options: RenderOptions): Steps<void> {
    const { clipPlanes = [], parts } = options;
    if (this.#inputsFor(clipPlanes) === this.#inputs) return;
    const groups = this.#groupsCutBy(clipPlanes, pose, parts);
    // A cut that has been begun in steps is ended in steps.
    if (this.#caps.has([groups])) return void (yield* this.capsFor(pose, options));
    for (const group of groups.flat()) {
      const meshes = restMeshes(group, pose);
      yield* this.#underWay.join(
        meshes[0],
        () => hasClosedShells(meshes),
        () => findClosedShellsInSteps(meshes),
      );
    }
  }

  /** Each plane is capped as if it were alone. The other planes then cut those caps, as they cut any mesh. */
  cut(pose: Pose, options: RenderOptions): void {
    const [{ planes }, { clipPlanes = [] }] = [this, options];
    const inputs = this.#inputsFor(clipPlanes);
    if (inputs === this.#inputs) return;
    const caps = finishSteps(this.capsFor(pose, options));
    planes.clear();
    for (const [index, plane] of clipPlanes.entries()) for (const cap of caps[index]) planes.set(cap, plane);
    this.objects = caps.flat();
    this.#inputs = inputs;
  }

  /** A list for each plane. It is kept for `cut`, which is then quick, unless something has changed between two steps. */
  *capsFor(pose: Pose, { clipPlanes = [], parts }: RenderOptions): Steps<Cap[][]> {
    const [{ scene }, groups] = [this, this.#groupsCutBy(clipPlanes, pose, parts)];
    const kept = this.#caps.of([groups], () => ({ underWay: new SharedSteps() }));
    function* make(): Steps<void> {
      const caps: Cap[][] = [];
      for (const [at, plane] of clipPlanes.entries())
        caps.push(yield* capsInSteps(scene, pose, inset(scene, plane, 2), parts, groups[at]));
      kept.caps = caps;
    }
    yield* kept.underWay.join(undefined, () => kept.caps !== undefined, make);
    return kept.caps as Cap[][];
  }

  /** For each plane. */
  #groupsCutBy(clipPlanes: readonly Vec4[], pose: Pose, parts: RenderOptions["parts"]): SurfaceGroup[][] {
    const { scene, changes } = this;
    const boxes = this.#boxes.of([changes.shapes, changes.places], () => new GroupBoxes(scene, pose));
    const find = () => clipPlanes.map((plane) => boxes.cutBy(inset(scene, plane, 2), parts));
    return this.#groups.of([this.#inputsFor(clipPlanes)], find);
  }

  #inputsFor(clipPlanes: readonly Vec4[]): string {
    const { shapes, places, parts } = this.changes;
    return [clipPlanes, shapes, places, parts].join();
  }
}
