import { ItemLists } from "../../list/item-lists.js";
import type { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import type { ResidentInstance } from "./instance.js";
import { forEachInstance, InstanceTable, type Versions } from "./instances.js";
import type { ResidentMesh } from "./mesh.js";
import { canHold, type ResidentMeshes } from "./meshes.js";
import type { PosedScene } from "./posed.js";

const LIST_NAMES = ["all", "visible", "reflective"] as const;

/** Keeps a table of instances in step with a list of objects, and rewrites as little of it as it can. */
export class TableKeeper {
  table: InstanceTable | undefined;
  /** Of its instances: the ones that have been shown, the ones that the last pass may see, and the ones with a mirror on them. */
  lists = new ItemLists<ResidentInstance, (typeof LIST_NAMES)[number]>(LIST_NAMES);
  #last: { own: readonly SceneObject[]; revision: number } | undefined;

  constructor(
    private readonly heap: Heap,
    private readonly posed: PosedScene,
    private readonly meshes: ResidentMeshes,
  ) {}

  /**
   * The meshes of all these have been uploaded, and any others are freed. The caps and the floor are `added`, and
   * each has a mesh of its own.
   */
  renew(own: readonly SceneObject[], added: readonly SceneObject[], floor: SceneObject | undefined): InstanceTable {
    const { meshes, posed } = this;
    const old = this.table?.objects ?? [];
    const objects = own.concat(added);
    const isStale = ({ object, whole, pieces, levels }: Versions<ResidentInstance>, index: number): boolean =>
      object !== objects[index] ||
      whole.mesh.isFreed ||
      !canHold(whole.mesh, posed.meshOf(object)) ||
      pieces.length !== meshes.piecesOf(whole.mesh).length ||
      levels.length !== meshes.detail.levelsOf(whole.mesh).length;
    // As a section moves, only its caps change.
    const hasSameOwn = this.table && own === this.#last?.own && meshes.revision === this.#last.revision;
    let kept = hasSameOwn ? own.length : 0;
    while (kept < old.length && !isStale(old[kept], kept)) kept++;
    if (this.table && kept === old.length && kept === objects.length) return this.table;

    const wholes = objects.map((object, index) =>
      index < kept ? old[index].whole.mesh : (meshes.find(object, posed.meshOf(object)) as ResidentMesh),
    );
    const hadLevels = meshes.detail.hasLevels;
    const stays = new Set(added);
    if (!hasSameOwn) meshes.keepOnly(new Set(wholes));
    else for (const { object, whole } of old.slice(kept)) if (!stays.has(object)) meshes.release(object, whole.mesh);
    this.#last = undefined;
    const versionsFrom = (first: number) =>
      wholes.slice(first).map((whole, index) => {
        const object = objects[first + index];
        return { object, whole, pieces: meshes.piecesOf(whole), levels: meshes.detail.levelsOf(whole) };
      });
    // Dropping one mesh can take the levels of all with it.
    const mayKeep = kept > 0 && hadLevels === meshes.detail.hasLevels;
    if (mayKeep && this.table?.replaceFrom(kept, versionsFrom(kept), floor)) {
      forEachInstance(old.slice(kept), (instance) => this.lists.release(instance));
    } else {
      this.table?.free();
      // Cleared first, in case there is no room for the new one.
      this.table = undefined;
      this.table = new InstanceTable(this.heap, versionsFrom(0), floor);
      this.lists = new ItemLists(LIST_NAMES);
    }
    this.#last = { own, revision: meshes.revision };
    return this.table;
  }
}
