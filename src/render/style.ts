// What a frame's options come to, for a given scene.
import type { Color } from "../image/color.js";
import { Effect, MaterialFlag, Shading, Strokes } from "../kernel/layout.js";
import type { SignedAxis } from "../math/vec3.js";
import type { GeometryKind } from "../mesh/geometry.js";
import type { Material } from "../mesh/material.js";
import type { Scene } from "../scene/scene.js";
import { DEFAULT_SAMPLES, MAX_AA, type Mode, type RenderOptions } from "./options.js";

interface ModeTraits {
  /** How the nearest surface at each sample is found. */
  readonly visibility?: "raster" | "rays";
  /** How it is coloured. Without this it is not drawn, and only hides strokes. */
  readonly shading?: Shading;
  readonly strokes?: Strokes;
  readonly materialFlags: number;
}

const COLORED = MaterialFlag.textured | MaterialFlag.ramped;
const CUT_OUT = COLORED | MaterialFlag.usesAlpha | MaterialFlag.masked;
const SEE_THROUGH = CUT_OUT | MaterialFlag.translucent;
const LIT = SEE_THROUGH | MaterialFlag.reflective | MaterialFlag.unlit;
const PHYSICAL = LIT | MaterialFlag.transmissive;
/** Highlights that are far brighter than white need more samples to look smooth. */
const PBR_AA = 3;

const MODE_TRAITS: Readonly<Record<Mode, ModeTraits>> = {
  phong: { visibility: "raster", shading: Shading.phong, materialFlags: LIT },
  gouraud: { visibility: "raster", shading: Shading.gouraud, materialFlags: LIT },
  flat: { visibility: "raster", shading: Shading.flat, materialFlags: LIT },
  wireframe: { strokes: Strokes.wireframe, materialFlags: COLORED },
  "hidden-line": { visibility: "raster", strokes: Strokes.wireframe, materialFlags: COLORED },
  points: { strokes: Strokes.points, materialFlags: COLORED },
  unlit: { visibility: "raster", shading: Shading.unlit, materialFlags: SEE_THROUGH },
  normals: { visibility: "raster", shading: Shading.normals, materialFlags: CUT_OUT },
  depth: { visibility: "raster", shading: Shading.depth, materialFlags: CUT_OUT },
  raytrace: { visibility: "rays", shading: Shading.phong, materialFlags: LIT },
  pbr: { visibility: "raster", shading: Shading.pbr, materialFlags: PHYSICAL },
  pathtrace: { visibility: "raster", shading: Shading.paths, materialFlags: PHYSICAL },
  splats: { visibility: "raster", shading: Shading.phong, materialFlags: LIT },
};

export interface Style extends ModeTraits {
  readonly strokes: Strokes;
  readonly aa: number;
  /** The terms in which materials are drawn. */
  readonly model: Material["model"];
  /** Paths a pixel; 0 if there are none. */
  readonly samples: number;
  /** Whether the frame follows no new paths, and shows those that its film has. */
  readonly showsFilm: boolean;
  readonly denoises: boolean;
  /** Whether glowing surfaces light others. */
  readonly lightsByEmitters: boolean;
  /** The kinds of geometry that are drawn as meshes. Most modes draw splats as the points at their centres. */
  readonly meshKinds: readonly GeometryKind[];
  /** Whether the frame is drawn only to find what is under a click. */
  readonly isPick: boolean;
  readonly effects: number;
  /** Whether back faces may be culled where that cannot change the picture. */
  readonly cullsSolids: boolean;
  readonly up: SignedAxis;
  readonly hasFloor: boolean;
  readonly hasOutline: boolean;
  readonly background: Color | undefined;
}

const MESHES: readonly GeometryKind[] = ["triangles", "lines", "points"];
const MESHES_AND_SPLATS: readonly GeometryKind[] = [...MESHES, "splats"];

/** The mode in which a scene is drawn if none is asked for. */
export const usualMode = (scene: Scene): Mode => (scene.holds("splats") ? "splats" : "phong");

export function styleOf(scene: Scene, options: RenderOptions): Style {
  const {
    mode = usualMode(scene),
    aa = mode === "pbr" ? PBR_AA : 2,
    cull = "auto",
    clipPlanes = [],
    printCheck,
    background = scene.background,
  } = options;
  const traits = MODE_TRAITS[mode];
  if (!traits) throw new RangeError(`there is no mode "${mode}"`);
  if (!Number.isInteger(aa) || aa < 1 || aa > MAX_AA)
    throw new RangeError(`aa must be a whole number from 1 to ${MAX_AA}`);
  const isLit = (traits.materialFlags & LIT) === LIT;
  const shadows = isLit && (options.shadows ?? scene.staged);
  const isPathTraced = mode === "pathtrace";
  const showsFilm = isPathTraced && options.samples === 0 && Boolean(options.film?.samples.some(Boolean));
  const samples = showsFilm ? aa ** 2 : isPathTraced ? (options.samples ?? DEFAULT_SAMPLES) : 0;
  const showsInside = Boolean(clipPlanes.length > 0 || printCheck);
  const honorsSides = cull === "auto" && !showsInside && traits.visibility !== undefined;
  const effects =
    ((isPathTraced ? samples === 0 : shadows) ? Effect.shadows : 0) |
    (mode === "raytrace" ? Effect.refraction : 0) |
    (isLit && !isPathTraced && options.ao ? Effect.occlusion : 0) |
    (printCheck ? Effect.overhangs : 0) |
    (showsInside ? Effect.backFaces : 0) |
    (traits.visibility ? Effect.hiding : 0) |
    (cull === "back" ? Effect.cullBack : 0);
  return {
    visibility: traits.visibility,
    shading: isPathTraced && samples === 0 ? Shading.pbr : traits.shading,
    model: traits.materialFlags === PHYSICAL ? "physical" : "phong",
    samples,
    showsFilm,
    denoises: samples > 0 && options.denoise !== false,
    lightsByEmitters: isPathTraced,
    meshKinds: mode === "splats" && options.colorBy === undefined ? MESHES : MESHES_AND_SPLATS,
    isPick: false,
    strokes: traits.strokes ?? (options.edges ? Strokes.overlay : Strokes.none),
    materialFlags:
      (traits.materialFlags & ~(options.textures === false ? MaterialFlag.textured : 0)) |
      (honorsSides ? MaterialFlag.singleSided : 0),
    aa: traits.shading === undefined && !scene.holds("cloud") ? 1 : dividing(samples, aa),
    effects,
    cullsSolids: honorsSides,
    up: options.up ?? scene.up,
    hasOutline: Boolean(options.outline && traits.visibility),
    hasFloor: shadows && !scene.staged,
    background: background === "transparent" ? undefined : background,
  };
}

/** Paths are followed in rounds of N by N a pixel, so N is lowered until the rounds come out even. */
function dividing(samples: number, aa: number): number {
  return samples % aa ** 2 === 0 ? aa : dividing(samples, aa - 1);
}
