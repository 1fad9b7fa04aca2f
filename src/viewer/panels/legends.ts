import { toHex } from "../../image/color.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { TINTS } from "../../render/options.js";
import type { Legend } from "../../scene/color-by.js";
import type { Scene } from "../../scene/scene.js";
import { FAULT_COLORS, faults } from "../faults.js";
import { AXIS_COLORS, AXIS_NAMES, gridStep, MEASURE_COLOR } from "../guides.js";
import type { Subject } from "../subject.js";
import { keyName, type Line, muted, plain, shortened, strong } from "./spans.js";
import { counted } from "./status.js";

const RAMP_CELLS = 16;
const MAX_LABEL = 20;

/** A line for each inspection that is switched on: what its colours mean, or what it reads. */
export function legendsOf(subject: Subject): Line[] {
  const { scene, coloring, measured, steersLight, shown } = subject;
  const { grid, section, printCheck } = shown;
  const { sphere } = scene.extent;
  const unit = scene.provenance?.unit ? ` ${scene.provenance.unit}` : "";
  const lines: Line[] = [];
  if (measured) lines.push(...measurementOf(measured, unit));
  if (section) {
    const position = rounded(section.position, sphere.radius, 4);
    lines.push([muted("section "), plain(`${section.axis} = ${position}${unit}  `), keyName("[ ]"), muted(" move")]);
  }
  if (grid) lines.push([muted("grid "), plain(`${Number(gridStep(scene.extent).toPrecision(1))}${unit}`)]);
  if (coloring) lines.push(rampOf(coloring.legend, coloring.legend.label === "height" ? unit : ""));
  if (printCheck) lines.push(...printCheckOf(scene));
  if (steersLight) lines.push([plain("arrows move the light  "), keyName("L"), muted(" done")]);
  return lines;
}

function measurementOf(points: readonly Vec3[], unit: string): Line[] {
  if (points.length < 2) return [[muted("measure "), plain(`click the ${points.length ? "second" : "first"} point`)]];
  const length = vec3.distance(points[0], points[1]);
  const offsets = vec3.subtract(points[1], points[0]).map((offset) => rounded(Math.abs(offset), length, 5));
  return [
    [muted("measure "), { ...strong(`${rounded(length, length, 5)}${unit}`), foreground: MEASURE_COLOR }],
    AXIS_NAMES.flatMap((axis, at) => [
      { text: `${at > 0 ? "  " : ""}Δ${axis} `, foreground: AXIS_COLORS[axis] },
      plain(String(offsets[at])),
    ]),
  ];
}

/** The least and the greatest value, to the digits that are worth showing. */
export const endsOf = ({ min, max }: Legend): number[] => [min, max].map((end) => rounded(end, max - min || end, 4));

function rampOf(legend: Legend, unit: string): Line {
  const { label, colorAt } = legend;
  const ramp = Array.from({ length: RAMP_CELLS }, (_, cell) => ({
    text: "█",
    foreground: toHex(colorAt(cell / (RAMP_CELLS - 1))),
  }));
  const [low, high] = endsOf(legend);
  return [muted(`${shortened(label, MAX_LABEL)} `), plain(`${low} `), ...ramp, plain(` ${high}${unit}`)];
}

function printCheckOf(scene: Scene): Line[] {
  const { open, nonManifold = [] } = faults.of(scene) ?? {};
  const holes = open && (open.length > 0 ? counted(open.length / 2, "open edge") : "no open edges");
  const entry = (foreground: number, text: string): Line => [{ text: "██ ", foreground }, plain(text)];
  return [
    entry(TINTS.overhang, "overhang over 45°"),
    entry(TINTS.backFace, "flipped face, or the inside"),
    entry(FAULT_COLORS.open, holes ?? "looking for open edges…"),
    ...(nonManifold.length > 0
      ? [entry(FAULT_COLORS.nonManifold, counted(nonManifold.length / 2, "non-manifold edge"))]
      : []),
  ];
}

/** To as many decimals as give `scale` that many digits. */
function rounded(value: number, scale: number, digits: number): number {
  const decimals = digits - 1 - Math.floor(Math.log10(Math.abs(scale) || 1));
  return Number(value.toFixed(Math.max(0, Math.min(100, decimals))));
}
