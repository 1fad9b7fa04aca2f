import { ItemLists } from "../../list/item-lists.js";
import type { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import type { ResidentInstance } from "./instance.js";
import { InstanceTable } from "./instances.js";
import type { ResidentMesh } from "./mesh.js";
import { canHold, type ResidentMeshes } from "./meshes.js";
import type { PosedScene } from "./posed.js";

const LIST_NAMES = ["all", "visible", "reflective"] as const;

/** Keeps a table of instances in step with a list of objects, and rewrites as little of it as it can. */
export class TableKeeper {
  table: InstanceTable | undefined;
  /** Of its instances: the ones that the last pass may see, and the ones with a mirror on them. */
  lists = new ItemLists<ResidentInstance, (typeof LIST_NAMES)[number]>(LIST_NAMES);

  constructor(
    private readonly heap: Heap,
    private readonly posed: PosedScene,
    private readonly meshes: ResidentMeshes,
  ) {}

  /** All the objects' meshes have been uploaded. Any others are freed. */
  renew(objects: readonly SceneObject[], floor: SceneObject | undefined): InstanceTable {
    const { meshes, posed } = this;
    const old = this.table?.objects ?? [];
    const firstStale = old.findIndex(
      ({ object, whole, pieces, levels }, index) =>
        object !== objects[index] ||
        whole.mesh.isFreed ||
        !canHold(whole.mesh, posed.meshOf(object)) ||
        pieces.length !== meshes.piecesOf(whole.mesh).length ||
        levels.length !== meshes.detail.levelsOf(whole.mesh).length,
    );
    if (this.table && firstStale < 0 && old.length === objects.length) return this.table;

    const kept = firstStale < 0 ? old.length : firstStale;
    const wholes = objects.map((object, index) =>
      index < kept ? old[index].whole.mesh : (meshes.find(object, posed.meshOf(object)) as ResidentMesh),
    );
    const hadLevels = meshes.detail.hasLevels;
    meshes.keepOnly(new Set(wholes));
    const versionsFrom = (first: number) =>
      wholes.slice(first).map((whole, index) => {
        const object = objects[first + index];
        return { object, whole, pieces: meshes.piecesOf(whole), levels: meshes.detail.levelsOf(whole) };
      });
    // Dropping one mesh can take the levels of all with it.
    const mayKeep = kept > 0 && hadLevels === meshes.detail.hasLevels;
    if (mayKeep && this.table?.replaceFrom(kept, versionsFrom(kept), floor)) {
      for (const { whole, pieces, levels } of old.slice(kept)) {
        for (const instance of [whole, ...pieces, ...levels]) this.lists.release(instance);
      }
      for (const { whole } of this.table.objects.slice(kept)) this.lists.link("all", whole);
      return this.table;
    }
    this.table?.free();
    // Cleared first, in case there is no room for the new one.
    this.table = undefined;
    this.table = new InstanceTable(this.heap, versionsFrom(0), floor);
    this.lists = new ItemLists(LIST_NAMES);
    for (const { whole } of this.table.objects) this.lists.link("all", whole);
    return this.table;
  }
}
