import type { LiveView } from "../../state/live-view.js";
import { type Line, muted, plain, shortened, strong, toned } from "../../text/spans.js";

const BAR_CELLS = 20;
const MAX_NAME = 24;

export const speedText = (speed: number): string => (speed < 1 ? `1/${Math.round(1 / speed)}×` : `${speed}×`);

/** The clip's name and time, and a bar. A scene's own motion has one only once the user takes a hand in it. */
export function timelineReading({ input, scene, view }: LiveView): Line[] {
  const { clips } = input;
  const { name = "", duration = 0, frames } = clips[view.animation] ?? {};
  const isAmbient = scene.staged || !Number.isFinite(duration);
  if (duration === 0 || input.step || (isAmbient && !view.paused && view.speed === 1)) return [];
  const moment = input.timeInClip(view);
  const title = [
    strong(`${shortened(name || "animation", MAX_NAME)} `),
    muted(clips.length > 1 ? `${view.animation + 1}/${clips.length} ` : ""),
  ];
  const speed = view.speed === 1 ? [] : [toned("accent", `  ${speedText(view.speed)}`)];
  if (!Number.isFinite(duration)) return [[...title, plain(`${moment.toFixed(2)} s`), ...speed]];
  const past = Math.min(BAR_CELLS - 1, Math.floor((BAR_CELLS * moment) / duration));
  const bar = [toned("accent", `${"━".repeat(past)}●`), muted("─".repeat(BAR_CELLS - 1 - past))];
  const frame = frames ? [muted("  frame "), plain(outOf(moment * input.rate + 1, frames, 0))] : [];
  return [[...title, ...bar, plain(` ${outOf(moment, duration, 2)} s`), ...frame, ...speed]];
}

/** Padded, so that what follows holds still. */
function outOf(part: number, whole: number, decimals: number): string {
  const end = whole.toFixed(decimals);
  return `${part.toFixed(decimals).padStart(end.length)} / ${end}`;
}
