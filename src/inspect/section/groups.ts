// Which of a scene's surfaces a plane may cut.

import { groupBy } from "../../list/group-by.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import { Memos } from "../../memo/memo.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { SceneObject } from "../../scene/object.js";
import { type PartLooks, partsByObjectOf } from "../../scene/parts.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";

/** Objects that are one part, or one file's worth of parts. */
export type SurfaceGroup = readonly SceneObject<Mesh>[];

/** Rounding can put a vertex just outside its mesh's box. */
const BOX_MARGIN = 1.001;

const known = new Memos<Scene, { groups: readonly SurfaceGroup[]; grids: SurfaceGroup }>();

/** A scene's surfaces in groups, but for the outsides of simulations' grids, which are cut cell by cell. */
export function surfaceGroupsOf(scene: Scene) {
  return known.of(scene, [scene.reshapings], () => {
    const [others, grids]: SceneObject<Mesh>[][] = [[], []];
    for (const object of scene.surfaces)
      if (object.mesh.count > 0) (object.mesh.attributes.interior ? grids : others).push(object);
    return { groups: [...groupBy(others, ({ partOf }) => partOf).values()], grids };
  });
}

/** A box in the world around each group. With those, moving a plane through a crowded scene visits only what it cuts. */
export class GroupBoxes {
  readonly #groups: readonly SurfaceGroup[];
  /** For each group: its least x, y and z, and its greatest. */
  readonly #boxes: Float64Array;

  constructor(scene: Scene, pose: Pose, looks?: PartLooks) {
    this.#groups = surfaceGroupsOf(scene).groups.filter((group) => group.some(({ isShown }) => isShown));
    this.#boxes = new Float64Array(6 * this.#groups.length).map((_, at) => (at % 6 < 3 ? Infinity : -Infinity));
    const partsByObject = looks?.size ? partsByObjectOf(scene) : undefined;
    this.#groups.forEach((group, index) => {
      for (const object of group) {
        for (const part of partsByObject?.get(object) ?? [undefined]) {
          this.#widen(index, pose, object, (part && looks?.get(part.index)?.offset) ?? vec3.ZERO);
        }
      }
    });
  }

  /** The plane's normal is 1 long. */
  cutBy(plane: Vec4): SurfaceGroup[] {
    const boxes = this.#boxes;
    return this.#groups.filter((_, index) => {
      let lowest = plane[3];
      let highest = lowest;
      for (let axis = 0; axis < 3; axis++) {
        const one = plane[axis] * boxes[6 * index + axis];
        const other = plane[axis] * boxes[6 * index + 3 + axis];
        lowest += Math.min(one, other);
        highest += Math.max(one, other);
      }
      return lowest <= 0 && highest >= 0;
    });
  }

  #widen(index: number, pose: Pose, object: SceneObject<Mesh>, offset: Vec3): void {
    const { origin, bounds } = pose.meshOf(object);
    const { matrix } = pose.worldOf(object);
    for (let row = 0, at = 6 * index; row < 3; row++, at++) {
      let middle = matrix[12 + row] + offset[row];
      let reach = 0;
      for (let axis = 0; axis < 3; axis++) {
        middle += matrix[4 * axis + row] * origin[axis];
        reach += Math.abs(matrix[4 * axis + row]) * (bounds.max[axis] - origin[axis]) * BOX_MARGIN;
      }
      this.#boxes[at] = Math.min(this.#boxes[at], middle - reach);
      this.#boxes[at + 3] = Math.max(this.#boxes[at + 3], middle + reach);
    }
  }
}
