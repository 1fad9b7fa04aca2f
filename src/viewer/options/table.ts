// One row for each of the core's view options; features add their own. Flags, completion and commands follow from a row.

import { toRadians } from "../../math/angle.js";
import { SIGNED_AXES } from "../../math/vec3.js";
import { CULLING, DEVICES, MAX_AA, MAX_SAMPLES, MAX_THREADS, MODES, type Mode, TONES } from "../../render/options.js";
import { usualMode } from "../../render/style.js";
import { countPrimitives } from "../../scene/count.js";
import { ENVIRONMENT_NAMES } from "../../scene/environment.js";
import type { Scene } from "../../scene/scene.js";
import { viewpointsOf } from "../../scene/viewpoints.js";
import { COLOR_DEPTHS } from "../../terminal/color-depth.js";
import { GLYPH_CHOICES } from "../../terminal/glyph-sets.js";
import type { Caption } from "../text/caption.js";
import { indexNamed, namesOf } from "./named.js";
import { inModes, MODES_WITH, type Option, offUnlessGiven, onOrOff, option, valued } from "./option.js";
import * as parse from "./parsers.js";

/** Degrees a second. */
export const DEFAULT_SPIN = 45;

const degrees = parse.number(-36_000, 36_000);

function defaultMode(scene: Scene): Mode {
  if (scene.mode) return scene.mode;
  const [usual, { triangles, lines, points }] = [usualMode(scene), countPrimitives(scene)];
  return usual === "phong" && points > 0 && triangles + lines === 0 ? "points" : usual;
}

