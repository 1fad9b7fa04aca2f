// Programs call the renderer from plain JavaScript. An option whose meaning is clear is accepted, and any other is named.
import {
  checkSettings,
  choiceFrom,
  isList,
  numberFrom,
  numbersFrom,
  wholeNumberFrom,
  wrongArgument,
} from "../arguments/check.js";
import { BRIGHTEST_LIGHT, colorFrom } from "../image/color-from.js";
import { MAX_CLIP_PLANES } from "../kernel/constants.js";
import { builtInEnvironment, ENVIRONMENT_NAMES } from "../scene/environment.js";
import type { PartLook } from "../scene/parts.js";
import { CULLING, DEVICES, MAX_POINT_SIZE, MAX_SAMPLES, type RenderOptions, TONES } from "./options.js";

type Check<Value> = (value: NonNullable<Value>, name: string) => Value;

/** A row for every option. Those with null are taken as they are, or checked where they are used. */
const CHECKS: { readonly [Name in keyof Required<RenderOptions>]: Check<RenderOptions[Name]> | null } = {
  mode: null,
  aa: null,
  colorBy: null,
  shadows: null,
  textures: null,
  up: null,
  ao: null,
  denoise: null,
  outline: null,
  edges: null,
  printCheck: null,
  film: null,
  cloudFilm: null,
  parts: checkLooks,
  colorRange(value, name) {
    const [low, high] = numbersFrom(value, name, 2);
    if (low >= high) throw wrongArgument(name, "a low end and a higher one", value);
    return [low, high];
  },
  pointSize: (value, name) => numberFrom(value, name, 1, MAX_POINT_SIZE),
  time: numberFrom,
  animation: wholeNumberFrom,
  variant: wholeNumberFrom,
  pixelAspect: (value, name) => numberFrom(value, name, 1e-3, 1e3),
  background: (value, name) => (value === "transparent" ? value : colorFrom(value, name)),
  backdrop: colorFrom,
  cull: (value, name) => choiceFrom(value, name, CULLING),
  lightTurn: (value, name) => numbersFrom(value, name, 2),
  section: (value, name) => numbersFrom(value, name, 4),
  clipPlanes(planes, name) {
    if (!Array.isArray(planes)) throw wrongArgument(name, "an array of planes", planes);
    return planes.map((plane, index) => numbersFrom(plane, `${name}[${index}]`, 4));
  },
  environment(value, name) {
    if (typeof value === "string") return builtInEnvironment(value) ?? choiceFrom(value, name, ENVIRONMENT_NAMES);
    return isList(value) || !value.rgb ? colorFrom(value, name, BRIGHTEST_LIGHT) : value;
  },
  tone: (value, name) => choiceFrom(value, name, TONES),
  exposure: (value, name) => numberFrom(value, name, -30, 30),
  samples: (value, name) => wholeNumberFrom(value, name, 0, MAX_SAMPLES),
  bounces: wholeNumberFrom,
  guides: (guides) =>
    guides.map((guide) => {
      checkSettings(guide, "a guide", ["points", "color", "onTop"]);
      return { ...guide, color: colorFrom(guide.color, "a guide's color") };
    }),
  rows: (value, name) => numbersFrom(value, name, 2),
  device: (value, name) => choiceFrom(value, name, DEVICES),
  threads: (value, name) => numberFrom(value, name),
  detail: (value, name) => choiceFrom(value, name, ["full", "auto"] as const),
};

const NAMES = Object.keys(CHECKS) as (keyof RenderOptions)[];
const NO_OPTIONS = { ...Object.fromEntries(NAMES.map((name) => [name, undefined])) };

/** A scene may have a hundred thousand parts, whose looks are the same in frame after frame. */
const checkedLooks = new WeakSet<object>();

function checkLooks(looks: ReadonlyMap<number, PartLook>): ReadonlyMap<number, PartLook> {
  if (checkedLooks.has(looks)) return looks;
  if (!(looks instanceof Map)) throw wrongArgument("parts", "a Map from the index of a part to its look", looks);
  for (const look of looks.values()) checkSettings(look, "a part's look", ["hidden", "tint", "motion", "offset"]);
  checkedLooks.add(looks);
  return looks;
}

/** The options among the fields of a larger object. Every result has the same keys, and so the same hidden class. */
export function optionsAmong(fields: { readonly [Name in keyof RenderOptions]: unknown }): RenderOptions {
  const options: Record<string, unknown> = { ...NO_OPTIONS };
  for (const name of NAMES) options[name] = fields[name];
  return options;
}

/** The result has all planes in `clipPlanes`, and no `section`. */
export function checkedOptions(options: RenderOptions): RenderOptions {
  // This runs for every frame, so `checkSettings` goes through the keys only where something may be wrong.
  if (options?.constructor !== Object) checkSettings(options, "the renderer", NAMES);
  // A whole copy keeps its shape, where one built key by key becomes a dictionary that is slow to read.
  const checked: Record<string, unknown> = { ...options };
  for (const name in checked) {
    const value = checked[name];
    if (value === undefined) continue;
    if (!Object.hasOwn(CHECKS, name)) checkSettings(options, "the renderer", NAMES);
    const check = CHECKS[name as keyof RenderOptions];
    if (value === null) checked[name] = undefined;
    else if (check) checked[name] = check(value as never, name);
  }
  const { section, clipPlanes = [] } = checked as RenderOptions;
  if (clipPlanes.length + (section ? 1 : 0) > MAX_CLIP_PLANES)
    throw new RangeError(`a frame can have at most ${MAX_CLIP_PLANES} clip planes`);
  return section ? Object.assign(checked, { section: undefined, clipPlanes: [section, ...clipPlanes] }) : checked;
}
