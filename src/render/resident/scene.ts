import { Cap } from "../../inspect/section/caps.js";
import { MaterialFlag } from "../../kernel/layout.js";
import { writeFrame } from "../../kernel/write.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Memo, Memos } from "../../memo/memo.js";
import { type GeometryKind, surfacesOf } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import { CROWD } from "../../scene/count.js";
import { AT_ORIGIN, type Placement, placementOfSphere } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import { hasOwnFloor } from "../../scene/own-floor.js";
import type { Scene } from "../../scene/scene.js";
import { shownExtent } from "../../scene/shown-extent.js";
import { finishSteps, type Steps } from "../../threads/steps.js";
import type { Heap } from "../heap.js";
import type { RenderOptions } from "../options.js";
import type { Style } from "../style.js";
import type { Lens } from "../view/lens.js";
import { InstanceBvh } from "./bvh/instance-bvh.js";
import { isCapped, SectionCaps } from "./caps.js";
import { Emitters } from "./emitters.js";
import { placeFloor } from "./floor.js";
import type { ResidentInstance } from "./instance.js";
import { type ClusterLists, type InstanceTable, type SortedInstances, sortInstances } from "./instances.js";
import { Looks, type Placed } from "./looks.js";
import { canHold, ResidentMeshes } from "./meshes.js";
import { type OfKind, PosedScene } from "./posed.js";
import { writeRamp } from "./ramp.js";
import { SceneMaterials } from "./scene-materials.js";
import { TableKeeper } from "./table-keeper.js";

/** A few milliseconds of work. */
const OBJECTS_A_STEP = 1024;

/** What a kind of geometry, or a stage, keeps in the kernel's memory for one scene. */
type Store<Kept> = new (heap: Heap) => Kept;

/** A scene's copy in the kernel's memory. It serves every view of the scene, and never changes the scene itself. */
export class ResidentScene {
  /** Places render space, in which the scene fits the unit sphere, in the world. */
  space = AT_ORIGIN;
  /** The instances of meshes that the last view draws. */
  instances: readonly ResidentInstance[] = [];
  /** Made when a view first wants it, and kept from then on. */
  floor: SceneObject<Mesh> | undefined;
  readonly posed: PosedScene;
  readonly meshes: ResidentMeshes;
  readonly materials: SceneMaterials;
  readonly caps: SectionCaps;
  readonly #keeper: TableKeeper;
  readonly #stores = new Map<Store<unknown>, { free(): void }>();
  #view!: { looks: Looks; style: Style; model: Style["model"] };
  /** Each of these passes over all objects is repeated only when something that it depends on has changed. */
  readonly #space = new Memo<Placement>();
  readonly #table = new Memo<InstanceTable>();
  readonly #candidates = new Memo<readonly ResidentInstance[]>();
  readonly #ownInstances = new Memo<readonly ResidentInstance[]>();
  readonly #allInstances = new Memo<readonly ResidentInstance[]>();
  readonly #sorted = new Memo<SortedInstances>();
  readonly #mayReduce = new Memo<boolean>();
  readonly #measured = new Memos<object, void>(4);
  /** Counts this scene's frames, for the kernel to tell which clusters showed in the last. */
  #stamp = 2;

  constructor(
    readonly heap: Heap,
    readonly scene: Scene,
  ) {
    this.posed = new PosedScene(scene);
    this.meshes = new ResidentMeshes(heap);
    this.materials = new SceneMaterials(heap);
    this.caps = new SectionCaps(scene, this.posed.changes);
    this.#keeper = new TableKeeper(heap, this.posed, this.meshes);
  }

