// The one answer to what a frame involves: which passes, whether it casts rays, and about what it costs.

import { Effect, MaterialFlag } from "../kernel/layout.js";
import type { Vec4 } from "../math/vec4.js";
import { isPlainlyConvex } from "../mesh/convex.js";
import { POINT_BUDGET } from "./films/cloud-film.js";
import type { RenderOptions } from "./options.js";
import { findMirrors } from "./resident/mirrors.js";
import type { ResidentScene } from "./resident/scene.js";
import type { Style } from "./style.js";

/** With more planes than this the passes would multiply, so mirrors within mirrors are left to rays. */
export const MOST_NESTED_MIRRORS = 3;

/** The rough cost of shading a sample on one core, in milliseconds, averaged over a picture that the model part fills. */
const PER_SAMPLE = { rasterized: 8e-6, physical: 6e-5, withRays: 1e-4, path: 4e-4 };

/** The same for culling an instance and placing it in the picture. */
const PER_INSTANCE = 1e-3;

/** The rows of `kinds/table.ts`. */
export type KindName = "triangles" | "lines" | "points" | "splats";

/** A scene, and how one view wants it drawn. */
export interface Viewing {
  readonly resident: ResidentScene;
  readonly options: RenderOptions;
  readonly style: Style;
}

/** On one core, drawing takes about `fixedMs + msPerSample * samples`. */
export interface Cost {
  readonly fixedMs: number;
  readonly msPerSample: number;
}

/** What one kind of geometry adds to a frame. With a `count` of 0, its pass is not run. */
export interface KindCost extends Cost {
  readonly count: number;
}

export interface FramePlan extends Style {
  readonly kinds: Readonly<Record<KindName, KindCost>>;
  /** The flat mirrors that get a pass each, in render space. */
  readonly mirrorPlanes: readonly Vec4[];
  /** A frame with no shadow, glass or curved mirror builds no BVH and casts no ray. */
  readonly castsRays: boolean;
  readonly hasSeeThrough: boolean;
  /** The same, or any surface that transmits light. */
  readonly hasGlass: boolean;
  /** Whether any pixel is the sum of several rays, or is toned. */
  readonly needsFilm: boolean;
  /** Whether there is anything but triangles to draw. */
  readonly hasOverlay: boolean;
  /** Whether some of that may lie behind glass, or show in a flat mirror. */
  readonly hasUnderlay: boolean;
  /** Whether it draws only some of the clouds' points. */
  readonly thinsClouds: boolean;
  /** `serialMs` is the part of `fixedMs` that threads cannot share. */
  readonly cost: Cost & { readonly serialMs: number };
}

/** For a resident scene that is up to date. */
export function planFrame({ resident, options, style }: Viewing, kinds: FramePlan["kinds"]): FramePlan {
  const { heap, instances, lists } = resident;
  const surfaceFlags = resident.sorted.flags & style.materialFlags;
  const mirrors = findMirrors(heap, surfaceFlags & MaterialFlag.reflective ? lists.items("reflective") : []);
  const hasGlass = (surfaceFlags & (MaterialFlag.seeThrough | MaterialFlag.transmissive)) !== 0;
  const isPhysical = style.model === "physical";
  // With no flat mirror to look into, `pbr` lets curved ones show the environment alone, which needs no rays.
  const reflectsByRays = isPhysical ? mirrors.planes.length > 0 : mirrors.hasCurved;
  const castsRays =
    style.visibility === "rays" ||
    (style.effects & Effect.shadows) !== 0 ||
    style.samples > 0 ||
    hasGlass ||
    reflectsByRays ||
    mirrors.planes.length > MOST_NESTED_MIRRORS;
  const costs = Object.values(kinds);
  const hasOverlay = costs.some((cost) => cost !== kinds.triangles && cost.count > 0);
  // Rays meet only triangles, so a mirror that they draw still needs a pass to show anything else.
  const needsUnderlay = hasOverlay && !style.showsFilm;
  const mirrorPlanes = (style.visibility === "raster" && !isPhysical) || needsUnderlay ? mirrors.planes : [];
  const plainCost = isPhysical ? PER_SAMPLE.physical : PER_SAMPLE.rasterized;
  const sampleCost = castsRays || mirrorPlanes.length > 0 ? PER_SAMPLE.withRays : plainCost;
  const shadingCost = style.samples > 0 ? (style.samples / style.aa ** 2) * PER_SAMPLE.path : sampleCost;
  const isBare =
    instances.length === 1 &&
    !options.clipPlanes?.length &&
    instances[0].isSolid &&
    isPlainlyConvex(instances[0].mesh.mesh);
  const serialMs = instances.length * PER_INSTANCE;
  return {
    kinds,
    mirrorPlanes,
    castsRays,
    hasSeeThrough: (surfaceFlags & MaterialFlag.seeThrough) !== 0,
    hasGlass,
    needsFilm: style.aa > 1 || isPhysical || (surfaceFlags & (MaterialFlag.seeThrough | MaterialFlag.reflective)) !== 0,
    hasOverlay,
    hasUnderlay: needsUnderlay && (hasGlass || mirrorPlanes.length > 0),
    thinsClouds: (options.detail === "auto" || style.isPick) && kinds.points.count > POINT_BUDGET,
    cost: {
      fixedMs: costs.reduce((sum, { fixedMs }) => sum + fixedMs, serialMs),
      serialMs,
      msPerSample: costs.reduce((sum, { msPerSample }) => sum + msPerSample, shadingCost),
    },
    // Not first, since Node 20 makes a new hidden class for each object that adds keys after a leading spread.
    ...style,
    materialFlags: isPhysical && !reflectsByRays ? style.materialFlags & ~MaterialFlag.reflective : style.materialFlags,
    effects: isBare ? style.effects & ~Effect.occlusion : style.effects,
  };
}
