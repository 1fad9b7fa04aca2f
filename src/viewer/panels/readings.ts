// The lines at the top left: what each inspection that is switched on reads, or what its colours mean.

import { toHex } from "../../image/color.js";
import { legendOf } from "../../scene/color-by.js";
import { classKey, type KeyLine } from "../../scene/color-key.js";
import { rounded } from "../../scene/digits.js";
import type { Scene } from "../../scene/scene.js";
import { faultKey } from "../analysis/faults.js";
import { measurementLines } from "../measure/reading.js";
import { extentIn } from "../parts/looks.js";
import type { LiveView } from "../state/live-view.js";
import { timelineReading } from "../timeline/reading.js";
import { gridStep } from "../view/guides.js";
import { walkReading } from "../walk/actions.js";
import { counted, endsOf } from "./numbers.js";
import { partsReading } from "./parts-reading.js";
import { keyName, type Line, muted, plain, shortened, strong, toned } from "./spans.js";

/** From the top down. Each gives no line unless it is switched on. */
export const READINGS: readonly ((live: LiveView) => Line[])[] = [
  versions,
  measurement,
  partsReading,
  cut,
  layers,
  gridSize,
  colorScale,
  check,
  light,
  timelineReading,
  walkReading,
];

const RAMP_CELLS = 16;
const MAX_LABEL = 20;

const unitOf = ({ provenance }: Scene): string => (provenance?.unit ? ` ${provenance.unit}` : "");

function measurement({ scene, shot }: LiveView): Line[] {
  return measurementLines(shot, unitOf(scene));
}

function cut({ scene, shown: { section } }: LiveView): Line[] {
  if (!section) return [];
  const place = `${section.axis} = ${rounded(section.position, scene.extent.sphere.radius, 5)}${unitOf(scene)}  `;
  return [[muted("section "), plain(place), keyName("[ ]"), muted(" move  "), keyName("y"), muted(" type")]];
}

function layers({ scene, shown: { layer, section } }: LiveView): Line[] {
  const count = scene.layers.length;
  if (count === 0 || section) return [];
  const place = layer
    ? [muted("layer "), plain(`${layer.number} of ${count}  z = ${layer.height}${unitOf(scene)}`)]
    : [muted(counted(count, "layer"))];
  return [[...place, plain("  "), keyName("< >"), muted(" step")]];
}

function gridSize({ scene, shown }: LiveView): Line[] {
  return shown.grid
    ? [[muted("grid "), plain(`${Number(gridStep(extentIn(scene, shown)).toPrecision(1))}${unitOf(scene)}`)]]
    : [];
}

function colorScale({ scene, shown: { colorBy, orbit } }: LiveView): Line[] {
  if (colorBy === undefined) return [];
  const legend = legendOf(scene, colorBy, orbit.up);
  if (legend.classes) return classKey(legend.classes).map(keyLine);
  const ramp = Array.from({ length: RAMP_CELLS }, (_, cell) => ({
    text: "█",
    foreground: toHex(legend.colorAt(cell / (RAMP_CELLS - 1))),
  }));
  const [low, high] = endsOf(legend);
  const unit = colorBy === "height" ? unitOf(scene) : "";
  return [[muted(`${shortened(colorBy, MAX_LABEL)} `), plain(`${low} `), ...ramp, plain(` ${high}${unit}`)]];
}

function keyLine({ color, text, isFault }: KeyLine): Line {
  const words = isFault ? { ...toned("warning", text), bold: true } : plain(text);
  return color === undefined ? [words] : [{ text: "██ ", foreground: color }, words];
}

function versions({ scene, shown: { version } }: LiveView): Line[] {
  if (!version) return [];
  const names = scene.versions.map(({ name }, at) => (at === version.index ? strong : muted)(`${name} `));
  const [changes, ...sides] = names;
  return [[keyName("Z "), changes, keyName(" z "), ...sides], ...scene.versions[version.index].key.map(keyLine)];
}

function check({ shot }: LiveView): Line[] {
  return shot.view.printCheck ? faultKey(shot).map(keyLine) : [];
}

function light({ steersLight }: LiveView): Line[] {
  return steersLight ? [[plain("arrows move the light  "), keyName("L"), muted(" done")]] : [];
}
