// What `rastty measure` finds, as a list to choose from.
import { type AssemblyMeasures, measureAssembly } from "../../../inspect/assembly/measure.js";
import {
  calloutOf,
  clashText,
  featureGroupsOf,
  gapText,
  type PartFeature,
  partRows,
  placementText,
  spanOf,
} from "../../../inspect/assembly/report.js";
import { featureKindOf } from "../../../inspect/holes/words.js";
import { boxOutline, circleOutline } from "../../../inspect/outlines.js";
import { modelOf } from "../../../inspect/shapes.js";
import { placeText } from "../../../inspect/wording.js";
import { boxOfPoints, grown } from "../../../math/bounds.js";
import * as mat4 from "../../../math/mat4.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { Memos } from "../../../memo/memo.js";
import { Job } from "../../../threads/job.js";
import { Analysis } from "../../analysis/analysis.js";
import type { LiveView } from "../../state/live-view.js";
import type { Shot } from "../../view/feature.js";
import { closeUp } from "../../view/moves.js";
import { type ChosenFinding, motionOfPart, shownOutline } from "./options.js";

export interface Listed {
  readonly title: string;
  /** It belongs to the part above it. */
  readonly isNested?: boolean;
  /** Made only for the one that is chosen. `side` is where it is best seen from. */
  details(): Omit<ChosenFinding, "index"> & { readonly side?: Vec3 };
}

/** The picture takes in at least this fraction of the model, so that a point has surroundings. */
const LEAST_SHOWN = 0.02;

const analysis = new Analysis<typeof measureAssembly>({
  job: new Job("measureAssembly", { here: measureAssembly }),
  argumentsFor: (scene) => [modelOf(scene)],
});
const lists = new Memos<AssemblyMeasures, Listed[]>();

/** Undefined while the model is being measured, or why it cannot be. */
export function listedFindings(shot: Shot): Listed[] | string | undefined {
  const measures = analysis.of(shot);
  return typeof measures === "object"
    ? lists.of(measures, [], () => listOf(measures, shot.scene.provenance?.unit))
    : measures;
}

function listOf({ parts, clashes, closest }: AssemblyMeasures, unit: string | undefined): Listed[] {
  const at = (place: Vec3): string => `at ${placeText(place, spanOf(parts))}`;
  const between = clashes.map(
    (clash): Listed => ({
      title: clashText(clash, unit),
      details: () => ({ text: [at(clash.center)], outline: boxOutline(clash.box) }),
    }),
  );
  if (closest && clashes.length === 0) {
    const details = () => ({ text: [at(closest.ends[0])], outline: closest.ends });
    between.push({ title: `gap of ${gapText(closest, unit)}`, details });
  }
  const within = parts.flatMap((part): Listed[] => [
    {
      title: part.name,
      details: () => ({
        text: partRows(part, unit).map((row) => row.join(" ")),
        outline: boxOutline(part),
        part: part.index,
      }),
    },
    ...featureGroupsOf(part).flatMap((group) =>
      group.map((feature) => ({
        title: `${featureKindOf(feature)} ${calloutOf(feature)}`,
        isNested: true,
        details() {
          const text = [placementText(feature, part), ...(group.length > 1 ? [`one of ${group.length} alike`] : [])];
          return { text, outline: outlineOf(feature), part: part.index, side: feature.axis };
        },
      })),
    ),
  ]);
  return [...between, ...within];
}

function outlineOf({ center, axis, depth, diameter }: PartFeature): Vec3[] {
  const ends = [-0.5, 0.5].map((along) => vec3.addScaled(center, axis, along * depth));
  return [...ends, ...ends.flatMap((end) => circleOutline(end, axis, diameter / 2))];
}

/** Marks a finding, and takes the camera there. */
export function goTo(live: LiveView, list: readonly Listed[], index: number): void {
  const { side, text, ...details } = list[index].details();
  const finding = { ...details, index, text: [list[index].title, ...text] };
  const box = boxOfPoints(shownOutline(live.wantedShot, finding).flat());
  const shownSide = side && vec3.normalize(mat4.transformDirection(motionOfPart(live.wantedShot, finding.part), side));
  live.set({ finding });
  live.pause();
  const { orbit } = live.view;
  live.glideTo({ orbit: closeUp(orbit, grown(box, LEAST_SHOWN * orbit.radius), shownSide) });
}
