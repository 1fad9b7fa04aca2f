import { type Line, muted, plain, shortened, strong, toned } from "../panels/spans.js";
import type { LiveView } from "../state/live-view.js";
import { Script } from "../view/script.js";
import { speedText } from "./actions.js";
import { clipsOf, momentOf } from "./clips.js";
import { sequenceOf } from "./sequence.js";

const BAR_CELLS = 20;
const MAX_NAME = 24;

/** The clip's name and time, and a bar. A scene's own motion has one only once the user takes a hand in it. */
export function timelineReading({ input, view }: LiveView): Line[] {
  const clips = clipsOf(input);
  const { name = "", duration = 0 } = clips[view.animation] ?? {};
  const isAmbient = input.staged || !Number.isFinite(duration);
  if (duration === 0 || input instanceof Script || (isAmbient && !view.paused && view.speed === 1)) return [];
  const [moment, sequence] = [momentOf(input, view), sequenceOf(input)];
  const title = [
    strong(`${shortened(name || "animation", MAX_NAME)} `),
    muted(clips.length > 1 ? `${view.animation + 1}/${clips.length} ` : ""),
  ];
  const speed = view.speed === 1 ? [] : [toned("accent", `  ${speedText(view.speed)}`)];
  if (!Number.isFinite(duration)) return [[...title, plain(`${moment.toFixed(2)} s`), ...speed]];
  const past = Math.min(BAR_CELLS - 1, Math.floor((BAR_CELLS * moment) / duration));
  const bar = [toned("accent", `${"━".repeat(past)}●`), muted("─".repeat(BAR_CELLS - 1 - past))];
  const frame = sequence ? [muted("  frame "), plain(outOf(sequence.indexAt(moment) + 1, sequence.length, 0))] : [];
  return [[...title, ...bar, plain(` ${outOf(moment, duration, 2)} s`), ...frame, ...speed]];
}

/** Padded, so that what follows holds still. */
function outOf(part: number, whole: number, decimals: number): string {
  const end = whole.toFixed(decimals);
  return `${part.toFixed(decimals).padStart(end.length)} / ${end}`;
}
