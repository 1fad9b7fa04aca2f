import { MaterialFlag, TRIANGLE_BITS } from "../../kernel/layout.js";
import { writeFrame } from "../../kernel/write.js";
import { ItemLists } from "../../list/item-lists.js";
import type { Sphere } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Cloud } from "../../mesh/cloud.js";
import { CLAY, type Material, texturesOf } from "../../mesh/material.js";
import type { Mesh } from "../../mesh/mesh.js";
import { withoutSplats } from "../../mesh/splat-mesh.js";
import type { Legend } from "../../scene/color-by.js";
import { Memo } from "../../scene/memo.js";
import { AT_ORIGIN, type Placement, placementOfSphere } from "../../scene/node.js";
import type { SceneObject } from "../../scene/object.js";
import { IN_PLACE, type Pose, SeparatePose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import { Cap } from "../../scene/section/caps.js";
import { shownExtent } from "../../scene/shown-extent.js";
import { finishSteps, type Steps, stretch } from "../../threads/steps.js";
import type { Heap } from "../heap.js";
import { type PlacedCloud, placeClouds } from "../kinds/points/placed.js";
import { ResidentSplats } from "../kinds/splats/resident.js";
import type { RenderOptions } from "../options.js";
import type { Style } from "../style.js";
import type { Lens } from "../view/lens.js";
import { InstanceBvh } from "./bvh/instance-bvh.js";
import { SectionCaps } from "./caps.js";
import { SceneChanges } from "./changes.js";
import { Emitters } from "./emitters.js";
import { lacksFlatEdges, leavesOutFlatEdges } from "./flat-edges.js";
import { createFloor, placeFloor } from "./floor.js";
import type { ResidentInstance } from "./instance.js";
import { type ClusterLists, InstanceTable } from "./instances.js";
import { Looks } from "./looks.js";
import { ResidentMaterials } from "./materials.js";
import type { ResidentMesh } from "./mesh.js";
import { canHold, ResidentMeshes } from "./meshes.js";
import { ResidentPictures } from "./pictures.js";
import { ResidentRamp } from "./ramp.js";

const LIST_NAMES = ["all", "visible", "reflective"] as const;

/** A scene's copy in the kernel's memory. It serves every view of the scene, and never changes the scene itself. */
export class ResidentScene {
  /** Places render space, in which the scene fits the unit sphere, in the world. */
  space = AT_ORIGIN;
  /** The moment that the last view asked for, and the instances that it draws. */
  pose: Pose = IN_PLACE;
  instances: readonly ResidentInstance[] = [];
  /** Of those instances: the ones that the last pass may see, and the ones with a mirror on them. */
  lists = new ItemLists<ResidentInstance, (typeof LIST_NAMES)[number]>(LIST_NAMES);
  clouds: readonly PlacedCloud[] = [];
  readonly meshes: ResidentMeshes;
  readonly emitters: Emitters;
  readonly splats: ResidentSplats;
  readonly bvh: InstanceBvh;
  readonly caps: SectionCaps;
  readonly #scene: Scene;
  readonly #heap: Heap;
  readonly #pictures: ResidentPictures;
  readonly #models: Readonly<Record<Style["model"], ResidentMaterials>>;
  /** Those of the last view's lighting model. */
  #materials: ResidentMaterials;
  readonly #ramp: ResidentRamp;
  readonly #played = { pose: new SeparatePose(), time: Number.NaN, animation: 0 };
  readonly #changes = new SceneChanges();
  /** Each of these passes over all objects is repeated only when something that it depends on has changed. */
  readonly #sorted = new Memo<Record<"drawn" | "splats" | "clouds", SceneObject[]>>();
  readonly #uploaded = new Memo<Set<string>>();
  readonly #checkedTable = new Memo<InstanceTable>();
  readonly #ownInstances = new Memo<readonly ResidentInstance[]>();
  readonly #allInstances = new Memo<readonly ResidentInstance[]>();
  readonly #mayReduce = new Memo<boolean>();
  /** Counts this scene's frames, for the kernel to tell which clusters showed in the last. */
  #stamp = 2;
  #sphere: Sphere | undefined;
  #floor: SceneObject | undefined;
  /** Whether any view has drawn splats as points. Those are kept from then on, as the floor is. */
  #hasCenters = false;
  #legend: Legend | undefined;
  #table: InstanceTable | undefined;
  /** How many materials were left when those that nothing uses were last freed. */
  #materialsKept = 0;
  #isRepainted = false;

  constructor(heap: Heap, scene: Scene) {
    this.#heap = heap;
    this.#scene = scene;
    this.meshes = new ResidentMeshes(heap);
    this.splats = new ResidentSplats(heap);
    this.bvh = new InstanceBvh(heap);
    this.emitters = new Emitters(heap);
    this.#pictures = new ResidentPictures(heap);
    this.#materials = new ResidentMaterials(heap, this.#pictures, "phong");
    this.#models = { phong: this.#materials, physical: new ResidentMaterials(heap, this.#pictures, "physical") };
    this.caps = new SectionCaps(scene, this.#changes);
    this.#ramp = new ResidentRamp(heap);
  }

  get clusters(): ClusterLists {
    return (this.#table as InstanceTable).clusters;
  }

  /** How far from the middle of render space anything may be. Objects can move out of the sphere it was fitted to. */
  get reach(): number {
    const reachOf = ({ toRender, radius }: ResidentInstance): number => vec3.length(mat4.column(toRender, 3)) + radius;
    return this.instances.reduce((most, instance) => Math.max(most, reachOf(instance)), 1);
  }

  /** Uploads whatever a view needs that is not here yet. It yields before any work, and not at all if there is none. */
  *upload(options: RenderOptions, style: Style): Steps<void> {
    this.#seek(options);
    this.#changes.notice(this.#scene, this.pose, options.parts);
    if (style.hasFloor) this.#floor ??= createFloor();
    if (style.blendsSplats) yield* this.splats.upload(this.#kinds.splats);
    else this.#hasCenters = true;
    const looks = new Looks(this.#scene, options);
    const uploaded = this.#uploaded.of([this.#kinds, this.#floor, this.#scene.extent], () => new Set());
    const needs = [style.model, leavesOutFlatEdges(style), looks.tellsPartsApart, options.colorBy].join();
    if (!uploaded.has(needs)) {
      const steps = this.#uploadObjects(looks, style);
      // Another view may change things between two steps, so only a pass that finds nothing to do is proof.
      if (steps.next().done) uploaded.add(needs);
      else {
        yield 0;
        yield* steps;
      }
    }
    if (options.clipPlanes?.length && style.visibility) yield* this.caps.prepare(this.pose, options);
  }

  *#uploadObjects({ legend, tellsPartsApart }: Looks, style: Style): Steps<void> {
    const objects = this.#kinds.drawn.concat(this.#floor ?? []);
    const meshes = objects.map((object) => this.#meshOf(object));
    const total = meshes.reduce((sum, { count }) => sum + count, 1);
    const materials = this.#models[style.model];
    const marksEdges = leavesOutFlatEdges(style);
    const storesValues = legend && !legend.axis;
    let done = 0;
    for (let index = 0; index < objects.length; index++) {
      const object = objects[index];
      const mesh = meshes[index];
      const from = done / total;
      done += mesh.count;
      const to = done / total;
      // Instances of one model tend to come in runs.
      if (index > 0 && mesh === meshes[index - 1] && !mesh.rest && materials.has(object.materials)) continue;
      if (!this.meshes.find(object, mesh)) yield* stretch(this.meshes.upload(object, mesh), from, to);
      const whole = this.meshes.find(object, mesh) as ResidentMesh;
      if (tellsPartsApart) yield* stretch(this.meshes.split(whole), from, to);
      if (marksEdges || storesValues) {
        const pieces = tellsPartsApart ? this.meshes.piecesOf(whole) : [];
        for (const stored of pieces.length > 0 ? pieces : [whole]) {
          if (marksEdges && !mesh.rest && lacksFlatEdges(stored))
            yield* stretch(this.meshes.markFlatEdges(stored), from, to);
          if (storesValues) yield* stretch(stored.storeValues(legend), from, to);
        }
      }
      if (!materials.has(object.materials)) yield* stretch(materials.upload(object.materials), to, to);
    }
  }

  /** Brings the records in step with the scene and a view of it, straight after `upload` has ended for that view. */
  update(options: RenderOptions, style: Style): void {
    const looks = new Looks(this.#scene, options);
    this.#legend = looks.legend;
    this.#materials = this.#models[style.model];
    this.#fitSpace(this.#scene.extent.sphere);
    const section = style.visibility && options.clipPlanes?.length;
    if (section) {
      this.caps.cut(this.pose, options);
      // Not in steps, since another view could put the plane elsewhere in between.
      for (const cap of this.caps.objects) finishSteps(this.meshes.upload(cap, cap.mesh));
    }
    const { objects } = this.#currentTable();
    const { drawn, clouds, splats } = this.#kinds;
    const { shapes, places, parts } = this.#changes;
    const { model, hasFloor, up, blendsSplats } = style;
    // The table is only ever replaced from some object on, so the last of the scene's own stands for them all.
    const inputs = [objects[drawn.length - 1], shapes, places, parts, this.space, looks.legend, model, blendsSplats];
    const own = this.#ownInstances.of(inputs, () => {
      // Should this fail halfway, the records suit no view.
      this.#ownInstances.clear();
      this.clouds = placeClouds(clouds, this.pose, looks);
      this.splats.update(splats, (object) =>
        blendsSplats ? looks.placeOf(object, this.pose.worldOf(object)) : undefined,
      );
      const shown = objects.slice(0, drawn.length);
      return this.#show(blendsSplats ? shown.filter(({ object }) => !object.mesh.attributes.splats) : shown, looks);
    });
    this.instances = this.#allInstances.of([own, objects, hasFloor, up, Boolean(section)], () => {
      if (this.#floor && hasFloor) placeFloor(this.#floor, shownExtent(this.#scene, options.parts), up);
      const added = objects.slice(drawn.length).filter(({ object }) => (object instanceof Cap ? section : hasFloor));
      const instances = own.concat(this.#show(added, looks));
      if (this.#isRepainted || this.#materials.count > 2 * this.#materialsKept) this.#freeUnusedMaterials();
      this.lists.clear("reflective");
      for (const instance of instances) {
        if (instance.flags & MaterialFlag.reflective && instance.isSurface) this.lists.link("reflective", instance);
      }
      return instances;
    });
  }

  /** Brings some objects' records up to date, and returns the instances that are to be drawn for them. */
  #show(objects: InstanceTable["objects"], looks: Looks): ResidentInstance[] {
    const instances: ResidentInstance[] = [];
    const show = (instance: ResidentInstance, world: Placement): void => {
      const appearance = looks.appearanceOf(instance, world);
      if (!appearance || instance.mesh.clusterCount === 0) return;
      this.#isRepainted ||= instance.materials !== instance.object.materials;
      instance.update(appearance, this.space, this.#materials);
      if (instance.radius > 0) instances.push(instance);
    };
    for (const { object, whole, pieces } of objects) {
      const world = this.pose.worldOf(object);
      whole.mesh.pose(this.#meshOf(object));
      if (looks.tellsPartsApart && pieces.length > 0) for (const piece of pieces) show(piece, world);
      else show(whole, world);
    }
    return instances;
  }

  /** Swaps this frame's instances for simpler ones where that cannot be seen. A mirror could magnify the difference. */
  reduceDetail(lens: Lens, aa: number, needsBvh: boolean): void {
    const { detail } = this.meshes;
    const mayReduce = this.#mayReduce.of([this.instances], () => {
      if (this.instances.some(({ flags }) => flags & MaterialFlag.reflective)) return false;
      detail.order(this.instances);
      return true;
    });
    if (!mayReduce || !detail.hasLevels) return;
    const levelsOf = new Map(this.#table?.objects.map(({ whole, levels }) => [whole, levels]));
    this.instances = this.instances.map((instance) => {
      const { appearance } = instance;
      const usable = levelsOf.get(instance)?.filter(({ mesh }) => mesh.bvh?.isBuilt || !needsBvh);
      // A level has no properties to be coloured by.
      if (!appearance || !usable || appearance.values) return instance;
      const level = usable.findLast(({ mesh }) => detail.passesFor(mesh, instance, lens, aa));
      level?.update(appearance, this.space, this.#materials);
      return level ?? instance;
    });
  }

  /** The instances that a frame like the last one may draw, at any level of detail. */
  withLevels(): ResidentInstance[] {
    const drawn = new Set(this.instances);
    const objects = this.meshes.detail.hasLevels ? (this.#table?.objects ?? []) : [];
    return [...drawn, ...objects.flatMap(({ whole, levels }) => (drawn.has(whole) ? levels : []))];
  }

  /** Points the frame record at this scene. */
  attach(): void {
    if (this.#legend) this.#ramp.use(this.#legend, this.space);
    writeFrame(this.#heap, { nodes: this.#table?.nodes, stamp: ++this.#stamp });
  }

  /** The instance that a triangle's id belongs to. */
  instanceAt(id: number): ResidentInstance | undefined {
    const node = id >>> TRIANGLE_BITS;
    return this.instances.find(
      ({ place, mesh }) => node >= place.firstNode && node < place.firstNode + mesh.clusterCount,
    );
  }

  free(): void {
    this.meshes.keepOnly(new Set());
    this.#keepMaterials(new Set());
    this.emitters.free();
    this.#ramp.free();
    this.splats.free();
    this.bvh.free();
    this.#table?.free();
  }

  #seek({ time, animation = 0 }: RenderOptions): void {
    const played = this.#played;
    this.pose = time === undefined || this.#scene.animations.length === 0 ? IN_PLACE : played.pose;
    if (time === undefined || (time === played.time && animation === played.animation)) return;
    Object.assign(played, { time, animation });
    this.#scene.pose(time, animation, played.pose);
  }

  #meshOf(object: SceneObject): Mesh {
    return withoutSplats(this.pose.meshOf(object));
  }

  get #kinds(): Record<"drawn" | "splats" | "clouds", SceneObject[]> {
    const { objects, shapes } = this.#changes;
    const isDrawn = (mesh: Mesh): boolean =>
      !(mesh instanceof Cloud) && (this.#hasCenters || !mesh.attributes.splats) && withoutSplats(mesh).count > 0;
    return this.#sorted.of([shapes, this.#hasCenters], () => ({
      drawn: objects.filter((object) => isDrawn(this.pose.meshOf(object))),
      splats: objects.filter(({ mesh }) => mesh.attributes.splats),
      clouds: objects.filter(({ mesh }) => mesh instanceof Cloud),
    }));
  }

  #currentTable(): InstanceTable {
    this.meshes.detail.uploadArrived();
    const inputs = [this.#kinds, this.caps.objects, this.#floor, this.meshes.revision];
    return this.#checkedTable.of(inputs, () => this.#renewTable());
  }

  #renewTable(): InstanceTable {
    const { meshes } = this;
    const objects = this.#kinds.drawn.concat(this.caps.objects, this.#floor ?? []);
    const old = this.#table?.objects ?? [];
    const firstStale = old.findIndex(
      ({ object, whole, pieces, levels }, index) =>
        object !== objects[index] ||
        whole.mesh.isFreed ||
        !canHold(whole.mesh, this.#meshOf(object)) ||
        pieces.length !== meshes.piecesOf(whole.mesh).length ||
        levels.length !== meshes.detail.levelsOf(whole.mesh).length,
    );
    if (this.#table && firstStale < 0 && old.length === objects.length) return this.#table;

    const kept = firstStale < 0 ? old.length : firstStale;
    const wholes = objects.map((object, index) =>
      index < kept ? old[index].whole.mesh : (meshes.find(object, this.#meshOf(object)) as ResidentMesh),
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
    if (mayKeep && this.#table?.replaceFrom(kept, versionsFrom(kept), this.#floor)) {
      for (const { whole, pieces, levels } of old.slice(kept)) {
        for (const instance of [whole, ...pieces, ...levels]) this.lists.release(instance);
      }
      for (const { whole } of this.#table.objects.slice(kept)) this.lists.link("all", whole);
      return this.#table;
    }
    this.#table?.free();
    // Cleared first, in case there is no room for the new one.
    this.#table = undefined;
    this.#checkedTable.clear();
    this.#table = new InstanceTable(this.#heap, versionsFrom(0), this.#floor);
    this.lists = new ItemLists(LIST_NAMES);
    for (const { whole } of this.#table.objects) this.lists.link("all", whole);
    return this.#table;
  }

  #freeUnusedMaterials(): void {
    const used = new Set([CLAY]);
    for (const { object, whole, pieces, levels } of this.#table?.objects ?? []) {
      for (const material of object.materials) used.add(material);
      for (const instance of [whole, ...pieces, ...levels]) {
        // One that this view does not draw may still point at a material that its object has since lost.
        if (instance.materials !== object.materials) instance.materials = [];
        used.add(instance.appearance?.override ?? CLAY);
      }
    }
    this.#keepMaterials(used);
  }

  #keepMaterials(used: ReadonlySet<Material>): void {
    for (const materials of Object.values(this.#models)) materials.keepOnly(used);
    this.#pictures.keepOnly(new Set([...used].flatMap(texturesOf).map(({ image }) => image)));
    this.#materialsKept = used.size;
    this.#isRepainted = false;
  }

  #fitSpace(sphere: Sphere): void {
    if (sphere === this.#sphere) return;
    this.#sphere = sphere;
    this.space = placementOfSphere(sphere);
  }
}
