// The scale by which a scene is coloured by height or by a property. The renderer does the colouring.

import { type Color, fromHex } from "../image/color.js";
import { distinctColor } from "../image/distinct-colors.js";
import { gradient } from "../image/gradient.js";
import type { SignedAxis } from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import type { Geometry } from "../mesh/geometry.js";
import type { PointClass } from "../mesh/mesh-data.js";
import type { Scene } from "./scene.js";
import { labelsOf, type Range, type Spread, spreadOf, spreadOfHeights, valuesOfProperty } from "./value-survey.js";

export interface Legend {
  readonly label: string;
  /** For height, the axis that it is measured along. */
  readonly axis?: SignedAxis;
  /** The ends of the scale. Values beyond them get the colours of the ends. */
  readonly min: number;
  readonly max: number;
  /** The least and the greatest value. */
  readonly whole: Range;
  /** For a property whose values are kinds and not amounts: those that occur. */
  readonly classes?: readonly PointClass[];
  /**
   * The number that the renderer keeps for a value: a class's step along the scale, or an amount moved near to zero so
   * that it fits a float32. The function is the same whatever range is chosen, and NaN stays NaN.
   */
  readonly encode: (value: number) => number;
  /** The colour at a fraction of the way from `min` to `max`. */
  colorAt(fraction: number): Color;
}

/** Lightness rises all the way, so order survives colour blindness; it starts well above a terminal's black. */
const RISING = gradient(0x5a3fb8, 0x2f7fc8, 0x1fb2a6, 0x86d156, 0xfde335);
/** Blue below zero, and red above. */
const DIVERGING = gradient(0x2f5fd0, 0x7fb0ea, 0xe4e4e4, 0xf2a07a, 0xd0302f);
/** For NaN, and for the label -1, which programs give to what they leave out. */
export const NO_VALUE = fromHex(0x8c929c);
/** The last step of a scale. One for classes has a step for each value of a byte. */
const LAST_STEP = 255;

/** What a scene can be coloured by. */
export function colorChoices({ objects }: Scene): string[] {
  return [
    ...new Set(["height", ...objects.flatMap(({ mesh }) => [...(mesh.proxy.attributes.properties?.keys() ?? [])])]),
  ];
}

export function noSuchProperty(property: string, choices: readonly string[]): string {
  return `no property "${property}" to colour by; choose from: ${choices.join(", ")}`;
}

/** By a scene's extent, which is made anew whenever its nodes change. */
const surveys = new Memos<object, Survey>(Infinity);
const chosen = new Memos<Survey, Legend>(16);

interface Survey {
  readonly usual: Legend;
  between(range: Range): Legend;
}

/**
 * For `height` along `up`, or for one of the meshes' properties. With a `range`, even labels are taken as amounts. The
 * first call for a property reads all its values.
 */
export function legendOf(scene: Scene, property: string, up: SignedAxis = scene.up, range?: Range): Legend {
  const survey = surveys.of(scene.extent, [property, property === "height" && up], () => surveyOf(scene, property, up));
  return range ? chosen.of(survey, range, () => survey.between(range)) : survey.usual;
}

function surveyOf(scene: Scene, label: string, axis: SignedAxis): Survey {
  const geometries = [...new Set(scene.objects.map(({ mesh }) => mesh))].filter(({ proxy }) =>
    proxy.attributes.properties?.has(label),
  );
  // A property that a file itself calls "height" wins: in a survey it is the height above ground.
  if (geometries.length === 0 && !scene.extent.values?.has(label)) {
    if (label !== "height") throw new Error(noSuchProperty(label, colorChoices(scene)));
    const { whole, bulk } = spreadOfHeights(scene, axis);
    const between = ([min, max]: Range): Legend => ({ label, axis, min, max, whole, encode: Number, colorAt: RISING });
    return { usual: between(bulk), between };
  }
  const values = valuesOfProperty(scene, label);
  if (label === scene.deviation) return amountSurvey(label, spreadOf(values), true);
  const classes = namedClasses(geometries, label) ?? numberedClasses(labelsOf(values, label));
  const amounts = amountSurvey(label, spreadOf(values));
  return classes ? { usual: classLegend(label, classes), between: amounts.between } : amounts;
}

function amountSurvey(label: string, { whole, bulk }: Spread, isDeviation = false): Survey {
  const [low, high] = bulk;
  const encode = (value: number): number => (value - low) / (high - low || 1);
  const between = ([min, max]: Range): Legend => {
    const zero = min / (min - max);
    const around = (at: number): Color => DIVERGING(0.5 + (at - zero) / (2 * (at < zero ? zero : 1 - zero)));
    return { label, min, max, whole, encode, colorAt: hasBothSigns([min, max]) ? around : RISING };
  };
  const reach = Math.max(-low, high) || 1;
  return { usual: between(isDeviation || hasBothSigns(bulk) ? [-reach, reach] : bulk), between };
}

/** Less than one step beyond zero is taken for rounding. */
const hasBothSigns = ([low, high]: Range): boolean => Math.min(-low, high) > (high - low) / LAST_STEP;

function namedClasses(geometries: readonly Geometry[], label: string): PointClass[] | undefined {
  const lists = geometries.map(({ proxy }) => proxy.attributes.classes?.get(label));
  if (lists.length === 0 || lists.includes(undefined)) return undefined;
  const byValue = new Map((lists.flat() as PointClass[]).map((each) => [each.value, each]));
  return [...byValue.values()].sort((a, b) => a.value - b.value);
}

/** A small label has the same colour in every file, so that a prediction can be held against the truth. */
function numberedClasses(labels: readonly number[] | undefined): PointClass[] | undefined {
  const areSmall = labels?.every((value) => value >= -1 && value <= LAST_STEP);
  const colorOf = (value: number, rank: number): Color =>
    !areSmall ? distinctColor(rank % (LAST_STEP + 1)) : value < 0 ? NO_VALUE : distinctColor(value);
  return labels?.map((value, rank) => ({ value, name: String(value), color: colorOf(value, rank) }));
}

/** Whether each class is its own step along the scale. */
export const areBytes = (classes: readonly PointClass[]): boolean =>
  classes[0].value >= 0 && classes[classes.length - 1].value <= LAST_STEP;

function classLegend(label: string, classes: readonly PointClass[]): Legend {
  const steps = new Map(classes.map(({ value }, rank) => [value, areBytes(classes) ? value : rank % (LAST_STEP + 1)]));
  const colors = new Map(classes.map(({ value, color }) => [steps.get(value), color]));
  return {
    label,
    min: 0,
    max: LAST_STEP,
    whole: [classes[0].value, classes[classes.length - 1].value],
    classes,
    encode: (value) => steps.get(value) ?? Number.NaN,
    colorAt: (fraction) => colors.get(Math.round(LAST_STEP * fraction)) ?? classes[0].color,
  };
}
