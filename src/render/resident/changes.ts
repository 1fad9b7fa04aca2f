import type { Geometry } from "../../mesh/geometry.js";
import type { Placement } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import type { RenderOptions } from "../options.js";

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
  readonly #partValues: unknown[] = [];

  notice(scene: Scene, pose: Pose, parts: RenderOptions["parts"]): void {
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
    this.#noticeParts(parts);
  }

  /** They are compared by value, since a program may change its map in place. */
  #noticeParts(parts: RenderOptions["parts"]): void {
    const values = this.#partValues;
    let count = 0;
    const compare = (value: unknown): void => {
      if (values[count] !== value) this.parts++;
      values[count++] = value;
    };
    parts?.forEach(({ hidden, tint, offset }, index) => {
      compare(index);
      compare(hidden);
      for (let axis = 0; axis < 3; axis++) {
        compare(tint?.[axis]);
        compare(offset?.[axis]);
      }
    });
    if (values.length !== count) this.parts++;
    values.length = count;
  }
}
