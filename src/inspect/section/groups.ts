// Which of a scene's surfaces a plane may cut.

import { groupBy } from "../../list/group-by.js";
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

/** A box in the world around each group. With those, moving a plane or the parts of a crowded scene visits only what is cut. */
export class GroupBoxes {
  readonly #groups: readonly SurfaceGroup[];
  /** For each group: its least x, y, z and index of a part, and then its greatest. */
  readonly #boxes: Float64Array;

  constructor(scene: Scene, pose: Pose) {
    this.#groups = surfaceGroupsOf(scene).groups;
    this.#boxes = new Float64Array(8 * this.#groups.length).map((_, at) => (at % 8 < 4 ? Infinity : -Infinity));
    const partsByObject = partsByObjectOf(scene);
    this.#groups.forEach((group, index) => {
      for (const object of group) {
        this.#takeIn(8 * index, pose, object);
        partsByObject.get(object)?.forEach((part) => void this.#widen(8 * index + 3, part.index, 0));
      }
    });
  }

  /** The plane's normal is 1 long. */
  cutBy(plane: Vec4, looks: PartLooks | undefined): SurfaceGroup[] {
    const [boxes, normal] = [this.#boxes, vec3.at(plane, 0)];
    return this.#groups.filter((group, index) => {
      let lowest = Infinity;
      let highest = -Infinity;
      for (let part = boxes[8 * index + 3]; part <= boxes[8 * index + 7]; part++) {
        const height = plane[3] + vec3.dot(normal, looks?.get(part)?.offset ?? vec3.ZERO);
        lowest = Math.min(lowest, height);
        highest = Math.max(highest, height);
      }
      for (let axis = 0; axis < 3; axis++) {
        const one = plane[axis] * boxes[8 * index + axis];
        const other = plane[axis] * boxes[8 * index + 4 + axis];
        lowest += Math.min(one, other);
        highest += Math.max(one, other);
      }
      return lowest <= 0 && highest >= 0 && group.some(({ isShown }) => isShown);
    });
  }

  #takeIn(box: number, pose: Pose, object: SceneObject<Mesh>): void {
    const { origin, bounds } = pose.meshOf(object);
    const { matrix } = pose.worldOf(object);
    for (let row = 0; row < 3; row++) {
      let middle = matrix[12 + row];
      let reach = 0;
      for (let axis = 0; axis < 3; axis++) {
        middle += matrix[4 * axis + row] * origin[axis];
        reach += Math.abs(matrix[4 * axis + row]) * (bounds.max[axis] - origin[axis]) * BOX_MARGIN;
      }
      this.#widen(box + row, middle, reach);
    }
  }

  #widen(at: number, middle: number, reach: number): void {
    this.#boxes[at] = Math.min(this.#boxes[at], middle - reach);
    this.#boxes[at + 4] = Math.max(this.#boxes[at + 4], middle + reach);
  }
}
