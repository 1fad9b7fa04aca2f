import { eastAsianWidth } from "get-east-asian-width";

// Controls start escape sequences; the separators and direction marks can break or reorder a line.
const UNSAFE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const NO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;

/** Text that a terminal can only show, on one line: whatever it might act on becomes U+FFFD. */
export function printable(text: string): string {
  return text.replace(UNSAFE, "\ufffd");
}

/** The cells that a character takes. */
export function characterWidth(codePoint: number): 0 | 1 | 2 {
  if (codePoint < 0xa0) return 1;
  return NO_WIDTH.test(String.fromCodePoint(codePoint)) ? 0 : eastAsianWidth(codePoint);
}

/** The code points that stand for the text in cells. A cell holds one, so accents are composed where they can be. */
export function cellCharacters(text: string): number[] {
  // Panels are copied into cells a letter at a time.
  if (text.length === 1 && text >= " " && text <= "~") return [text.charCodeAt(0)];
  const codePoints = Array.from(printable(text).normalize(), (character) => character.codePointAt(0) as number);
  return codePoints.filter((codePoint) => characterWidth(codePoint) > 0);
}

/** The text in pieces of at most so many cells. A character that is wider than that is a piece by itself. */
export function cutToWidth(text: string, width: number): string[] {
  const pieces: string[] = [];
  let room = 0;
  for (const character of text) {
    const cells = textWidth(character);
    if (cells > room || pieces.length === 0) [pieces[pieces.length], room] = ["", width];
    pieces[pieces.length - 1] += character;
    room -= cells;
  }
  return pieces;
}

/** The cells that `CellGrid.write` gives the text. */
export function textWidth(text: string): number {
  return cellCharacters(text).reduce((width, codePoint) => width + characterWidth(codePoint), 0);
}
