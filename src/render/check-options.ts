// Programs call the renderer from plain JavaScript. An option whose meaning is clear is accepted, and any other is named.
import { choiceFrom, isList, numberFrom, numbersFrom, wholeNumberFrom, wrongArgument } from "../arguments/check.js";
import { BRIGHTEST_LIGHT, colorFrom } from "../image/color-from.js";
import { MAX_CLIP_PLANES } from "../kernel/constants.js";
import { builtInEnvironment, ENVIRONMENT_NAMES } from "../scene/environment.js";
import { CULLING, DEVICES, MAX_SAMPLES, type RenderOptions, TONES } from "./options.js";

type Checks = {
  readonly [Name in keyof RenderOptions]?: (
    value: NonNullable<RenderOptions[Name]>,
    name: string,
  ) => RenderOptions[Name];
};

const CHECKS: Checks = {
  time: numberFrom,
  animation: wholeNumberFrom,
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
  guides: (guides) => guides.map((guide) => ({ ...guide, color: colorFrom(guide.color, "a guide's color") })),
  rows: (value, name) => numbersFrom(value, name, 2),
  device: (value, name) => choiceFrom(value, name, DEVICES),
  threads: (value, name) => numberFrom(value, name),
  detail: (value, name) => choiceFrom(value, name, ["full", "auto"] as const),
};

/** The result has all planes in `clipPlanes`, and no `section`. */
export function checkedOptions(options: RenderOptions): RenderOptions {
  // A whole copy keeps its shape, where one built key by key becomes a dictionary that is slow to read.
  const checked: Record<string, unknown> = { ...options };
  for (const name in checked) {
    const value = checked[name];
    if (value === undefined) continue;
    const check = CHECKS[name as keyof RenderOptions];
    if (value === null) checked[name] = undefined;
    else if (check) checked[name] = check(value as never, name);
  }
  const { section, clipPlanes = [] } = checked as RenderOptions;
  if (clipPlanes.length + (section ? 1 : 0) > MAX_CLIP_PLANES)
    throw new RangeError(`a frame can have at most ${MAX_CLIP_PLANES} clip planes`);
  return section ? Object.assign(checked, { section: undefined, clipPlanes: [section, ...clipPlanes] }) : checked;
}
