export const MAX_FRAMES = 1_000_000;

/** As in printf: `%d`, or `%03d` for at least three digits. The start of a word, as in `20%dense`, is not one. */
const FRAME_NUMBER = /%(0\d\d?|\d)?d(?!\p{L})/gu;

export const isNumbered = (name: string): boolean => name.search(FRAME_NUMBER) >= 0;

export function numbered(name: string, frame: number): string {
  return name.replace(FRAME_NUMBER, (_, digits = "") => String(frame).padStart(Number(digits), "0"));
}