  /** The scene's one object of a class, which is made when it is first asked for and freed with the scene. */
  storeOf<Kept extends { free(): void }>(Class: Store<Kept>): Kept {
    if (!this.#stores.has(Class)) this.#stores.set(Class, new Class(this.heap));
    return this.#stores.get(Class) as Kept;
  }

  get bvh(): InstanceBvh {
    return this.storeOf(InstanceBvh);
  }

  get emitters(): Emitters {
    return this.storeOf(Emitters);
  }

  get lists(): TableKeeper["lists"] {
    return this.#keeper.lists;
  }

  get clusters(): ClusterLists {
    return (this.#keeper.table as InstanceTable).clusters;
  }

  get sorted(): SortedInstances {
    return this.#sorted.of([this.instances], () => sortInstances(this.instances));
  }

  /** The objects of a kind that the last view shows, where and how it shows them; none if it draws that kind as meshes. */
  placed<Kind extends GeometryKind>(kind: Kind): Placed<OfKind<Kind>>[] {
    const [{ looks, style }, { posed }] = [this.#view, this];
    if (style.meshKinds.includes(kind)) return [];
    return posed.objectsOf(kind).flatMap((object) => {
      const look = looks.lookOf(object, posed.pose.worldOf(object));
      return look ? { object, geometry: posed.pose.meshOf(object), ...look } : [];
    });
  }

  /** How far from the middle of render space anything may be. Objects can move out of the sphere it was fitted to. */
  get reach(): number {
    const reachOf = ({ toRender, radius }: ResidentInstance): number => vec3.length(mat4.column(toRender, 3)) + radius;
    return this.instances.reduce((most, instance) => Math.max(most, reachOf(instance)), 1);
  }

  /** Brings the records in step with the scene and a view of it, straight after all that the view needs is uploaded. */
  update(options: RenderOptions, style: Style): void {
    const { scene, posed, caps, floor } = this;
    const looks = this.#takeView(options, style);
    const hasCaps = isCapped(options, style);
    if (hasCaps) {
      caps.cut(posed.pose, options);
      // Not in steps, since another view could put the planes elsewhere in between.
      for (const cap of caps.objects) {
        finishSteps(this.meshes.upload(cap, cap.mesh));
        const stored = this.meshes.find(cap, cap.mesh);
        if (stored && looks.legend) finishSteps(stored.storeValues(looks.legend));
      }
    }
    this.meshes.detail.uploadArrived();
    const drawn = posed.meshObjects;
    const { objects } = this.#table.of([drawn, caps.objects, floor, this.meshes.revision], () => {
      this.#table.clear();
      return this.#keeper.renew(drawn, floor ? [...caps.objects, floor] : caps.objects, floor);
    });
    const { shapes, places, parts } = posed.changes;
    const [{ model }, { hasFloor, up, meshKinds }] = [this.#view, style];
    // The table is only ever replaced from some object on, so if the last of the scene's objects has the same entry, all do.
    const candidates = this.#candidates.of([objects[drawn.length - 1], shapes, meshKinds, looks.tellsPartsApart], () =>
      this.#candidatesAmong(objects.slice(0, drawn.length)),
    );
    const own = this.#ownInstances.of(
      [candidates, places, parts, this.space, looks.legend, looks.variant, model],
      () => {
        // Cleared first: if this throws halfway, the records no longer match the last result.
        this.#ownInstances.clear();
        return this.#show(candidates);
      },
    );
    this.instances = this.#allInstances.of([own, objects, hasFloor, up, hasCaps], () => {
      const needsFloor = hasFloor && !hasOwnFloor(scene, options.parts, up);
      if (floor && needsFloor) placeFloor(floor, shownExtent(scene, options.parts), up);
      const added = objects.slice(drawn.length).filter(({ object }) => (object instanceof Cap ? hasCaps : needsFloor));
      const instances = own.concat(this.#show(added.map(({ whole }) => whole)));
      this.materials.tidy(model, objects);
      this.lists.clear("reflective");
      const reflective = instances.filter(({ flags }) => flags & MaterialFlag.reflective);
      for (const instance of surfacesOf(reflective)) this.lists.link("reflective", instance);
      return instances;
    });
  }

  /** The floor and the caps need the extent of the parts that are shown. For a crowded scene, that gets steps of its own. */
  *measureShown({ parts, clipPlanes }: RenderOptions, { hasFloor, up }: Style): Steps<void> {
    const { scene } = this;
    if ((!hasFloor && !clipPlanes?.length) || this.posed.meshObjects.length < CROWD) return;
    const inputs = [scene.extent, hasFloor && up];
    if (this.#measured.has(parts ?? scene, inputs)) return;
    yield 1;
    shownExtent(scene, parts);
    yield 1;
    if (hasFloor) hasOwnFloor(scene, parts, up);
    yield 1;
    this.#measured.of(parts ?? scene, inputs, () => {});
  }

  /** Writes a crowded scene's first records in steps, which leaves `update` little to do. It ends if that runs meanwhile. */
  *writeFirstRecords(options: RenderOptions, style: Style): Steps<void> {
    const { posed, meshes } = this;
    const drawn = posed.meshObjects;
    if (this.#keeper.table || drawn.length < CROWD) return;
    yield 1;
    if (this.#keeper.table || !drawn.every((object) => meshes.find(object, posed.meshOf(object)))) return;
    const { objects } = this.#keeper.renew(drawn, this.floor ? [this.floor] : [], this.floor);
    const { instances } = this;
    for (let first = 0; first < drawn.length; first += OBJECTS_A_STEP) {
      yield 1;
      if (this.instances !== instances) return;
      this.#takeView(options, style);
      const some = objects.slice(first, Math.min(drawn.length, first + OBJECTS_A_STEP));
      this.#show(this.#candidatesAmong(some.filter(({ object, whole }) => canHold(whole.mesh, posed.meshOf(object)))));
    }
  }

  /** A pick needs nothing in which the models differ, so it leaves the records in the terms that they are in. */
  modelFor({ isPick, model }: Style): Style["model"] {
    return isPick && this.#view ? this.#view.model : model;
  }

  #takeView(options: RenderOptions, style: Style): Looks {
    const { sphere } = this.scene.extent;
    this.#view = { looks: new Looks(this.scene, options), style, model: this.modelFor(style) };
    this.space = this.#space.of([sphere], () => placementOfSphere(sphere));
    return this.#view.looks;
  }

  /** The instances that stand for some objects in the last view, unless it hides them. */
  #candidatesAmong(objects: InstanceTable["objects"]): ResidentInstance[] {
    const { looks, style } = this.#view;
    const hasSpares = this.posed.hasSpareMeshes(style);
    const candidates: ResidentInstance[] = [];
    for (const { object, whole, pieces } of objects) {
      if (hasSpares && !style.meshKinds.includes(object.mesh.kind)) continue;
      if (pieces.length === 0 || !looks.tellsPartsApart) candidates.push(whole);
      else for (const piece of pieces) if (piece.count > 0) candidates.push(piece);
    }
    if (looks.tellsPartsApart) for (const each of candidates) each.part = looks.partOf(each.object, each.mesh.within);
    return candidates;
  }

  /** Brings some instances' records up to date, and returns those that are to be drawn. */
  #show(candidates: readonly ResidentInstance[]): ResidentInstance[] {
    const [{ looks, model }, { posed, materials }] = [this.#view, this];
    const store = materials.byModel[model];
    return candidates.filter((instance) => {
      const { object } = instance;
      const appearance = looks.appearanceOf(instance, posed.pose.worldOf(object));
      if (!appearance) return false;
      if (instance.deforms) instance.mesh.pose(posed.meshOf(object));
      if (!instance.materials) this.lists.link("all", instance);
      materials.isRepainted ||= instance.materials !== object.materialsIn(looks.variant);
      instance.update(appearance, this.space, store);
      return instance.radius > 0;
    });
  }

  /** Swaps this frame's instances for simpler ones where that cannot be seen. A mirror could magnify the difference. */
  reduceDetail(lens: Lens, aa: number, needsBvh: boolean): void {
    const { detail } = this.meshes;
    const mayReduce = this.#mayReduce.of([this.instances], () => {
      // `pbr` shows the scene in curved mirrors only beside a flat one.
      const isMirror = ({ flags, mesh }: ResidentInstance) =>
        flags & MaterialFlag.reflective && (this.#view.style.model === "phong" || mesh.bounds.planes.size > 0);
      if (this.instances.some(isMirror)) return false;
      detail.order(this.instances);
      return true;
    });
    if (!mayReduce || !detail.hasLevels) return;
    const levelsOf = new Map(this.#keeper.table?.objects.map(({ whole, levels }) => [whole, levels]));
    this.instances = this.instances.map((instance) => {
      const usable = levelsOf.get(instance)?.filter(({ mesh }) => mesh.bvh?.isBuilt || !needsBvh);
      // A level has no properties to be coloured by.
      if (!usable || instance.values) return instance;
      const level = usable.findLast(({ mesh }) => detail.passesFor(mesh, instance, lens, aa));
      level?.update(instance, this.space, this.materials.byModel[this.#view.model]);
      return level ?? instance;
    });
  }

  /** The instances that a frame like the last one may draw, at any level of detail. */
  withLevels(): readonly ResidentInstance[] {
    if (!this.meshes.detail.hasLevels) return this.instances;
    const drawn = new Set(this.instances);
    const objects = this.#keeper.table?.objects ?? [];
    return [...drawn, ...objects.flatMap(({ whole, levels }) => (drawn.has(whole) ? levels : []))];
  }

  /** Points the frame record at this scene. */
  attach(): void {
    const { legend } = this.#view.looks;
    if (legend) writeRamp(this.heap, legend, this.space);
    writeFrame(this.heap, { nodes: this.#keeper.table?.nodes, stamp: ++this.#stamp });
  }

  free(): void {
    this.meshes.keepOnly(new Set());
    this.materials.keepOnly(new Set());
    for (const store of this.#stores.values()) store.free();
    this.#keeper.table?.free();
  }
}
