// The features that add to a view. Their commands and text are listed in controls.ts.

import { cameras } from "./features/camera/options.js";
import { check } from "./features/check/options.js";
import { colorBy } from "./features/color-by/options.js";
import { compare } from "./features/compare/options.js";
import { drawing } from "./features/drawing/options.js";
import { findings } from "./features/findings/options.js";
import { guides } from "./features/guides/options.js";
import { joints } from "./features/joints/options.js";
import { layers } from "./features/layers/options.js";
import { light } from "./features/light/options.js";
import { measure } from "./features/measure/options.js";
import { parts } from "./features/parts/options.js";
import { pointer } from "./features/pointer/options.js";
import { points } from "./features/points/options.js";
import { section } from "./features/section/options.js";
import { variants } from "./features/variants/options.js";
import { versions } from "./features/versions/options.js";
import { Features } from "./view/feature.js";

const ALL = [
  guides,
  section,
  layers,
  check,
  versions,
  variants,
  colorBy,
  points,
  measure,
  findings,
  parts,
  joints,
  cameras,
  light,
  pointer,
  compare,
  drawing,
] as const;

export const FEATURES = new Features(ALL);

/** The options of a list of features, as one type. */
type OptionsOf<List> = List extends readonly [{ options: infer First }, ...infer Rest]
  ? First & OptionsOf<Rest>
  : unknown;

declare module "./options/table.js" {
  interface OptionTable extends OptionsOf<typeof ALL> {}
}
