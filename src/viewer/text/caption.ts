import { Memos } from "../../memo/memo.js";
import { cutToWidth } from "../../terminal/text.js";
import { keyName, type Line, padded, plain, widthOf, wrap } from "./spans.js";

/** The words under the picture. */
export interface Caption {
  readonly title: string;
  /** It runs on from the title. */
  readonly text?: string;
  /** Each starts a line. One that starts with a bullet or a number is an item of a list. */
  readonly paragraphs?: readonly string[];
}

/** Longer lines are hard to read. */
const LONGEST_LINE = 100;
const MARKER = /^(•|\d+\.) /;

const wrapped = new Memos<Caption, Line[]>(LONGEST_LINE);

/** Lines to centre in a window. Every frame asks for them, so they are kept. */
export function captionLines(caption: Caption, columns: number): Line[] {
  const width = Math.max(2, Math.min(LONGEST_LINE, columns - 2));
  return wrapped.of(caption, [width], () => layOut(caption, width));
}

function layOut({ title, text = "", paragraphs = [] }: Caption, width: number): Line[] {
  const first = wrapEvenly([...wordsIn(title, width).map(keyName), ...wordsIn(text, width).map(plain)], width);
  const blocks = paragraphs.map((paragraph) => {
    const marker = MARKER.exec(paragraph)?.[0] ?? "";
    const room = Math.max(2, width - marker.length);
    const words = wordsIn(paragraph.slice(marker.length), room).map(plain);
    if (!marker) return { lines: wrapEvenly(words, width) };
    const lines = wrap(words, room).map((line, at) => [plain(at === 0 ? marker : " ".repeat(marker.length)), ...line]);
    return { lines, isItem: true };
  });
  // Items are padded to one width, so that they line up when centred.
  const listWidth = Math.max(0, ...blocks.flatMap(({ lines, isItem }) => (isItem ? lines.map(widthOf) : [])));
  return [
    ...first,
    ...blocks.flatMap(({ lines, isItem }) => lines.map((line) => (isItem ? padded(line, listWidth) : line))),
  ];
}

/** A word that is wider than a line is cut, as is a sentence in a script that has no spaces. */
function wordsIn(text: string, width: number): string[] {
  return text.split(" ").flatMap((word) => cutToWidth(word, width));
}

/** In as few lines as fit, and those as narrow as they can be, so that the last is not one stray word. */
function wrapEvenly(words: Line, width: number): Line[] {
  let lines = wrap(words, width);
  for (let narrower = width - 1; narrower > 0 && lines.length > 1; narrower--) {
    const tried = wrap(words, narrower);
    if (tried.length > lines.length) break;
    lines = tried;
  }
  return lines;
}
