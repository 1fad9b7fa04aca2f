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

interface NoticedLooks {
  id: number;
  /** For each look: its part's index, whether it is hidden, its tint and its offset. */
  values: Float64Array;
}

/** Notices what has changed in a scene by one quick pass over its objects, so that a frame can skip its slower passes when nothing has. */
export class SceneChanges {
  /** Grows when objects come or go, or get other meshes or materials. */
  shapes = 0;
  /** Grows when an object moves. */
  places = 0;
  objects: readonly SceneObject[] = [];
  #revision = -1;
  #meshes: Geometry[] = [];
  #materials: SceneObject["materials"][] = [];
  #worlds: Placement[] = [];
  readonly #shown: boolean[] = [];
  readonly #noticed = new Memo<void>();
  /** The last two, since a viewer goes on drawing one view while it asks whether the next is ready. */
  readonly #looks: NoticedLooks[] = [0, 1].map((id) => ({ id, values: new Float64Array() }));
  #lastId = 1;

  /** Changes when a view hides, tints or moves other parts than the last did, or an object is shown or hidden. */
  get parts(): number {
    return this.#looks[0].id;
  }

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
        for (const looks of this.#looks) looks.id = ++this.#lastId;
      }
      if (world !== this.#worlds[index]) {
        this.#worlds[index] = world;
        this.places++;
      }
    }
  }

  #noticeParts(parts: RenderOptions["parts"]): void {
    if (areSame(this.#looks[0].values, parts, false)) return;
    const [older] = this.#looks.reverse();
    const length = LOOK_SIZE * (parts?.size ?? 0);
    if (older.values.length !== length) [older.id, older.values] = [++this.#lastId, new Float64Array(length)];
    if (!areSame(older.values, parts, true)) older.id = ++this.#lastId;
  }
}

/** By value, since a program may change its map in place. */
function areSame(kept: Float64Array, parts: RenderOptions["parts"], overwrites: boolean): boolean {
  let [at, isSame] = [0, kept.length === LOOK_SIZE * (parts?.size ?? 0)];
  const compare = (value: number): void => {
    isSame &&= kept[at] === value;
    if (overwrites) kept[at] = value;
    at++;
  };
  parts?.forEach(({ hidden, tint, offset }, index) => {
    if (!isSame && !overwrites) return;
    compare(index);
    compare(hidden ? 1 : 0);
    for (let axis = 0; axis < 3; axis++) {
      compare(tint ? tint[axis] : ABSENT);
      compare(offset ? offset[axis] : ABSENT);
    }
  });
  return isSame;
}
