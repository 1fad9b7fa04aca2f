// A measurement in words.
import { type Dimension, dimensionOf } from "../../../inspect/measure/dimension.js";
import type { Finding } from "../../../inspect/measure/finding.js";
import { lengthBetween } from "../../../inspect/measure/finding.js";
import { MOST_OF_A_CIRCLE, type Round } from "../../../inspect/measure/round.js";

import { toDegrees } from "../../../math/angle.js";
import * as vec3 from "../../../math/vec3.js";
import { AXIS_NAMES } from "../../../math/vec3.js";
import { rounded } from "../../../scene/digits.js";
import { AXIS_COLORS } from "../../text/legend.js";
import { keyName, type Line, muted, plain, type Span, strong } from "../../text/spans.js";
import type { Shot } from "../../view/feature.js";
import { endsOf, findingsIn, MEASURE_COLOR } from "./measurement.js";

/** With fewer sides, a pin that fits a hole is noticeably thinner than the hole's diameter. */
const SMOOTH_SIDES = 20;
const DIGITS = 4;

const size = (length: number): number => rounded(length, length, DIGITS);
const value = (text: string): Span => ({ ...strong(text), foreground: MEASURE_COLOR });

/** `unit` follows each length. */
export function measurementLines(shot: Shot, unit: string): Line[] {
  if (!shot.view.measured) return [];
  const findings = findingsIn(shot);
  if (!findings) return [[muted("measuring…")]];
  const dimension = dimensionOf(findings);
  if (dimension.ends.length === 2) return dimensionLines(dimension, unit);
  const found = findings.find((finding) => endsOf([finding]).length > 0);
  if (!found) {
    const prompt = findings.length > 0 ? "nothing there: click, or " : "click, or ";
    return [[muted("measure "), plain(prompt), keyName("arrows"), plain(" and "), keyName("Enter")]];
  }
  return [
    ...findingLines(found, unit),
    [muted("measure "), plain("click or "), keyName("Enter"), plain(" at a second point")],
  ];
}

function dimensionLines({ ends, between, angle }: Dimension, unit: string): Line[] {
  const [from, to] = ends.map(({ position }) => position);
  const length = vec3.distance(from, to);
  const offsets = vec3.subtract(to, from).map((offset) => rounded(Math.abs(offset), length, 5));
  const distance = [muted("measure "), value(`${rounded(length, length, 5)}${unit}`)];
  const lines = [between ? [...distance, plain(`  ${between}`)] : distance, byAxis(offsets, "Δ")];
  if (angle === undefined) return lines;
  const [degrees, rest] = [angle, Math.PI - angle].map((each) => rounded(toDegrees(each), 100, 5));
  return [[muted("angle "), value(`${degrees}°`), ...(rest === degrees ? [] : [plain(`  or ${rest}°`)])], ...lines];
}

const byAxis = (values: readonly number[], prefix: string): Line =>
  AXIS_NAMES.flatMap((axis, at) => [
    { text: `${at > 0 ? "  " : ""}${prefix}${axis} `, foreground: AXIS_COLORS[axis] },
    plain(String(values[at])),
  ]);

function findingLines({ round, rim, wall }: Finding, unit: string): Line[] {
  const lines: Line[] = [];
  if (round && rim) {
    const center = rim.center.map((coordinate) => rounded(coordinate, 2 * rim.radius, DIGITS));
    lines.push(roundLine(round, unit), [muted("centre "), ...byAxis(center, "")]);
  }
  if (wall) lines.push([muted("wall "), value(`${size(lengthBetween(wall))}${unit}`)]);
  return lines;
}

function roundLine({ rims, isHollow, sweep, sides }: Round, unit: string): Line {
  const [narrow, wide] = rims.map(({ radius }) => 2 * radius).sort((a, b) => a - b);
  const inscribed = wide * Math.cos(Math.PI / (sides ?? Infinity));
  if (narrow !== wide) {
    const angle = 2 * Math.atan((wide - narrow) / 2 / vec3.distance(rims[0].center, rims[1].center));
    const range = `Ø ${size(wide)} to ${rounded(narrow, wide, DIGITS)}${unit}`;
    return [muted(isHollow ? "countersink " : "cone "), value(range), plain(`  ${rounded(toDegrees(angle), 100, 4)}°`)];
  }
  // Nothing tells a nut from a circle of six sides, so both of its widths are given, and neither as a diameter.
  if (sides === 6) {
    return [
      muted("hexagon "),
      value(`${size(inscribed)}${unit}`),
      plain(` across flats, ${size(wide)} across corners`),
    ];
  }
  if (sweep < MOST_OF_A_CIRCLE) return [muted("radius "), value(`${size(wide / 2)}${unit}`)];
  const fit = isHollow ? `, fits Ø ${size(inscribed)}` : "";
  const note = sides && sides < SMOOTH_SIDES ? [plain(`  ${sides} sides${fit}`)] : [];
  return [muted(isHollow ? "hole " : "boss "), value(`Ø ${size(wide)}${unit}`), ...note];
}
