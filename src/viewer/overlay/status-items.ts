// What the status line says after the input's name.

import { boundsOf } from "../../inspect/info/measures.js";
import { type Box, isEmpty, sizeOf as sidesOf, union } from "../../math/bounds.js";
import { Memos } from "../../memo/memo.js";
import { countPrimitives } from "../../scene/count.js";
import { rounded } from "../../scene/digits.js";
import { instancesOf } from "../../scene/instances.js";
import type { Scene } from "../../scene/scene.js";
import type { Controls } from "../commands/command.js";
import type { LiveView } from "../state/live-view.js";
import type { ViewerState } from "../state/state.js";
import { counted, unitOf } from "../text/numbers.js";
import type { StatusItem } from "../text/status.js";
import { hooksOf } from "../view/hooks.js";

/** From left to right. Each is asked in every frame, and gives nothing if it has nothing to say. */
const STATUS_ITEMS: readonly ((state: ViewerState, fps: number) => StatusItem | undefined)[] = [
  ({ live }) => (live && !live.input.step ? countOf(live.scene) : undefined),
  ({ live, playlist: { progress } }) =>
    live && progress !== undefined
      ? { text: `reading ${Math.floor(100 * progress)}%`, tone: "muted", priority: 75 }
      : undefined,
  // The rate is padded, so that what follows holds still as it changes.
  ({ live }, fps) => live && { text: fps > 0 ? `${fps} fps`.padStart(6) : sizeOf(live), priority: 20 },
  ({ live, tracing }) => {
    const text = live?.moving ? "refines when still" : tracing && counted(tracing, "path");
    return live?.view.mode === "pathtrace" && text ? { text, tone: "muted", priority: 60 } : undefined;
  },
  ({ live, device }) => {
    const isWorthSaying = live && (device !== "cpu" || live.view.device !== undefined);
    return isWorthSaying ? { text: device, short: device === "cpu" ? device : "gpu", priority: 40 } : undefined;
  },
  ({ playlist }) => (playlist.keepsView ? { text: "view kept", tone: "accent", priority: 82 } : undefined),
  ({ live }) => (live?.view.paused ? { text: "paused", tone: "muted", priority: 70 } : undefined),
  ({ playlist: { warnings } }) =>
    warnings.length > 0 ? { text: counted(warnings.length, "warning"), tone: "warning", priority: 50 } : undefined,
];

const isItem = (item: StatusItem | undefined): item is StatusItem => item !== undefined;

export function statusItems(state: ViewerState, controls: readonly Controls[], fps: number): StatusItem[] {
  const { live, hostStatus } = state;
  const ofFeatures = live
    ? hooksOf(controls, "status")
        .map((status) => status(live))
        .filter(isItem)
    : [];
  ofFeatures.sort((a, b) => b.priority - a.priority);
  return ofFeatures.concat(STATUS_ITEMS.map((itemOf) => itemOf(state, fps)).filter(isItem), hostStatus);
}

const trueBoxes = new Memos<Scene, Box>();

function sizeOf({ scene }: LiveView): string {
  const { box: flat, sphere } = scene.extent;
  const box = trueBoxes.of(scene, [scene.extent], () =>
    scene.objects.some(({ mesh }) => mesh.proxy.attributes.bulges) ? union(flat, boundsOf(instancesOf(scene))) : flat,
  );
  const sides = isEmpty(box) ? [0, 0, 0] : sidesOf(box);
  return sides.map((side) => rounded(side, sphere.radius, 3)).join(" × ") + unitOf(scene);
}

const counts = new Memos<Scene, StatusItem>();

function countOf(scene: Scene): StatusItem {
  return counts.of(scene, [scene.revision], () => {
    const { triangles, lines, points } = countPrimitives(scene);
    const [count, noun] =
      triangles > 0 || lines + points === 0
        ? [triangles, "triangle"]
        : lines >= points
          ? [lines, "line"]
          : [points, "point"];
    const [unit, suffix] = count >= 999_500 ? [1e6, "M"] : count >= 1000 ? [1e3, "k"] : [1, ""];
    const short = `${Number((count / unit).toPrecision(3))}${suffix} ${noun === "triangle" ? "tri" : noun}s`;
    return { text: counted(count, noun), short, priority: 30 };
  });
}
