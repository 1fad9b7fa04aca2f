// One row for each view option. The command line, completion, keys, help and status line all follow from it.

import type { Probe } from "../../inspect/measure/probe.js";
import { toRadians } from "../../math/angle.js";
import type { Vec2 } from "../../math/vec2.js";
import { SIGNED_AXES } from "../../math/vec3.js";
import { CULLING, DEVICES, MAX_AA, MAX_SAMPLES, MAX_THREADS, MODES, type Mode, TONES } from "../../render/options.js";
import { usualMode } from "../../render/style.js";
import { colorChoices, noSuchProperty } from "../../scene/color-by.js";
import { countPrimitives } from "../../scene/count.js";
import { ENVIRONMENT_NAMES } from "../../scene/environment.js";
import type { Scene } from "../../scene/scene.js";
import { COLOR_DEPTHS } from "../../terminal/color-depth.js";
import { GLYPH_SETS } from "../../terminal/glyph-sets.js";
import { ifStillThere, listOf, type PartChoices, type PartNames } from "../parts/choices.js";
import { clipsOf } from "../timeline/clips.js";
import { viewpointsOf } from "../view/cameras.js";
import { layerAt, openingLayer, stepLayer } from "../view/layer.js";
import { flipSection, moveSection, nextSection, type Section, sectionAt } from "../view/section.js";
import { flipVersion, versionAt } from "../view/version.js";
import { indexNamed } from "./named.js";
import { neighbor, type Option, offUnlessGiven, onOrOff, option, toggle, valued } from "./option.js";
import * as parse from "./parsers.js";

/** A line or two under the picture. */
export interface Caption {
  readonly title: string;
  readonly text: string;
}

/** Degrees a second. */
export const DEFAULT_SPIN = 45;

const degrees = parse.number(-36_000, 36_000);
const ifNoSection = (section: Section | undefined): string | undefined =>
  section ? undefined : "no section: c makes one";

const MODE_MEANINGS: Readonly<Record<Mode, string>> = {
  phong: "lit at every pixel",
  gouraud: "lit at the vertices, and blended",
  flat: "lit once for each triangle",
  wireframe: "every edge",
  "hidden-line": "the edges that are in sight",
  points: "the vertices",
  unlit: "colours without light",
  normals: "which way each surface faces",
  depth: "nearer is brighter",
  raytrace: "rays, for glass and mirrors",
  pbr: "real materials, lit from all around",
  pathtrace: "light that bounces",
  splats: "Gaussian splats",
};

const separatingParts = (): string => "separating parts";

function defaultMode(scene: Scene): Mode {
  if (scene.mode) return scene.mode;
  const [usual, { triangles, lines, points }] = [usualMode(scene), countPrimitives(scene)];
  return usual === "phong" && points > 0 && triangles + lines === 0 ? "points" : usual;
}

