import { Memo } from "../../memo/memo.js";
import type { Geometry } from "../../mesh/geometry.js";
import type { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import type { RenderOptions } from "../options.js";

const LOOK_SIZE = 8;
/** In place of a number that a look lacks. NaN would not equal itself. */
const ABSENT = Infinity;

/** Notices what has changed in a scene by one quick pass over its objects, so that a frame can skip its slower passes when nothing has. */
export class SceneChanges {
  /** Grows when objects come or go, or get other meshes or materials. */
  shapes = 0;
  /** Grows when an object moves. */
  places = 0;
  /** Grows when a view hides, tints or moves other parts than the last did, or an object is shown or hidden. */
  parts = 0;
  objects: readonly SceneObject[] = [];
  #revision = -1;
  #meshes: Geometry[] = [];
  #materials: SceneObject["materials"][] = [];
  #worlds: Placement[] = [];
  readonly #shown: boolean[] = [];
  readonly #noticed = new Memo<void>();
  /** For each look: its part's index, whether it is hidden, its tint and its offset. */
  #looks = new Float64Array();

  /** `moment` stands for all that the pose depends on, other than the scene. */
  notice(scene: Scene, pose: Pose, moment: readonly unknown[], parts: RenderOptions["parts"]): void {
    this.#noticed.of([scene.edits, scene.world, scene.isShown, pose, ...moment], () =>
      this.#noticeObjects(scene, pose),
    );
    this.#noticeParts(parts);
  }

  #noticeObjects(scene: Scene, pose: Pose): void {
    if (this.#revision !== scene.revision) {
      [this.#revision, this.objects] = [scene.revision, scene.objects];
      [this.#meshes, this.#materials, this.#worlds] = [[], [], []];
      this.shapes++;
    }
    for (let index = 0; index < this.objects.length; index++) {
      const object = this.objects[index];
      const mesh = pose.meshOf(object);
      const world = pose.worldOf(object);
      if (mesh !== this.#meshes[index] || object.materials !== this.#materials[index]) {
        this.#meshes[index] = mesh;
        this.#materials[index] = object.materials;
        this.shapes++;
      }
      if (object.isShown !== this.#shown[index]) {
        this.#shown[index] = object.isShown;
        this.parts++;
      }
      if (world !== this.#worlds[index]) {
        this.#worlds[index] = world;
        this.places++;
      }
    }
  }

  /** They are compared by value, since a program may change its map in place. */
  #noticeParts(parts: RenderOptions["parts"]): void {
    const length = LOOK_SIZE * (parts?.size ?? 0);
    let isSame = this.#looks.length === length;
    if (!isSame) this.#looks = new Float64Array(length);
    const kept = this.#looks;
    let at = 0;
    const compare = (value: number): void => {
      isSame &&= kept[at] === value;
      kept[at++] = value;
    };
    parts?.forEach(({ hidden, tint, offset }, index) => {
      compare(index);
      compare(hidden ? 1 : 0);
      for (let axis = 0; axis < 3; axis++) {
        compare(tint ? tint[axis] : ABSENT);
        compare(offset ? offset[axis] : ABSENT);
      }
    });
    if (!isSame) this.parts++;
  }
}
