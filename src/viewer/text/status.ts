// Fits the status line to the window.
import { textWidth } from "../../terminal/text.js";
import {
  keyName,
  type Line,
  muted,
  padded,
  plain,
  shortened,
  strong,
  type TEXT_TONES,
  toned,
  widthOf,
} from "./spans.js";

export interface StatusItem {
  readonly text: string;
  /** For a narrow window. */
  readonly short?: string;
  readonly tone?: keyof typeof TEXT_TONES;
  /** Where the line is too long, what has the lowest priority goes first. */
  readonly priority: number;
}

export interface Status {
  readonly name: string;
  /** Which input this is, from 1, and how many there are. */
  readonly place: readonly [number, number];
  readonly items: readonly StatusItem[];
}

/** The priorities of the line's own parts. */
const PRIORITY = { wholeName: 0, longTexts: 10, place: 40, helpWord: 60, helpKey: 90 };

const LONG_NAME = 24;
/** Only a folder somewhere in the middle may tell a path from the next. */
const LONG_PATH = 56;
const SHORT_NAME = 10;

export function statusLine(status: Status, columns: number): Line {
  const long = /[/\\]/.test(status.name) ? LONG_PATH : LONG_NAME;
  const priorities = [...Object.values(PRIORITY), ...status.items.map(({ priority }) => priority)];
  priorities.sort((a, b) => a - b);
  for (;;) {
    const least = priorities.shift() ?? Infinity;
    const has = (part: keyof typeof PRIORITY): boolean => PRIORITY[part] >= least;
    const details = detailsOf(status, least);
    const hint = has("helpKey") ? [plain("  "), keyName("?"), muted(has("helpWord") ? " help " : " ")] : [];
    const margin = has("helpKey") ? " " : "";
    const room = columns - margin.length - widthOf(details) - widthOf(hint);
    const needed = Math.min(textWidth(status.name), has("wholeName") ? Infinity : has("helpWord") ? long : SHORT_NAME);
    if (room < needed && least < Infinity) continue;
    return [...padded([strong(margin + shortened(status.name, room)), ...details], columns - widthOf(hint)), ...hint];
  }
}

function detailsOf({ place, items }: Status, leastPriority: number): Line {
  const position = place[1] > 1 && PRIORITY.place >= leastPriority ? [muted(` ${place.join("/")}`)] : [];
  const spans = items
    .filter(({ priority }) => priority >= leastPriority)
    .flatMap(({ text, short = text, tone }) => {
      const shown = PRIORITY.longTexts >= leastPriority ? text : short;
      return [muted(" · "), tone ? toned(tone, shown) : plain(shown)];
    });
  return [...position, ...spans];
}
