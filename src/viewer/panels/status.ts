import type { countPrimitives } from "../../scene/count.js";
import { textWidth } from "../../terminal/text.js";
import { keyName, type Line, muted, padded, plain, type Span, shortened, strong, toned, widthOf } from "./spans.js";

type Counts = ReturnType<typeof countPrimitives>;

export interface Status {
  readonly name: string;
  /** Which input this is, from 1, and how many there are. */
  readonly place: readonly [number, number];
  readonly warnings: number;
  /** Only while a scene is open. */
  readonly showing?: {
    readonly mode: string;
    readonly counts: Counts;
    readonly fps: number;
    readonly paused: boolean;
  };
}

/** The ways in which the line gives up width, in the order that it does. */
const ECONOMIES = ["long name", "digits", "fps", "count", "place", "warnings", "help", "paused", "mode", "?"] as const;
type Economy = (typeof ECONOMIES)[number];

const LONG_NAME = 24;
/** Only a folder somewhere in the middle may tell a path from the next. */
const LONG_PATH = 56;
const SHORT_NAME = 10;

export function statusLine(status: Status, columns: number): Line {
  const long = /[/\\]/.test(status.name) ? LONG_PATH : LONG_NAME;
  for (let made = 0; ; made++) {
    const economies = ECONOMIES.slice(0, made);
    const has = (part: Economy): boolean => !economies.includes(part);
    const details = detailsOf(status, has);
    const hint = has("?") ? [plain("  "), keyName("?"), muted(has("help") ? " help " : " ")] : [];
    const margin = has("?") ? " " : "";
    const room = columns - margin.length - widthOf(details) - widthOf(hint);
    const needed = Math.min(textWidth(status.name), has("long name") ? Infinity : has("help") ? long : SHORT_NAME);
    if (room < needed && made < ECONOMIES.length) continue;
    return [...padded([strong(margin + shortened(status.name, room)), ...details], columns - widthOf(hint)), ...hint];
  }
}

function detailsOf({ place, warnings, showing }: Status, has: (part: Economy) => boolean): Line {
  const parts: (Span | false | undefined)[] = [
    showing && has("mode") && toned("accent", showing.mode),
    showing && has("count") && plain(sizeOf(showing.counts, has("digits"))),
    // Padded, so that what follows holds still as the rate changes.
    showing && has("fps") && plain(`${showing.fps} fps`.padStart(6)),
    showing?.paused && has("paused") && muted("paused"),
    warnings > 0 && has("warnings") && toned("warning", counted(warnings, "warning")),
  ];
  const position = place[1] > 1 && has("place") ? [muted(` ${place.join("/")}`)] : [];
  return [...position, ...parts.flatMap((part) => (part ? [muted(" · "), part] : []))];
}

function sizeOf({ triangles, lines, points }: Counts, inFull: boolean): string {
  const [count, noun] =
    triangles > 0 || lines + points === 0 ? [triangles, "triangle"] : lines > 0 ? [lines, "line"] : [points, "point"];
  if (inFull) return counted(count, noun);
  const [unit, suffix] = count >= 999_500 ? [1e6, "M"] : count >= 1000 ? [1e3, "k"] : [1, ""];
  return `${Number((count / unit).toPrecision(3))}${suffix} ${noun === "triangle" ? "tri" : noun}s`;
}

/** Grouped by hand: the first `toLocaleString` loads locale data, which takes longer than a frame. */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}
