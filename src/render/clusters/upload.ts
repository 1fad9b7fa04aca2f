// Meshes of triangles, of lines and of points are all stored as clusters, so one upload serves them all.
import { Memos } from "../../memo/memo.js";
import type { Legend } from "../../scene/color-by.js";
import { type Steps, stretch } from "../../threads/steps.js";
import type { Viewing } from "../plan.js";
import { createFloor } from "../resident/floor.js";
import { Looks } from "../resident/looks.js";
import type { ResidentMaterials } from "../resident/materials.js";
import type { ResidentMeshes } from "../resident/meshes.js";
import type { ResidentScene } from "../resident/scene.js";

const finished = new Memos<ResidentScene, Set<string>>();

/** Runs a pass over all objects, unless one with the same `needs` has found nothing to do since they last changed. */
export function* unlessDone(resident: ResidentScene, needs: readonly unknown[], steps: Steps<void>): Steps<void> {
  const done = finished.of(resident, [resident.posed.meshObjects, resident.scene.extent], () => new Set());
  if (done.has(needs.join())) return;
  // Another view may change things between two steps, so only a pass that finds nothing to do is proof.
  if (steps.next().done) done.add(needs.join());
  else {
    yield 0;
    yield* steps;
  }
}

/** Each need has a pass of its own, so that a new mode or a first selection in a crowded scene repeats little. */
export function* uploadMeshes({ resident, options, style }: Viewing): Steps<void> {
  if (style.hasFloor) resident.floor ??= createFloor();
  const { legend, tellsPartsApart, variant } = new Looks(resident.scene, options);
  const { meshes, floor } = resident;
  const model = resident.modelFor(style);
  const materials = resident.materials.byModel[model];
  yield* unlessDone(resident, ["meshes"], uploadWholes(resident));
  if (floor) yield* meshes.upload(floor, floor.mesh);
  yield* unlessDone(resident, ["materials", model, variant], uploadMaterials(resident, materials, variant));
  if (tellsPartsApart) yield* unlessDone(resident, ["parts"], splitWholes(meshes));
  if (legend && !legend.axis) {
    const needs = ["values", options.colorBy, !options.colorRange, tellsPartsApart];
    yield* unlessDone(resident, needs, storeValues(meshes, legend, tellsPartsApart));
  }
}

function* uploadWholes({ posed, meshes: stored }: ResidentScene): Steps<void> {
  const objects = posed.meshObjects;
  const meshes = objects.map((object) => posed.meshOf(object));
  const total = meshes.reduce((sum, { count }) => sum + count, 1);
  for (let index = 0, done = 0; index < objects.length; done += meshes[index++].count) {
    const mesh = meshes[index];
    if (stored.find(objects[index], mesh)) continue;
    yield* stretch(stored.upload(objects[index], mesh), done / total, (done + mesh.count) / total);
  }
}

function* uploadMaterials({ posed }: ResidentScene, stored: ResidentMaterials, variant?: number): Steps<void> {
  for (const object of posed.meshObjects) {
    if (!stored.has(object.materialsIn(variant))) yield* stored.upload(object.materialsIn(variant));
  }
}

function* splitWholes(meshes: ResidentMeshes): Steps<void> {
  for (const whole of meshes.wholes) if (whole.mesh.attributes.parts) yield* meshes.split(whole);
}

function* storeValues(meshes: ResidentMeshes, legend: Legend, tellsPartsApart: boolean): Steps<void> {
  for (const whole of meshes.wholes) {
    for (const shown of meshes.shownFor(whole, tellsPartsApart)) yield* shown.storeValues(legend);
  }
}
