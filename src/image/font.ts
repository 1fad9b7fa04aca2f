// A small font for writing into pictures, which have no terminal to lend them one.
import type { Bitmap } from "./framebuffer.js";

/** In dots. A character has five by seven, and two more rows for a tail. */
export const CHARACTER = { width: 6, height: 12, top: 2 } as const;
const DOTS_ACROSS = 5;

/** Each character is followed by its rows from the top, as digits in base 32 whose highest bit is the left dot. */
const SHAPES = String.raw`
  0ehjlphe 14c4444e 2eh1248v 3v2421he 426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe 9ehhf12c
  Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Ie44444e J72222ic Khikokih Lggggggv Mhrllhhh
  Nhhpljhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444 Uhhhhhhe Vhhhhha4 Whhhllla Xhha4ahh Yhha4444 Zv1248gv
  a00e1fhf bgguhhhu c00fgggf d11fhhhf e00ehvge f698s888 g00fhhhf1e hggmphhh i40c444e j2062222ic kggikoki lc44444e
  m00qllll n00mphhh o00ehhhe p00uhhhugg q00fhhhf11 r00mpggg s00fge1u t88s8896 u00hhhjd v00hhha4 w00hhlla x00ha4ah
  y00hhhhf1e z00v248v !4444404 "aaa #aavavaa $4fke5u4 %op248j3 &cik8lid '448 (2488842 )8422248 *04lel4 +044v44
  ,00000cc48 -000v .00000cc /01248g :00cc0cc ;00cc0cc48 <248g842 =00v0v >8421248 ?eh12404 @ehnlnge [e88888e \0g8421
  ]e22222e ^4ah _0000000v {2448442 |4444444 }8442448 ~008l2 ·0004 °ciic ×0ha4ah …000000l ←048v84 →042v24
  ²c248e ³c242c µ00hhhjtgg Ødjjlppm Δ44aahhv ●0evvve ○0ehhhe ▸08cec8 ▾00ve4 ↑4el4444 ↓4444le4
  ▄0000vvvvv •00eee ±44v440v ø01ejlpeg ßcikihhm ‘248 ’448 “9ii ”99i –000v —000v`;

/** Lines and blocks reach the edges of their box, so that they join. Each four numbers are a left, top, width and height. */
const BLOCKS: Readonly<Record<string, readonly number[]>> = {
  "─": [0, 5, 6, 1],
  "━": [0, 5, 6, 2],
  "│": [2, 0, 1, 12],
  "█": [0, 0, 6, 12],
  "░": [0, 5, 6, 1],
  "▀": [0, 0, 6, 6],
  "▄": [0, 6, 6, 6],
  "┌": [2, 5, 4, 1, 2, 5, 1, 7],
  "┐": [0, 5, 3, 1, 2, 5, 1, 7],
  "└": [2, 5, 4, 1, 2, 0, 1, 6],
  "┘": [0, 5, 3, 1, 2, 0, 1, 6],
};

const ROWS_OF = new Map(
  SHAPES.trim()
    .split(/\s+/)
    .map((shape) => [shape[0], [...shape.slice(1)].map((digit) => Number.parseInt(digit, 32))]),
).set(" ", []);

/** Draws into a picture in square dots of `scale` pixels. Colours are sRGB, as 0xrrggbb. */
export class DotCanvas {
  constructor(
    readonly picture: Bitmap,
    readonly scale: number,
  ) {}

  fill(left: number, top: number, across: number, down: number, color: number): void {
    const { data, width, height } = this.picture;
    const pixel = [color >> 16, (color >> 8) & 255, color & 255, 255];
    const within = (dots: number, most: number): number => Math.max(0, Math.min(most, Math.round(dots * this.scale)));
    for (let y = within(top, height); y < within(top + down, height); y++) {
      for (let x = within(left, width); x < within(left + across, width); x++) data.set(pixel, 4 * (y * width + x));
    }
  }

  /** Writes a line whose box starts at this dot. A letter loses its accent, and any other that the font lacks becomes a question mark. */
  write(left: number, top: number, text: string, color: number): void {
    for (const [at, character] of [...text].entries()) {
      const block = BLOCKS[character] ?? [];
      for (let first = 0; first < block.length; first += 4) {
        const [x, y, across, down] = block.slice(first);
        this.fill(left + at * CHARACTER.width + x, top + y, across, down, color);
      }
      if (block.length > 0) continue;
      for (const [row, dots] of (
        ROWS_OF.get(character) ??
        ROWS_OF.get(character.normalize("NFKD")[0]) ??
        ROWS_OF.get("?") ??
        []
      ).entries()) {
        for (let dot = 0; dot < DOTS_ACROSS; dot++) {
          const isSet = (dots >> (DOTS_ACROSS - 1 - dot)) & 1;
          if (isSet) this.fill(left + at * CHARACTER.width + dot, top + CHARACTER.top + row, 1, 1, color);
        }
      }
    }
  }
}
