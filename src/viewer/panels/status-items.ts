// What the status line says after the input's name.
import { countPrimitives } from "../../scene/count.js";
import { Memo } from "../../scene/memo.js";
import type { Scene } from "../../scene/scene.js";
import { FIELD_ROWS } from "../options/table.js";
import type { ViewerState } from "../state/state.js";
import { counted } from "./numbers.js";
import type { StatusItem } from "./status.js";

const ROWS_WITH_STATUS = FIELD_ROWS.filter(([, { status }]) => status);

/** From left to right. Each is asked in every frame, and gives nothing if it has nothing to say. */
const STATUS_ITEMS: readonly ((state: ViewerState, fps: number) => StatusItem | undefined)[] = [
  ...ROWS_WITH_STATUS.map(([name, { status }]) => ({ live }: ViewerState): StatusItem | undefined => {
    const text = live && status?.(live.view[name]);
    return text ? { text, tone: "accent", priority: 80 } : undefined;
  }),
  ({ live }) => live && sizeOf(live.scene),
  // Padded, so that what follows holds still as the rate changes.
  ({ live }, fps) => live && { text: `${fps} fps`.padStart(6), priority: 20 },
  ({ live, tracing }) => {
    const text = live?.moving ? "refines when still" : tracing && counted(tracing, "path");
    return live?.view.mode === "pathtrace" && text ? { text, tone: "muted", priority: 60 } : undefined;
  },
  ({ live }) => (live?.view.paused ? { text: "paused", tone: "muted", priority: 70 } : undefined),
  ({ playlist: { warnings } }) =>
    warnings.length > 0 ? { text: counted(warnings.length, "warning"), tone: "warning", priority: 50 } : undefined,
];

export function statusItems(state: ViewerState, fps: number): StatusItem[] {
  return STATUS_ITEMS.flatMap((itemOf) => itemOf(state, fps) ?? []).concat(state.hostStatus);
}

const sizes = new WeakMap<Scene, Memo<StatusItem>>();

function sizeOf(scene: Scene): StatusItem {
  const memo = sizes.get(scene) ?? new Memo();
  sizes.set(scene, memo);
  return memo.of([scene.revision], () => {
    const { triangles, lines, points } = countPrimitives(scene);
    const [count, noun] =
      triangles > 0 || lines + points === 0 ? [triangles, "triangle"] : lines > 0 ? [lines, "line"] : [points, "point"];
    const [unit, suffix] = count >= 999_500 ? [1e6, "M"] : count >= 1000 ? [1e3, "k"] : [1, ""];
    const short = `${Number((count / unit).toPrecision(3))}${suffix} ${noun === "triangle" ? "tri" : noun}s`;
    return { text: counted(count, noun), short, priority: 30 };
  });
}
