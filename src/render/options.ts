import type { Color } from "../image/color.js";
import type { SignedAxis, Vec3 } from "../math/vec3.js";
import type { Vec4 } from "../math/vec4.js";
import type { Environment } from "../scene/environment.js";
import type { PartLooks } from "../scene/parts.js";
import type { CloudFilm } from "./films/cloud-film.js";
import type { Film } from "./films/film.js";

export { MAX_THREADS } from "../kernel/constants.js";

export const MODES = [
  "phong",
  "gouraud",
  "flat",
  "wireframe",
  "hidden-line",
  "points",
  "unlit",
  "normals",
  "depth",
  "raytrace",
  "pbr",
  "pathtrace",
  "splats",
] as const;
export type Mode = (typeof MODES)[number];

export const CULLING = ["auto", "back", "none"] as const;
export type Culling = (typeof CULLING)[number];

export const DEVICES = ["auto", "cpu", "gpu"] as const;

export const TONES = ["neutral", "none"] as const;

/** Paths a pixel, where no number is given. */
export const DEFAULT_SAMPLES = 64;
export const MAX_SAMPLES = 1_000_000;
export const MAX_AA = 4;
export const MAX_POINT_SIZE = 64;
/** The longest side of a picture, in pixels. */
export const MAX_SIDE = 8192;

/** Lines in world space that are drawn with a scene but are no part of it. */
export interface Guide {
  /** Each two are the ends of a line. */
  readonly points: readonly Vec3[];
  readonly color: Color;
  /** Drawn over the scene, instead of being hidden by it. */
  readonly onTop?: boolean;
}

/** Plain data. Nothing here changes the scene, so any number of views can share one. */
export interface RenderOptions {
  /** `phong` by default, or `splats` if the scene has any. That mode draws meshes as `phong` does. */
  readonly mode?: Mode;
  /** Seconds into one of the scene's animations, by default the first. Without a time, the scene is drawn as it stands. */
  readonly time?: number;
  readonly animation?: number;
  /** The index of one of the scene's `variants`. */
  readonly variant?: number;
  /** By the index of a part. */
  readonly parts?: PartLooks;
  /** `height` along `up`, or a property of the meshes. The scene is then lit from around the camera. */
  readonly colorBy?: string;
  /** The ends of its scale. By default they are those of the values, less any outliers. */
  readonly colorRange?: readonly [low: number, high: number];
  /** The width of a point, in pixels. By default, it suits the gaps between them. */
  readonly pointSize?: number;
  /** N by N samples a pixel; 2 by default, and 3 in `pbr`. Line and point modes always take one. */
  readonly aa?: number;
  /** A pixel's width over its height; 1 by default. */
  readonly pixelAspect?: number;
  /** The scene's own by default. With `transparent`, or if the scene has none, empty pixels have alpha 0. */
  readonly background?: Color | "transparent";
  /** With no background: what shows through glass and in mirrors where there is nothing else, in place of alpha. */
  readonly backdrop?: Color;
  readonly cull?: Culling;
  /** On by default in a staged scene. A lone model gets a floor with them. */
  readonly shadows?: boolean;
  /** On by default. */
  readonly textures?: boolean;
  /** Which way is up, for the floor and for overhangs; the scene's by default. */
  readonly up?: SignedAxis;
  /** Swings all lights about the scene's centre, in radians: to the camera's right, and upwards. */
  readonly lightTurn?: readonly [yaw: number, pitch: number];
  /** Ambient occlusion: darkens steps, holes and folds, in the lit modes. */
  readonly ao?: boolean;
  /** Inks silhouettes and creases, in the modes that have surfaces. */
  readonly outline?: boolean;
  /** Draws edges over the shading, except those within a flat face. */
  readonly edges?: boolean;
  /**
   * Up to eight world planes. What lies behind any of them is cut away, closed bodies are capped, and the inside of an open
   * surface is tinted.
   */
  readonly clipPlanes?: readonly Vec4[];
  /** One more clip plane. */
  readonly section?: Vec4;
  /** Tints faces seen from behind, and faces that overhang by more than 45 degrees. */
  readonly printCheck?: boolean;
  /** For `pbr` and `pathtrace`: the light from all around, the curve that brings bright light into range, and stops of exposure. */
  readonly environment?: Environment;
  readonly tone?: (typeof TONES)[number];
  readonly exposure?: number;
  /** Paths a pixel. With 0, `pathtrace` draws a quick, steady likeness instead, as for a view that is moving. */
  readonly samples?: number;
  /** On by default in `pathtrace`: filters grain and softens caustics. Without it the picture is unbiased. */
  readonly denoise?: boolean;
  /** The most times that a path is scattered. Without it there is no limit. */
  readonly bounces?: number;
  /**
   * Gathers paths over many frames. It has the picture's size. A frame that adds to only some `rows` of it is not denoised,
   * and one with `samples: 0` shows it without adding to it.
   */
  readonly film?: Film;
  /** All the points of this view's clouds, once `Renderer.gatherPoints` has completed it. */
  readonly cloudFilm?: CloudFilm;
  readonly guides?: readonly Guide[];
  /** Draws only these rows of pixels and leaves the others as they are, so that a slow frame can be drawn in parts. */
  readonly rows?: readonly [first: number, end: number];
  /** By default, chosen from the cores and the work in the frame. */
  readonly threads?: number;
  /** For `draw`. `auto`, the default, takes a real GPU for heavy frames if `webgpu` is installed; `gpu` insists on one. */
  readonly device?: (typeof DEVICES)[number];
  /** `auto` lets a huge mesh be drawn simplified, within half a pixel, and a huge cloud thinned out. `full` by default. */
  readonly detail?: "full" | "auto";
}

/** The tints of `printCheck` and `section`, as sRGB, for legends. */
export const TINTS = { backFace: 0xd946ef, overhang: 0x4f8cff, section: 0x2bb5a8 } as const;