/** In the order of `--help` and of the help panel. A field of `View` reaches the renderer under its own name. */
export const VIEW_OPTIONS = {
  mode: option({
    flag: valued("How to draw", parse.oneOf(MODES)),
    initial: (given, { scene }): Mode => given ?? defaultMode(scene),
    keptOnTab: true,
    keys: [
      {
        group: "Look",
        help: "next, previous mode",
        changes: { m: (mode) => neighbor(MODES, mode), "S-m": (mode) => neighbor(MODES, mode, -1) },
        says: (mode) => `${mode}: ${MODE_MEANINGS[mode]}`,
      },
    ],
    status: (mode) => mode,
    preparing: (mode) => `preparing ${mode}`,
  }),

  // These belong to the terminal, so they are no part of a view.
  glyphs: option({ flag: valued("What makes up the picture", parse.oneOf(GLYPH_SETS)) }),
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
    reloaded: (index, scene) => (index !== undefined && index < viewpointsOf(scene).length ? index : undefined),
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
    flag: valued("Which animation to play, by its name or its number from 1 (the first)", parse.name),
    initial: (given, { scene }): number => (given === undefined ? 0 : indexNamed(clipsOf(scene), given, "animation")),
    reloaded: (index, scene) => (index < clipsOf(scene).length ? index : 0),
  }),
  /** Seconds of the animation to each of the clock's. */
  speed: option({ initial: (): number => 1, keptOnTab: true }),
  sequence: option({
    flag: onOrOff("Play all the models as the frames of one animation", "Keep numbered models apart"),
  }),
  // A script sets these two.
  caption: option({ initial: (): Caption | undefined => undefined }),
  sideBySide: option({ initial: (): readonly Mode[] | undefined => undefined }),
  lightTurn: option({
    flag: valued("RIGHT,UP: degrees by which the light is moved (0,0)", parse.twoAngles),
    initial: (given): readonly [yaw: number, pitch: number] => [toRadians(given?.[0] ?? 0), toRadians(given?.[1] ?? 0)],
  }),

  aa: option({
    flag: valued("N by N samples a pixel; 1 is off (2; 3 in pbr)", parse.wholeNumber(1, MAX_AA)),
    initial: (given) => given,
  }),
  background: option({ flag: valued("'#rrggbb' or transparent", parse.background), initial: (given) => given }),
  cull: option({ flag: valued("Which back faces to skip", parse.oneOf(CULLING)), initial: (given) => given }),
  textures: option({
    flag: onOrOff("Draw textures, as is usual", "Draw no textures"),
    initial: (given): boolean => given ?? true,
    keptOnTab: true,
    keys: [toggle("Look", "t", "textures")],
  }),
  shadows: option({
    flag: onOrOff("Cast shadows, as scene files do unless given --no-shadows", "Cast no shadows"),
    initial: (given, { scene }): boolean => given ?? scene.staged,
    keptOnTab: true,
    keys: [{ ...toggle("Look", "x", "shadows"), sharesLine: true }],
    preparing: () => "preparing rays",
  }),
  ao: option({
    flag: onOrOff("Ambient occlusion, as a lone model has unless given --no-ao", "No ambient occlusion"),
    initial: (given, { scene }): boolean => given ?? !scene.staged,
    keptOnTab: true,
    keys: [toggle("Inspect", "b", "occlusion")],
  }),
  outline: option({
    flag: onOrOff("Draw silhouettes and creases"),
    initial: offUnlessGiven,
    keptOnTab: true,
    keys: [{ ...toggle("Inspect", "S-o", "outline"), sharesLine: true }],
  }),

  environment: option({
    flag: valued(`For pbr and pathtrace: ${ENVIRONMENT_NAMES.join(", ")}, '#rrggbb' or a .hdr file`, parse.environment),
    initial: (given) => given,
    preparing: () => "preparing the light",
  }),
  tone: option({
    flag: valued("How pbr and pathtrace show bright light", parse.oneOf(TONES)),
    initial: (given) => given,
  }),
  exposure: option({
    flag: valued("Stops brighter, for pbr and pathtrace (0)", parse.number(-30, 30)),
    initial: (given) => given,
  }),
  samples: option({
    flag: valued("Paths a pixel, for pathtrace", parse.wholeNumber(1, MAX_SAMPLES)),
    initial: (given) => given,
  }),

  grid: option({
    flag: onOrOff("Draw a ground grid"),
    initial: offUnlessGiven,
    keptOnTab: true,
    keys: [toggle("Inspect", "S-g", "grid")],
  }),
  axes: option({
    flag: onOrOff("Draw an axis marker"),
    initial: offUnlessGiven,
    keptOnTab: true,
    keys: [{ ...toggle("Inspect", "S-a", "axes"), sharesLine: true }],
  }),
  edges: option({
    flag: onOrOff("Draw edges over the shading"),
    initial: offUnlessGiven,
    keptOnTab: true,
    keys: [{ ...toggle("Inspect", "S-e", "edges"), sharesLine: true }],
    preparing: () => "finding edges",
  }),
  section: option({
    flag: valued("Cut across an axis: z, z=12.5, or z:0.25 for a quarter of the way", parse.section),
    initial: (given, { extent, orbit }): Section | undefined => given && sectionAt(orbit, extent.box, given),
    keys: [
      { group: "Inspect", help: "section", changes: { c: nextSection } },
      { group: "Inspect", help: "other side", sharesLine: true, changes: { "S-c": flipSection }, says: ifNoSection },
      {
        group: "Inspect",
        help: "move the section",
        changes: { "[": moveSection(-1), "]": moveSection(1) },
        glides: true,
        says: ifNoSection,
      },
    ],
    preparing: () => "finding closed bodies",
  }),
  flipSection: option({ flag: onOrOff("Take away the far side of the section instead") }),
  layer: option({
    flag: valued("Show G-code up to this layer, counted from 1", parse.wholeNumber(1, 1_000_000)),
    initial: openingLayer,
    reloaded: (layer, scene) => layer && layerAt(scene, layer.number),
    keys: [
      { group: "Inspect", help: "layer", changes: { "<": stepLayer(-1), ">": stepLayer(1) } },
      { group: "Inspect", help: "by ten", sharesLine: true, changes: { "{": stepLayer(-10), "}": stepLayer(10) } },
    ],
  }),
  printCheck: option({
    flag: onOrOff("Show what rastty check finds"),
    initial: offUnlessGiven,
    keptOnTab: true,
    keys: [{ ...toggle("Inspect", "S-p", "print check"), says: undefined }],
  }),
  minWall: option({
    flag: valued("For the check: the thinnest wall allowed, in the file's units", parse.length),
    initial: (given) => given,
  }),
  bed: option({
    flag: valued("For the check: the printer's width, depth and height, as XxYxZ", parse.boxSize),
    initial: (given) => given,
  }),
  version: option({
    initial: (_, { scene }) => versionAt(scene, 0),
    reloaded: (version, scene) => versionAt(scene, version?.index ?? 0),
    keys: [
      {
        group: "Inspect",
        help: "diff: old or new, both",
        changes: {
          z: (version, { scene }) => flipVersion(version, scene),
          "S-z": (_, { scene }) => versionAt(scene, 0),
        },
        says: (version) => (version ? undefined : "no versions: rastty diff OLD NEW shows two"),
      },
    ],
  }),
  colorBy: option({
    flag: valued("Colour by height, or by a property of a PLY file", parse.name),
    initial(given, { scene }): string | undefined {
      if (given === undefined || colorChoices(scene).includes(given)) return given;
      throw new Error(noSuchProperty(given, colorChoices(scene)));
    },
    reloaded: (property, scene) => colorChoices(scene).find((choice) => choice === property),
    keys: [
      {
        group: "Inspect",
        help: "colour by a value",
        changes: { v: (property, { scene }) => neighbor([undefined, ...colorChoices(scene)], property) },
      },
    ],
    preparing: () => "colouring",
  }),
  /** While measuring: the none, one or two clicks so far. */
  measured: option({ initial: (): readonly Probe[] | undefined => undefined, reloaded: (probes) => probes && [] }),
  /** Where Enter clicks while measuring, in fractions of the picture's width and height. */
  cursor: option({ initial: (): Vec2 => [0.5, 0.5] }),

  hide: option<PartNames, PartChoices["hide"]>({
    flag: { ...valued("Hide the parts with this name, glob or number; may be repeated", parse.name), repeats: true },
    initial: listOf,
  }),
  only: option<PartNames, PartChoices["only"]>({
    flag: {
      ...valued("Show only the parts with this name, glob or number; may be repeated", parse.name),
      repeats: true,
    },
    initial: listOf,
  }),
  switched: option({ initial: (): PartChoices["switched"] => undefined }),
  isolated: option({ initial: (): PartChoices["isolated"] => undefined, reloaded: ifStillThere }),
  selected: option({
    initial: (): PartChoices["selected"] => undefined,
    reloaded: ifStillThere,
    preparing: separatingParts,
  }),
  explode: option({
    flag: valued("Move parts apart; 1 doubles their distances from the middle (0)", parse.number(0, 100)),
    initial: (given): number => given ?? 0,
    preparing: separatingParts,
    status: (amount) => (amount > 0 ? "exploded" : undefined),
  }),
  partColors: option({
    flag: onOrOff("Give each part a colour of its own"),
    initial: offUnlessGiven,
    keptOnTab: true,
    keys: [toggle("Parts", "S-d", "part colours")],
    preparing: separatingParts,
  }),

  detail: option({
    flag: valued("Whether a huge mesh may be simplified, within half a pixel", parse.oneOf(["full", "auto"])),
    initial: (given) => given,
  }),
  device: option({
    flag: valued("What draws rays, paths and splats; auto takes a GPU for heavy frames", parse.oneOf(DEVICES)),
    initial: (given) => given,
  }),
  threads: option({
    flag: valued(
      `Threads to draw with, of which ${MAX_THREADS} at most are used; by default chosen for each frame`,
      parse.wholeNumber(1, 4096),
    ),
    initial: (given) => given,
  }),
};

type Table = typeof VIEW_OPTIONS;
type TypesOf<Row> = Row extends Option<infer Given, infer Value> ? { given: Given; value: Value } : never;
type Column<Which extends "given" | "value"> = {
  readonly [Name in keyof Table as [TypesOf<Table[Name]>[Which]] extends [never] ? never : Name]: TypesOf<
    Table[Name]
  >[Which];
};

/** The command line's view options, parsed. Whatever is left out takes its default. Angles are in degrees. */
export type ViewSettings = Partial<Column<"given">>;
export type OptionValues = Column<"value">;

type AnyOption = Option<unknown, unknown>;
const rows = Object.entries(VIEW_OPTIONS) as [string, AnyOption][];

/** The rows that are settings, and those that are fields of `View`, for code that treats all alike. */
export const SETTING_ROWS = rows.filter(([, { flag }]) => flag) as [keyof ViewSettings, AnyOption][];
export const FIELD_ROWS = rows.filter(([, { initial }]) => initial) as [keyof OptionValues, AnyOption][];