/** In the order of `--help`. A field of `View` reaches the renderer under its own name. */
export const VIEW_OPTIONS = {
  mode: option({
    flag: valued("How to draw", parse.oneOf(MODES)),
    initial: (given, { scene }): Mode => given ?? defaultMode(scene),
    keptOnTab: true,
    preparing: (mode) => `preparing ${mode}`,
  }),

  // These belong to the terminal, so they are no part of a view.
  glyphs: option({ flag: valued("What makes up the picture", parse.oneOf(GLYPH_CHOICES)) }),
  color: option({ flag: valued("The terminal's colours", parse.oneOf(["auto", ...COLOR_DEPTHS])) }),
  fps: option({ flag: valued("Frames a second at most (60 in the viewer, else 30)", parse.number(0.1, 1000)) }),

  // Together these make the view's `orbit`.
  yaw: option({ flag: valued("Degrees that the camera orbits to its right, from the front (30)", degrees) }),
  pitch: option({ flag: valued("Degrees that the camera looks down from above (20)", degrees) }),
  roll: option({ flag: valued("Degrees that the camera leans to its left (0)", degrees) }),
  target: option({ flag: valued("X,Y,Z of the point that the camera looks at", parse.point) }),
  distance: option({ flag: valued("From the camera to that point, in place of --zoom", parse.length) }),
  zoom: option({
    flag: valued(
      "Magnification; at 1 the bounding sphere just fits. Left out, the model fills the picture",
      parse.number(0.001, 100_000),
    ),
  }),
  fov: option({ flag: valued("Field of view across the narrower side, in degrees (40)", parse.number(1, 179)) }),
  ortho: option({ flag: onOrOff("Orthographic projection") }),
  up: option({ flag: valued("The axis that is up", parse.oneOf(SIGNED_AXES)) }),

  /** Which of the file's cameras the view follows, until the user steers. */
  camera: option({
    flag: valued("Look through one of the file's cameras, by its name or its number from 1", parse.name),
    initial: (given, { scene }): number | undefined =>
      given === undefined ? undefined : indexNamed(viewpointsOf(scene), given, "camera"),
    reloaded: (index, { scene }) => (index !== undefined && index < viewpointsOf(scene).length ? index : undefined),
  }),

  spin: option({
    flag: valued(`Degrees a second; 0 starts still (${DEFAULT_SPIN})`, degrees),
    // A scene with its own camera holds still unless a spin is asked for.
    initial: (given, { scene }): number => given ?? (scene.cameras.length > 0 ? 0 : DEFAULT_SPIN),
  }),
  /** Stops both the spin and the animation. */
  paused: option({ initial: (): boolean => false, keptOnTab: true }),
  /** Seconds into the animation. */
  time: option({
    flag: valued("Seconds into the animation; the viewer opens paused there (0)", parse.number(0, 1e9)),
    initial: (given): number => given ?? 0,
  }),
  animation: option({
    flag: {
      ...valued("Which animation to play, by its name or its number from 1 (the first)", parse.name),
      complete: (_, clips) => namesOf(clips),
    },
    initial: (given, { clips }): number => (given === undefined ? 0 : indexNamed(clips, given, "animation")),
    reloaded: (index, { clips }) => (index < clips.length ? index : 0),
  }),
  /** Seconds of the animation to each of the clock's. */
  speed: option({ initial: (): number => 1, keptOnTab: true, isNotDrawn: true }),
  sequence: option({
    flag: onOrOff("Play all the models as the frames of one animation", "Keep numbered models apart"),
  }),
  step: option({
    flag: valued("Start a talk or the tour at this step, by its number from 1", parse.wholeNumber(1, 100_000)),
  }),
  // A script sets these two.
  caption: option({ initial: (): Caption | undefined => undefined, isNotDrawn: true }),
  paneModes: option({ initial: (): readonly Mode[] | undefined => undefined }),
  lightTurn: option({
    flag: inModes(MODES_WITH.light, valued("RIGHT,UP: degrees by which the light is moved (0,0)", parse.twoAngles)),
    initial: (given): readonly [yaw: number, pitch: number] => [toRadians(given?.[0] ?? 0), toRadians(given?.[1] ?? 0)],
  }),

  aa: option({
    flag: inModes(
      MODES_WITH.shading,
      valued("N by N samples a pixel; 1 is off (2; 3 in pbr)", parse.wholeNumber(1, MAX_AA)),
    ),
    initial: (given) => given,
  }),
  background: option({ flag: valued("'#rrggbb' or transparent", parse.background), initial: (given) => given }),
  cull: option({ flag: valued("Which back faces to skip", parse.oneOf(CULLING)), initial: (given) => given }),
  textures: option({
    flag: inModes(MODES_WITH.colors, onOrOff("Draw textures, as is usual", "Draw no textures")),
    initial: (given): boolean => given ?? true,
    keptOnTab: true,
  }),
  shadows: option({
    flag: inModes(
      MODES_WITH.light,
      onOrOff("Cast shadows, as scene files do unless given --no-shadows", "Cast no shadows"),
    ),
    initial: (given, { scene }): boolean => given ?? scene.staged,
    keptOnTab: true,
    preparing: () => "preparing rays",
  }),
  ao: option({
    flag: inModes(
      MODES_WITH.light.filter((mode) => mode !== "pathtrace"),
      onOrOff("Ambient occlusion, as a lone model has unless given --no-ao", "No ambient occlusion"),
    ),
    initial: (given, { scene }): boolean => given ?? !scene.staged,
    keptOnTab: true,
  }),
  outline: option({
    flag: inModes(MODES_WITH.surfaces, onOrOff("Draw silhouettes and creases")),
    initial: offUnlessGiven,
    keptOnTab: true,
  }),

  environment: option({
    flag: inModes(
      MODES_WITH.environment,
      valued(`For pbr and pathtrace: ${ENVIRONMENT_NAMES.join(", ")}, '#rrggbb' or a panorama`, parse.environment),
    ),
    initial: (given) => given,
    preparing: () => "preparing the light",
  }),
  tone: option({
    flag: inModes(MODES_WITH.environment, valued("How pbr and pathtrace show bright light", parse.oneOf(TONES))),
    initial: (given) => given,
  }),
  exposure: option({
    flag: inModes(MODES_WITH.environment, valued("Stops brighter, for pbr and pathtrace (0)", parse.number(-30, 30))),
    initial: (given) => given,
  }),
  samples: option({
    flag: inModes(["pathtrace"], valued("Paths a pixel, for pathtrace", parse.wholeNumber(1, MAX_SAMPLES))),
    initial: (given) => given,
  }),
  denoise: option({
    flag: inModes(["pathtrace"], onOrOff("Filter grain and fireflies, as is usual", "The plain, unbiased picture")),
    initial: (given): boolean => given ?? true,
    keptOnTab: true,
  }),

  edges: option({
    flag: inModes(MODES_WITH.shading, onOrOff("Draw edges over the shading")),
    initial: offUnlessGiven,
    keptOnTab: true,
    preparing: () => "finding edges",
  }),

  detail: option({
    flag: {
      ...valued("Whether a huge mesh may be simplified, within half a pixel", parse.oneOf(["full", "auto"])),
      isForOwner: true,
    },
    initial: (given) => given,
  }),
  device: option({
    flag: {
      ...valued("What draws rays, paths and splats; auto takes a GPU for heavy frames", parse.oneOf(DEVICES)),
      isForOwner: true,
    },
    initial: (given) => given,
  }),
  threads: option({
    flag: {
      ...valued(
        `Threads to draw with, of which ${MAX_THREADS} at most are used; by default chosen for each frame`,
        parse.wholeNumber(1, 4096),
      ),
      isForOwner: true,
    },
    initial: (given) => given,
  }),
};

type CoreRows = typeof VIEW_OPTIONS;
/** Every row. `features.ts` declares the features' rows into this, so that they are typed without the core knowing of them. */
export interface OptionTable extends CoreRows {}

type TypesOf<Row> = Row extends Option<infer Given, infer Value> ? { given: Given; value: Value } : never;
type Column<Which extends "given" | "value"> = {
  readonly [Name in keyof OptionTable as [TypesOf<OptionTable[Name]>[Which]] extends [never] ? never : Name]: TypesOf<
    OptionTable[Name]
  >[Which];
};

/** The command line's view options, parsed. Whatever is left out takes its default. Angles are in degrees. */
export type ViewSettings = Partial<Column<"given">>;
export type OptionValues = Column<"value">;
