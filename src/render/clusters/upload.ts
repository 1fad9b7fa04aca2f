// Meshes of triangles, of lines and of points are all stored as clusters, so one upload serves them all.
import { Memos } from "../../memo/memo.js";
import { type Steps, stretch } from "../../threads/steps.js";
import type { Viewing } from "../plan.js";
import { createFloor } from "../resident/floor.js";
import { Looks } from "../resident/looks.js";
import type { ResidentMesh } from "../resident/mesh.js";
import type { ResidentScene } from "../resident/scene.js";

const finished = new Memos<ResidentScene, Set<string>>();

/** Runs a pass over all objects, unless one with the same `needs` has found nothing to do since they last changed. */
export function* unlessDone(resident: ResidentScene, needs: readonly unknown[], steps: Steps<void>): Steps<void> {
  const done = finished.of(
    resident,
    [resident.posed.meshObjects, resident.floor, resident.scene.extent],
    () => new Set(),
  );
  if (done.has(needs.join())) return;
  // Another view may change things between two steps, so only a pass that finds nothing to do is proof.
  if (steps.next().done) done.add(needs.join());
  else {
    yield 0;
    yield* steps;
  }
}

export function uploadMeshes(view: Viewing): Steps<void> {
  const { resident, options, style } = view;
  if (style.hasFloor) resident.floor ??= createFloor();
  const looks = new Looks(resident.scene, options);
  return unlessDone(
    resident,
    [style.model, looks.tellsPartsApart, options.colorBy, !options.colorRange, looks.variant],
    uploadObjects(view, looks),
  );
}

function* uploadObjects({ resident, style }: Viewing, { legend, tellsPartsApart, variant }: Looks): Steps<void> {
  const { posed, meshes: stored, floor } = resident;
  const objects = posed.meshObjects.concat(floor ?? []);
  const meshes = objects.map((object) => posed.meshOf(object));
  const total = meshes.reduce((sum, { count }) => sum + count, 1);
  const materials = resident.materials.byModel[style.model];
  let done = 0;
  for (let index = 0; index < objects.length; index++) {
    const object = objects[index];
    const mesh = meshes[index];
    const own = object.materialsIn(variant);
    const from = done / total;
    done += mesh.count;
    const to = done / total;
    // Instances of one model tend to come in runs.
    if (index > 0 && mesh === meshes[index - 1] && !mesh.rest && materials.has(own)) continue;
    if (!stored.find(object, mesh)) yield* stretch(stored.upload(object, mesh), from, to);
    const whole = stored.find(object, mesh) as ResidentMesh;
    if (tellsPartsApart) yield* stretch(stored.split(whole), from, to);
    if (legend && !legend.axis) {
      for (const shown of stored.shownFor(whole, tellsPartsApart)) yield* stretch(shown.storeValues(legend), from, to);
    }
    if (!materials.has(own)) yield* stretch(materials.upload(own), to, to);
  }
}
