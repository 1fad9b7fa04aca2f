// The one answer to what a frame involves: which passes, whether it casts rays, and about what it costs.

import { Effect, MaterialFlag, Strokes } from "../kernel/layout.js";
import type { Vec4 } from "../math/vec4.js";
import { isPlainlyConvex } from "../mesh/convex.js";
import { POINT_BUDGET } from "./films/cloud-film.js";
import type { Heap } from "./heap.js";
import type { RenderOptions } from "./options.js";
import { findMirrors } from "./resident/mirrors.js";
import type { ResidentScene } from "./resident/scene.js";
import type { Style } from "./style.js";

/** With more planes than this the passes would multiply, so mirrors within mirrors are left to rays. */
export const MOST_NESTED_MIRRORS = 3;

/** Rough costs on one core, in milliseconds. A sample's is averaged over a picture that the model part fills. */
const PER_PRIMITIVE = 4e-6;
/** No line is culled for being hidden, so one costs as much as this many triangles. */
const TRIANGLES_A_LINE = 15;
const PER_POINT = 1e-5;
const PER_SPLAT = 4e-5;
const PER_SAMPLE = { rasterized: 8e-6, physical: 6e-5, withRays: 1e-4, path: 4e-4, splatted: 2e-4, cloud: 2e-5 };

export interface FramePlan extends Style {
  /** The flat mirrors that get a pass each, in render space. */
  readonly mirrorPlanes: readonly Vec4[];
  /** A frame with no shadow, glass or curved mirror builds no BVH and casts no ray. */
  readonly castsRays: boolean;
  readonly hasSeeThrough: boolean;
  /** Whether any pixel is the sum of several rays, or is toned. */
  readonly needsFilm: boolean;
  /** Whether there is any line or point to draw. */
  readonly hasStrokes: boolean;
  readonly hasSplats: boolean;
  /** In all the clouds. */
  readonly cloudPoints: number;
  /** Whether it draws only some of those. */
  readonly thinsClouds: boolean;
  /** On one core, a frame takes about `fixedMs + msPerSample * samples`. */
  readonly cost: { readonly fixedMs: number; readonly msPerSample: number };
}

/** For a resident scene that is up to date. */
export function planFrame(heap: Heap, resident: ResidentScene, style: Style, options: RenderOptions): FramePlan {
  let [primitives, surfaceFlags, hasLinesOrPoints] = [0, 0, false];
  for (const { mesh, flags, isSurface } of resident.instances) {
    primitives += mesh.mesh.count * (mesh.mesh.primitive === "lines" ? TRIANGLES_A_LINE : 1);
    if (isSurface) surfaceFlags |= flags & style.materialFlags;
    else hasLinesOrPoints = true;
  }
  const mirrors = findMirrors(heap, surfaceFlags & MaterialFlag.reflective ? resident.lists.items("reflective") : []);
  const castsRays =
    style.visibility === "rays" ||
    (style.effects & Effect.shadows) !== 0 ||
    style.samples > 0 ||
    (surfaceFlags & (MaterialFlag.seeThrough | MaterialFlag.transmissive)) !== 0 ||
    mirrors.hasCurved ||
    mirrors.planes.length > MOST_NESTED_MIRRORS;
  const mirrorPlanes = style.visibility === "raster" ? mirrors.planes : [];
  const rounds = style.samples / style.aa ** 2;
  const phongCost = resident.clouds.length > 0 ? PER_SAMPLE.cloud : PER_SAMPLE.rasterized;
  const plainCost = style.model === "physical" ? PER_SAMPLE.physical : phongCost;
  const sampleCost = castsRays || mirrorPlanes.length > 0 ? PER_SAMPLE.withRays : plainCost;
  const splats = resident.splats.placed.reduce((sum, { stored }) => sum + stored.count, 0);
  const cloudPoints = resident.clouds.reduce((sum, { cloud }) => sum + cloud.count, 0);
  // Any more are left out, or gathered on a film beforehand.
  const pointsMs = Math.min(cloudPoints, POINT_BUDGET) * PER_POINT;
  const { instances } = resident;
  const isBare = instances.length === 1 && !options.clipPlanes?.length && isPlainlyConvex(instances[0].mesh.mesh);
  return {
    mirrorPlanes,
    castsRays,
    hasSeeThrough: (surfaceFlags & MaterialFlag.seeThrough) !== 0,
    needsFilm:
      style.aa > 1 ||
      style.model === "physical" ||
      (surfaceFlags & (MaterialFlag.seeThrough | MaterialFlag.reflective)) !== 0,
    hasStrokes:
      style.strokes !== Strokes.none || cloudPoints > 0 || hasLinesOrPoints || Boolean(options.guides?.length),
    hasSplats: splats > 0,
    cloudPoints,
    thinsClouds: options.detail === "auto" && cloudPoints > POINT_BUDGET,
    cost: {
      fixedMs: primitives * PER_PRIMITIVE * Math.max(1, rounds) + splats * PER_SPLAT + pointsMs,
      msPerSample:
        rounds > 0 ? rounds * PER_SAMPLE.path : sampleCost + (splats > 0 ? PER_SAMPLE.splatted / style.aa ** 2 : 0),
    },
    // Not first, since Node 20 makes a new hidden class for each object that adds keys after a leading spread.
    ...style,
    effects: isBare ? style.effects & ~Effect.occlusion : style.effects,
  };
}
