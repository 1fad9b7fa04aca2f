// The findings in words, and which of them fail a model.
import type { Vec3 } from "../../math/vec3.js";
import { rounded, toDigits } from "../../scene/digits.js";
import { clearanceRows, clearanceSummary } from "../assembly/report.js";
import { measured, placeText, type Row } from "../wording.js";
import type { BedFit, CheckSettings, Findings, Tally } from "./findings.js";

/** What is counted, and its name in the singular. All but floating shells and islands fail a model. */
export const COUNTED = {
  openEdges: "open edge",
  nonManifoldEdges: "non-manifold edge",
  flippedTriangles: "flipped triangle",
  duplicateTriangles: "repeated triangle",
  insideOutShells: "inside-out shell",
  thinWalls: "thin wall",
  floatingShells: "floating shell",
  islands: "island",
} as const;
export type Counted = keyof typeof COUNTED;

export const isDefect = (kind: Counted): boolean => kind !== "floatingShells" && kind !== "islands";

/** Each kind that was looked for. */
export function countedIn(findings: Findings): [Counted, Tally][] {
  return (Object.keys(COUNTED) as Counted[]).flatMap((kind): [Counted, Tally][] => {
    const tally = findings[kind];
    return tally ? [[kind, tally]] : [];
  });
}

export function hasPassed(findings: Findings): boolean {
  if (findings.bed?.fits === false || findings.isTooClose) return false;
  return countedIn(findings).every(([kind, { count }]) => !(count && isDefect(kind)));
}

export function bedText({ fits, turn, size }: BedFit): string {
  if (!fits) return `does not fit the bed: it is ${size.map((side) => toDigits(side, 5)).join(" x ")}`;
  return turn === 0 ? "fits the bed" : `fits the bed when turned ${toDigits(turn, 5)}°`;
}

/** To the digits that are known, which on curved surfaces are few. */
const overhangOf = ({ overhang, accuracy }: Findings): number =>
  accuracy ? toDigits(overhang.area, 3) : overhang.area;
const thinnestOf = ({ thinWalls, accuracy }: Findings): number | undefined =>
  thinWalls?.thinnest && (accuracy ? rounded(thinWalls.thinnest, 2 * thinWalls.thinnest, 4) : thinWalls.thinnest);

/** What `check --json` prints. */
export function checkSummary(findings: Findings, { up }: CheckSettings, unit: string | undefined) {
  const { shells, cavities, overhang, bed, accuracy } = findings;
  const counted = countedIn(findings);
  return {
    passed: hasPassed(findings),
    ...Object.fromEntries(counted.map(([kind, { count }]) => [kind, count])),
    shells,
    cavities,
    overhangArea: overhangOf(findings),
    thinnestWall: thinnestOf(findings),
    ...clearanceSummary(findings.clearance ?? { clashes: [], doubt: 0 }, findings.span),
    accuracy,
    bed,
    places: { ...Object.fromEntries(counted.map(([kind, { place }]) => [kind, place])), overhangArea: overhang.place },
    up,
    unit,
  };
}

export const resultRow = (passed: boolean): Row =>
  passed ? ["result", "passed", "good"] : ["result", "failed", "fault"];

/** What `check` prints. */
export function checkRows(findings: Findings, unit: string | undefined): Row[] {
  const { shells, cavities, overhang, bed, span, clearance, isTooClose } = findings;
  const asAdvice = ([label, text, tone]: Row): Row => [label, tone === "advice" ? `${text} (advice)` : text, tone];
  const at = (place: Vec3 = [0, 0, 0]): string => `at ${placeText(place, span)}`;
  const rowOf = ([kind, { count, place }]: [Counted, Tally]): Row => {
    const label = `${COUNTED[kind]}s`;
    if (count === 0) return [label, "0"];
    const thinnest = kind === "thinWalls" && thinnestOf(findings);
    const which = thinnest ? `down to ${measured(thinnest, unit)} ` : count > 1 ? "one " : "";
    const text = `${count.toLocaleString("en")}, ${which}${at(place)}`;
    return isDefect(kind) ? [label, text, "fault"] : [label, `${text} (advice)`, "advice"];
  };
  const hollow = cavities > 0 ? `, of which ${cavities} ${cavities > 1 ? "are cavities" : "is a cavity"}` : "";
  return [
    ["shells", shells.toLocaleString("en") + hollow],
    ...countedIn(findings).map(rowOf),
    overhang.area > 0
      ? ["overhang area", `${measured(overhangOf(findings), unit, "²")}, as ${at(overhang.place)} (advice)`, "advice"]
      : ["overhang area", "0"],
    ...(clearance ? clearanceRows(clearance, span, unit, isTooClose).map(asAdvice) : []),
    ...(bed ? [["size", bedText(bed), bed.fits ? undefined : "fault"] satisfies Row] : []),
    resultRow(hasPassed(findings)),
  ];
}
