// What slicers say about a print, in the comments at either end of its G-code.
import type { Provenance } from "../../scene/scene.js";

const SECONDS_IN: Readonly<Record<string, number>> = { d: 86_400, h: 3600, m: 60, s: 1 };
const USUAL_DIAMETER = 1.75;

/** From "1h 6m 40s" or "2 hours 5 minutes". */
const duration = (text: string): number =>
  [...text.matchAll(/([\d.]+)\s*([dhms])/gi)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * SECONDS_IN[unit.toLowerCase()],
    0,
  );

/** There is a number for each extruder. */
const total = (text: string): number => text.split(",").reduce((sum, each) => sum + Number.parseFloat(each), 0);

type Wordings = readonly (readonly [RegExp, (text: string, ends: string) => number])[];

const TIMES: Wordings = [
  // PrusaSlicer, SuperSlicer and Orca; Bambu Studio; Cura; Simplify3D; ideaMaker and FlashPrint.
  [/^;\s*estimated printing time(?: \(normal mode\))?\s*=(.*)/m, duration],
  [/^;.*total estimated time:(.*)/m, duration],
  [/^;(?:PRINT\.)?TIME:(.*)/m, Number],
  [/^;\s*Build [Tt]ime:(.*)/m, duration],
  [/^;(?:Print Time|estimated_time\(s\)):(.*)/m, Number],
];

const LENGTHS: Wordings = [
  // PrusaSlicer and its kin; Bambu Studio; Slic3r and Simplify3D; Cura, in metres or as a volume.
  [/^;\s*filament used \[mm\]\s*=(.*)/m, total],
  [/^;\s*total filament length \[mm\]\s*:(.*)/m, total],
  [/^;\s*(?:filament used =|Filament length:|Material Length:)\s*([\d.]+) ?mm/m, Number],
  [/^;Filament used:(.*)/m, (text) => 1000 * total(text)],
  [/^;EXTRUDER_TRAIN\.\d\.MATERIAL\.VOLUME_USED:/m, (_, ends) => volumeIn(ends) / filamentArea(ends)],
];

const volumeIn = (ends: string): number =>
  total(Array.from(ends.matchAll(/^;EXTRUDER_TRAIN\.\d\.MATERIAL\.VOLUME_USED:(.*)/gm), ([, each]) => each).join());

function stated(wordings: Wordings, ends: string): number | undefined {
  for (const [pattern, read] of wordings) {
    const found = pattern.exec(ends);
    const value = found ? read(found[1], ends) : 0;
    if (value > 0 && value < Infinity) return Number(value.toFixed(2));
  }
  return undefined;
}

export const statedTotals = (ends: string): Pick<Provenance, "seconds" | "filament"> => ({
  seconds: stated(TIMES, ends),
  filament: stated(LENGTHS, ends),
});

/** The cubic millimetres in one unit of the extruder's axis. Ultimaker's printers have thick filament, or count volume. */
export function filamentArea(ends: string): number {
  if (/^;FLAVOR:UltiGCode|^;\s*use_volumetric_e = 1/m.test(ends)) return 1;
  const given = Number(/^;\s*(?:filament_diameter\s*[=:]|filamentDiameters?,)\s*([\d.]+)/m.exec(ends)?.[1]);
  return (Math.PI / 4) * (given || (/^;FLAVOR:Griffin/m.test(ends) ? 2.85 : USUAL_DIAMETER)) ** 2;
}
