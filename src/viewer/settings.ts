import type { Color } from "../image/color.js";
import { toRadians } from "../math/angle.js";
import type { Axis } from "../math/vec3.js";
import type { Culling, Mode, RenderOptions } from "../render/options.js";
import type { Viewport } from "../scene/camera.js";
import { type Orbit, openingOrbit } from "../scene/orbit.js";
import type { Scene } from "../scene/scene.js";
import type { ColorDepth } from "../terminal/color-depth.js";
import type { GlyphSet } from "../terminal/glyph-sets.js";
import { faultGuides } from "./faults.js";
import { axisMarker, groundGrid } from "./guides.js";
import { type Section, sectionFacing, sectionPlane } from "./section.js";

/** The command line's options, parsed. Whatever is left out takes its default. Angles are in degrees. */
export interface ViewSettings {
  readonly mode?: Mode;
  readonly glyphs?: GlyphSet;
  readonly color?: "auto" | ColorDepth;
  readonly yaw?: number;
  readonly pitch?: number;
  readonly zoom?: number;
  readonly fov?: number;
  readonly ortho?: boolean;
  readonly up?: Axis;
  /** Degrees a second. */
  readonly spin?: number;
  readonly fps?: number;
  readonly aa?: number;
  readonly background?: Color | "transparent";
  readonly cull?: Culling;
  readonly shadows?: boolean;
  readonly threads?: number;
  readonly detail?: "full" | "auto";
  /** `height`, or the name of a vertex property. */
  readonly colorBy?: string;
  readonly edges?: boolean;
  readonly grid?: boolean;
  readonly axes?: boolean;
  readonly printCheck?: boolean;
  /** Cuts across an axis, at a share of the model's extent along it: half by default. */
  readonly section?: { readonly axis: Axis; readonly share?: number };
}

/** All that decides how a scene is drawn. The viewer and exports both draw from one, so they cannot disagree. */
export interface View extends Pick<RenderOptions, "aa" | "background" | "cull" | "threads" | "detail" | "lightTurn"> {
  readonly orbit: Orbit;
  readonly mode: Mode;
  readonly textures: boolean;
  readonly shadows: boolean;
  readonly edges: boolean;
  readonly grid: boolean;
  readonly axes: boolean;
  readonly printCheck: boolean;
  readonly section: Section | undefined;
}

export const DEFAULT_SPIN = 45;

/** Radians a second by which yaw changes. A scene with its own camera holds still unless a spin is asked for. */
export function spinRate({ spin }: ViewSettings, scene: Scene): number {
  return toRadians(spin ?? (scene.cameras.length > 0 ? 0 : DEFAULT_SPIN));
}

export function openingView(settings: ViewSettings, scene: Scene): View {
  const { aa, background, cull, threads, detail, up, zoom, section } = settings;
  const [yaw, pitch, fov] = [settings.yaw, settings.pitch, settings.fov].map((angle) => angle && toRadians(angle));
  const orbit = openingOrbit(scene, { up, yaw, pitch, fov, zoom, orthographic: settings.ortho });
  const { objects } = scene;
  const isCloud = objects.length > 0 && objects.every(({ mesh }) => mesh.primitive === "points");
  return {
    orbit,
    mode: settings.mode ?? scene.mode ?? (isCloud ? "points" : "phong"),
    textures: true,
    shadows: settings.shadows ?? scene.staged,
    edges: settings.edges ?? false,
    grid: settings.grid ?? false,
    axes: settings.axes ?? false,
    printCheck: settings.printCheck ?? false,
    section: section && sectionFacing(orbit, scene.extent.box, section.axis, section.share),
    aa,
    background,
    cull,
    threads,
    detail,
  };
}

/** For a scene that is already posed. `backdrop` is the colour behind the picture, where that is known. */
export function renderOptions(view: View, scene: Scene, viewport: Viewport, backdrop?: Color): RenderOptions {
  const { orbit, grid, axes, section, ...options } = view;
  const behind = view.background === "transparent" ? backdrop : (view.background ?? scene.background ?? backdrop);
  return {
    ...options,
    up: orbit.up,
    pixelAspect: viewport.pixelAspect,
    backdrop,
    section: section && sectionPlane(section),
    guides: [
      ...(grid ? groundGrid(scene.extent, orbit.up, behind) : []),
      ...(view.printCheck ? faultGuides(scene) : []),
      ...(axes ? axisMarker(orbit, viewport) : []),
    ],
  };
}
