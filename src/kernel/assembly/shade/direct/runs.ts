// The direct way through shading, for samples that show a plain opaque surface. They need no ray: what a triangle's
// samples have in common is set up once, and each sample reads its values from that.
import { occludeColors } from "../../effects/occlude";
import { flagsOf, hasEffect, needsFilm, nodeOf } from "../../frame";
import { splat } from "../../lanes";
import {
  DirectScratch,
  Effect,
  Frame,
  Hit,
  Instance,
  Material,
  MaterialFlag,
  Node,
  Queue,
  Scratch,
  Shading,
  TRIANGLE_BITS,
  TrianglePlanes,
} from "../../layout";
import { scratch } from "../../scratch";
import { fillVectors, hits, queueAt } from "../columns";
import { findRun } from "../corners";
import { addToFilm, paintPixels } from "../deliver";
import { showNormals } from "../diagrams";
import { normalsToRender, positionsToRender } from "../hit";
import { addEmission, colorLight, lightCenters } from "../phong";
import { aimAtFilm } from "../places";
import { isDense, isPlain } from "./choice";
import { lightSamples } from "./light";
import { setUpColors, setUpNormals, setUpPositions, setUpWeights } from "./planes";
import { blendVectors, copyColors, findSmoothNormals } from "./samples";
import { forgetSpans, newcomerCount, newcomers, takeSlots } from "./slots";
import { findSpeckNormals } from "./specks";
import { fetchTriangles } from "./triangles";

/** The depth of a sample in the first queue. */
export function queuedDepthAt(sample: usize): usize {
  return scratch + Scratch.direct + DirectScratch.depths + (sample - queueAt(0));
}

/** Shades those samples of a tile's queue that it can. Returns how many are left, now at the front of the queue. */
export function shadeDirectly(count: usize, column: i32, row: i32): usize {
  const end = queueAt(0) + 4 * count;
  let left = queueAt(0);
  forgetSpans();
  for (let sample = queueAt(0); sample < end; ) {
    const id = load<u32>(sample, Queue.id);
    const instance = load<usize>(nodeOf(id), Node.instance);
    const material = load<usize>(nodeOf(id), Node.material);
    if (isPlain(instance, material)) {
      sample += 4 * shadeRun(sample, end, instance, material, column, row);
      continue;
    }
    do {
      store<i32>(left, load<i32>(sample, Queue.place), Queue.place);
      store<i32>(left, load<i32>(sample, Queue.id), Queue.id);
      left += 4;
      sample += 4;
    } while (sample < end && load<u32>(sample, Queue.id) >>> TRIANGLE_BITS === id >>> TRIANGLE_BITS);
  }
  return (left - queueAt(0)) / 4;
}

/** Shades the samples from the first on that share its instance and material, or some of them. Returns how many. */
function shadeRun(samples: usize, end: usize, instance: usize, material: usize, column: i32, row: i32): usize {
  const shading = flagsOf(material) & MaterialFlag.unlit ? Shading.unlit : load<i32>(Frame.shading);
  const usesPlanes = shading !== Shading.unlit && !isDense(instance);
  const count = usesPlanes ? takeSlots(samples, end, instance, material) : findRun(samples, (end - samples) / 4);
  if (usesPlanes && newcomerCount() > 0) setUpTriangles(shading, instance, material, newcomerCount());
  if (needsFilm() || hasEffect(Effect.occlusion)) aimAtFilm(samples, count, column, row);

  if (shading === Shading.phong) shadePhong(samples, instance, material, count);
  else if (shading === Shading.normals) shadeNormals(samples, instance, count);
  else if (shading === Shading.unlit) fillVectors(hits(Hit.shaded), v128.load(material, Material.color), count);
  else if (usesPlanes) shadeFromPlanes(shading === Shading.flat, samples, instance, material, count);
  else shadeFlatSpecks(instance, material, count);
  if (shading !== Shading.normals && shading !== Shading.unlit) addEmission(samples, instance, material, count);

  if (needsFilm()) addToFilm(samples, hits(Hit.shaded), count);
  else paintPixels(samples, hits(Hit.shaded), count);
  return count;
}

function setUpTriangles(shading: i32, instance: usize, material: usize, count: usize): void {
  findRun(newcomers(), count);
  fetchTriangles(instance, count);
  if (shading !== Shading.flat || hasEffect(Effect.occlusion)) setUpWeights(instance, count);
  if (hasEffect(Effect.occlusion)) setUpPositions(count);
  if (shading === Shading.phong || shading === Shading.normals) setUpNormals(count);
  else setUpColors(shading === Shading.flat, instance, material, count);
}

function findNormals(samples: usize, instance: usize, count: usize): void {
  if (isDense(instance)) findSpeckNormals(samples, instance, count);
  else findSmoothNormals(samples, count);
  if (!load<bool>(instance, Instance.unmoved)) normalsToRender(instance, count);
}

/** Fills the `color` columns with a colour, darkened by ambient occlusion. */
function occlude(samples: usize, instance: usize, color: v128, count: usize): void {
  // Specks have found their positions along with their normals.
  if (!isDense(instance)) blendVectors(samples, TrianglePlanes.positions, hits(Hit.position), count);
  if (!load<bool>(instance, Instance.unmoved)) positionsToRender(instance, count);
  fillVectors(hits(Hit.color), color, count);
  occludeColors(samples, count);
}

function shadePhong(samples: usize, instance: usize, material: usize, count: usize): void {
  findNormals(samples, instance, count);
  if (hasEffect(Effect.occlusion)) occlude(samples, instance, splat(1), count);
  lightSamples(samples, queuedDepthAt(samples), material, count);
}

function shadeNormals(samples: usize, instance: usize, count: usize): void {
  findNormals(samples, instance, count);
  showNormals(count);
}

function shadeFlatSpecks(instance: usize, material: usize, count: usize): void {
  fillVectors(hits(Hit.color), v128.load(material, Material.color), count);
  fetchTriangles(instance, count);
  lightCenters(instance, material, false, count);
}

function spread(isFlat: bool, samples: usize, field: usize, to: usize, count: usize): void {
  if (isFlat) copyColors(samples, field, to, count);
  else blendVectors(samples, field, to, count);
}

/** For the modes whose triangles have been lit already. */
function shadeFromPlanes(isFlat: bool, samples: usize, instance: usize, material: usize, count: usize): void {
  if (!hasEffect(Effect.occlusion)) {
    spread(isFlat, samples, TrianglePlanes.corners, hits(Hit.shaded), count);
    return;
  }
  spread(isFlat, samples, TrianglePlanes.corners, hits(Hit.diffuse), count);
  spread(isFlat, samples, TrianglePlanes.highlights, hits(Hit.specular), count);
  occlude(samples, instance, v128.load(material, Material.color), count);
  colorLight(count);
}
