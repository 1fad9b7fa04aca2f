// The lines at the top left about the selected part, and about those that are out of sight.

import { type Measures, measureParts } from "../../../inspect/info/measures.js";
import { shapesOf } from "../../../inspect/shapes.js";
import { Memos } from "../../../memo/memo.js";
import { digitsFor, rounded, toDigits } from "../../../scene/digits.js";
import type { Branch } from "../../../scene/part-tree.js";
import { labelOf, partTreeOf } from "../../../scene/part-tree.js";
import type { Part } from "../../../scene/parts.js";
import type { Scene } from "../../../scene/scene.js";
import { Job } from "../../../threads/job.js";
import { Analysis } from "../../analysis/analysis.js";
import type { LiveView } from "../../state/live-view.js";
import { counted } from "../../text/numbers.js";
import type { Line } from "../../text/spans.js";
import { keyName, muted, plain, shortened, strong } from "../../text/spans.js";
import { selectedIn } from "./actions.js";
import { partLooks, SELECTED_COLOR } from "./looks.js";

const MAX_NAME = 42;

const partsIn = (scene: Scene, branch: Branch): Part[] => partTreeOf(scene).partsIn(branch);

const measures = new Analysis<typeof measureParts, Branch>({
  job: new Job("measureParts", { here: measureParts }),
  argumentsFor: (scene, branch) => [shapesOf(partsIn(scene, branch))],
  primitivesIn: (scene, branch) =>
    partsIn(scene, branch).reduce((sum, { triangles, pieces }) => sum + (triangles || pieces[0].object.mesh.count), 0),
});

/** Counting takes time for each part, so the lines are kept from frame to frame. */
const kept = new Memos<LiveView, Line[]>();

export function partsReading(live: LiveView): Line[] {
  const { scene, view, shot } = live;
  const [branch, looks] = [selectedIn(live), partLooks(scene, view)];
  const measured = branch && measures.of(shot, branch);
  return kept.of(live, [branch, looks, measured], () => {
    let hiddenCount = 0;
    for (const { hidden } of looks?.values() ?? []) if (hidden) hiddenCount++;
    const hint = [keyName("R"), muted(" show")];
    return [
      ...(branch ? aboutBranch(scene, branch, measured) : []),
      ...(hiddenCount > 0 ? [[muted(`${hiddenCount} hidden  `), ...hint]] : []),
    ];
  });
}

/** In short lines, which leave room for the list of parts even in a narrow window. */
function aboutBranch(scene: Scene, branch: Branch, measured: Measures | undefined): Line[] {
  const count = partTreeOf(scene).leaves.length;
  const place = branch.part
    ? `part ${branch.part.index + 1} of ${count}`
    : counted(partsIn(scene, branch).length, "part");
  const heading = [{ ...strong(shortened(labelOf(branch), MAX_NAME)), foreground: SELECTED_COLOR }];
  if (!measured) return [heading, [muted(place)], [muted("measuring…")]];
  const { size, area, volume, watertight, accuracy } = measured;
  const unit = scene.provenance?.unit;
  const withUnit = (text: string, power = ""): string => (unit ? `${text} ${unit}${power}` : text);
  const noVolume = watertight === false ? "none: open" : "unknown";
  const enclosed =
    volume === undefined
      ? noVolume
      : withUnit(String(accuracy ? toDigits(volume, digitsFor(accuracy)) : rounded(volume, volume, 5)), "³");
  return [
    heading,
    [muted(place)],
    [plain(withUnit(size.map((side) => rounded(side, Math.max(...size), 4)).join("×")))],
    ...(area > 0 ? [[muted("volume "), plain(enclosed)]] : []),
  ];
}
