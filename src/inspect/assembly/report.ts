// An assembly's measures as JSON and in words.
import { groupBy } from "../../list/group-by.js";
import { EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { digitsFor, rounded, toDigits } from "../../scene/digits.js";
import { acrossFlats, featureKindOf, widthInWords } from "../holes/words.js";
import { inertiaOf } from "../volume/distribution.js";
import { limitedRows, measured, placeText, type Row } from "../wording.js";
import type { Clash, Clearance } from "./clearance.js";
import type { AssemblyMeasures, PartMeasures } from "./measure.js";

export type PartFeature = PartMeasures["features"][number];

/** Of a part's size, in JSON. Further digits are only rounding. */
const DIGITS = 7;
/** How many of a kind the text lists. */
const MOST_LISTED = 12;
const OPEN_CLASH = "a part is not watertight";

export const spanOf = (parts: readonly PartMeasures[]): number => vec3.length(sizeOf(parts.reduce(union, EMPTY_BOX)));

function massOf({ distribution, volume, accuracy }: PartMeasures, density: number | undefined) {
  if (!distribution || volume === undefined) return {};
  const [tensor, digits] = [inertiaOf(distribution, density ?? 1), accuracy ? digitsFor(accuracy) + 1 : DIGITS];
  const largest = Math.max(...tensor.flat());
  const inertia = tensor.map((row) => row.map((value) => tidy(value, largest, digits)));
  return { inertia, mass: density === undefined ? undefined : toDigits(density * volume, digits) };
}

/** As `rounded`, with no negative zero, and to whole digits of a large number too. */
const tidy = (value: number, scale: number, digits: number): number =>
  (scale < 10 ** digits
    ? rounded(value, scale, digits)
    : Math.abs(value) < scale / 10 ** digits
      ? 0
      : toDigits(value, digits)) + 0;

const place = (point: Vec3, scale: number): number[] => point.map((value) => rounded(value, scale, DIGITS) + 0);

/** What `measure --json` prints. */
export function measureSummary(measures: AssemblyMeasures, unit: string | undefined, density?: number) {
  const { parts } = measures;
  const size = (length: number): number => toDigits(length, 5);
  const sizes = ({ diameter, depth }: { diameter: number; depth: number }) => ({
    diameter: size(diameter),
    depth: size(depth),
  });
  const listed = <More>(kind: string, more: (feature: PartFeature) => More) =>
    parts.flatMap((part) =>
      part.features
        .filter((feature) => featureKindOf(feature) === kind)
        .map((feature) => ({
          part: part.name,
          ...sizes(feature),
          wideDiameter: feature.wideDiameter && size(feature.wideDiameter),
          center: place(feature.center, spanOf([part])),
          axis: place(feature.axis, 1),
          ...more(feature),
        })),
    );
  return {
    unit,
    parts: parts.map((part) => {
      const { name, min, max, area, volume, whyNoVolume, distribution, accuracy } = part;
      const centroid = distribution && place(distribution.centroid, spanOf([part]));
      return {
        name,
        min,
        max,
        size: part.size,
        area,
        volume,
        whyNoVolume,
        centroid,
        ...massOf(part, density),
        accuracy,
      };
    }),
    holes: listed("hole", ({ through, sides, isCounterbore, counterbores, countersinks }) => ({
      through,
      sides,
      isCounterbore,
      counterbores: counterbores.map(sizes),
      countersinks: countersinks.map((each) => ({ ...sizes(each), angle: toDigits(each.angle, 4) })),
    })),
    bosses: listed("boss", ({ sides }) => ({ sides })),
    hexagons: listed("hexagon", (each) => ({ acrossFlats: size(acrossFlats(each)), isHole: each.isHole })),
    ...clearanceSummary(measures, spanOf(parts)),
  };
}

/** `span` is the diagonal of the model's box. */
export function clearanceSummary({ clashes, closest, whyIncomplete }: Clearance, span: number) {
  return {
    clashes: clashes.map(({ parts, volume, center }) => ({
      parts,
      volume: volume && toDigits(volume, 6),
      whyNoVolume: volume === undefined ? OPEN_CLASH : undefined,
      center: place(center, span),
    })),
    minGap: closest && toDigits(closest.distance, 6),
    closest: closest && { parts: closest.parts, points: closest.ends.map((end) => place(end, span)) },
    whyIncomplete,
  };
}

/** As a drawing calls it out: "Ø5.2 through". */
export function calloutOf(feature: PartFeature): string {
  const { isHole, through, wideDiameter, depth, counterbores, countersinks } = feature;
  const size = (length: number): number => toDigits(length, 4);
  const along = isHole && through ? " through" : `, ${size(depth)} ${isHole ? "deep" : "high"}`;
  return [
    widthInWords(feature) + (wideDiameter ? ` to Ø${size(wideDiameter)}` : "") + along,
    ...counterbores.map((each) => `counterbore Ø${size(each.diameter)}, ${size(each.depth)} deep`),
    ...countersinks.map((each) => `countersink Ø${size(each.diameter)} x ${toDigits(each.angle, 3)}°`),
  ].join(", ");
}

/** Those that a part has, less the counterbores, which their holes speak for. Like ones are together. */
export function featureGroupsOf({ features }: PartMeasures): PartFeature[][] {
  const order = ["hole", "boss", "hexagon"];
  const listed = features
    .filter((feature) => !feature.isCounterbore)
    .sort((a, b) => order.indexOf(featureKindOf(a)) - order.indexOf(featureKindOf(b)) || a.diameter - b.diameter);
  return [...groupBy(listed, (feature) => featureKindOf(feature) + calloutOf(feature)).values()];
}

export const clashText = ({ parts: [one, other], volume }: Clash, unit: string | undefined): string =>
  volume === undefined
    ? `${one} and ${other} cross; no volume, since ${OPEN_CLASH}`
    : `${one} and ${other} overlap by ${measured(toDigits(volume, 5), unit, "³")}`;

export const gapText = ({ distance, parts }: NonNullable<Clearance["closest"]>, unit: string | undefined): string =>
  `${measured(distance, unit)} between ${parts.join(" and ")}`;

export function placementText({ center, axis }: PartFeature, part: PartMeasures): string {
  const named = vec3.SIGNED_AXES.find((name) => vec3.distance(vec3.AXES[name], axis) < 1e-4);
  return `at ${placeText(center, spanOf([part]))} along ${named ?? `(${placeText(axis, 10)})`}`;
}

export function partRows(part: PartMeasures, unit: string | undefined, density?: number): Row[] {
  const { size, area, volume, whyNoVolume, distribution, accuracy } = part;
  const [span, digits] = [spanOf([part]), accuracy ? digitsFor(accuracy) : 6];
  const { inertia, mass } = massOf(part, density);
  const entries = (...places: number[][]): string =>
    places
      .map(
        ([row, at]) =>
          `${"xyz"[row]}${"xyz"[at]} ${tidy(inertia?.[row][at] ?? 0, Math.max(...(inertia?.flat() ?? [])), digits)}`,
      )
      .join(", ");
  const rows: [string, string | false | undefined][] = [
    ["size", `${size.map((side) => rounded(side, span, 6)).join(" x ")}${unit ? ` ${unit}` : ""}`],
    ["area", measured(toDigits(area, digits), unit, "²")],
    [
      "volume",
      volume === undefined
        ? `unknown, as are its centre and inertia: ${whyNoVolume}`
        : measured(toDigits(volume, digits), unit, "³"),
    ],
    ["mass", mass !== undefined && String(toDigits(mass, digits))],
    ["centre of mass", distribution && placeText(distribution.centroid, span)],
    [
      "inertia",
      inertia &&
        `${entries([0, 0], [1, 1], [2, 2], [0, 1], [1, 2], [2, 0])}${mass === undefined ? " at a density of 1" : ""}`,
    ],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

/** What `measure` prints. */
export function measureRows(measures: AssemblyMeasures, unit: string | undefined, density?: number): Row[] {
  const { parts, closest, whyIncomplete } = measures;
  const rows = parts.flatMap((part): Row[] => [
    ...(parts.length > 1 ? [["part", part.name] satisfies Row] : []),
    ...partRows(part, unit, density),
    ...featureGroupsOf(part).flatMap((group): Row[] => [
      [featureKindOf(group[0]), `${group.length > 1 ? `${group.length} x ` : ""}${calloutOf(group[0])}`],
      ...limitedRows(group, MOST_LISTED, (feature) => ["", `  ${placementText(feature, part)}`]),
    ]),
    ...(parts.length > 1 ? [["", ""] satisfies Row] : []),
  ]);
  return closest || whyIncomplete ? [...rows, ...clearanceRows(measures, spanOf(parts), unit)] : rows;
}

/** `isFault` says that the parts are closer than they may be. */
export function clearanceRows(clearance: Clearance, span: number, unit: string | undefined, isFault = false): Row[] {
  const { clashes, closest, whyIncomplete } = clearance;
  const [tone, at] = [isFault ? "fault" : "advice", (point: Vec3) => `, at ${placeText(point, span)}`] as const;
  const rows = limitedRows(clashes, MOST_LISTED, (clash) => ["clash", clashText(clash, unit) + at(clash.center), tone]);
  if (whyIncomplete) rows.push(["clashes", `not all are known: ${whyIncomplete}`, tone]);
  else if (clashes.length === 0) rows.push(["clashes", "0"]);
  if (!closest || clashes.length > 0) return rows;
  return [...rows, ["smallest gap", gapText(closest, unit) + at(closest.ends[0]), isFault ? tone : undefined]];
}
