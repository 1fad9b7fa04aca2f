/** As in printf: `%d`, or `%03d` for at least three digits. */
const FRAME_NUMBER = /%(0?\d)?d/g;

export const isNumbered = (name: string): boolean => name.search(FRAME_NUMBER) >= 0;

export function numbered(name: string, frame: number): string {
  return name.replace(FRAME_NUMBER, (_, digits = "") => String(frame).padStart(Number(digits), "0"));
}
