// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these match escape sequences
// A terminal that knows only the sequences that rastty sends.

import { PALETTE_RGB } from "../../../terminal/palette.js";
import { pack } from "../../../terminal/rgb.js";
import { characterWidth } from "../../../terminal/text.js";
import { THEME } from "../../export/theme.js";
import type { CellCanvas, Ink } from "./cells.js";

/** A control sequence, a control string, or a run of text. The server never splits one between messages. */
const TOKENS = /\x1b\[([?>]?)([\d;]*)([@-~])|\x1b([\]P_])([^\x07\x1b]*)(?:\x07|\x1b\\)|([^\x00-\x1f]+)/g;
const IMAGE = /^1337;File=[^:]*width=(\d+);height=(\d+)[^:]*:(.*)$/;

const plainInk = (): Ink => ({ ...THEME, isBold: false, isInverse: false });

export class Emulator {
  /** The characters in each row. */
  text: string[][] = [];
  readonly #canvas: CellCanvas;
  readonly #reply: (text: string) => void;
  #ink = plainInk();
  #column = 0;
  #row = 0;

  constructor(canvas: CellCanvas, reply: (text: string) => void) {
    this.#canvas = canvas;
    this.#reply = reply;
  }

  async write(output: string): Promise<void> {
    for (const [, mark, parameters, final, kind, string, text] of output.matchAll(TOKENS)) {
      if (text) for (const character of text) this.#print(character);
      else if (final) this.#control(mark + final, parameters.split(";").map(Number));
      else if (kind === "]") await this.#command(string);
    }
  }

  #print(character: string): void {
    const codePoint = character.codePointAt(0) as number;
    const cells = characterWidth(codePoint);
    this.#canvas.write(this.#column, this.#row, codePoint, cells, this.#ink);
    this.text[this.#row] ??= [];
    this.text[this.#row][this.#column] = character;
    this.#column += cells;
  }

  #control(name: string, parameters: number[]): void {
    const [canvas, [first, second]] = [this.#canvas, parameters];
    const erase = (cells: number): void => {
      canvas.fill(this.#column, this.#row, cells, 1, this.#ink.background);
      this.text[this.#row]?.fill(" ", this.#column, this.#column + cells);
    };
    if (name === "m") this.#setInk(parameters);
    else if (name === "H") [this.#row, this.#column] = [(first || 1) - 1, (second || 1) - 1];
    else if (name === "C") this.#column += first || 1;
    else if (name === "X") erase(first || 1);
    else if (name === "J") {
      canvas.fill(0, 0, canvas.columns, canvas.rows, THEME.background);
      this.text = [];
    } else if (name === "n") this.#reply("\x1b[0n");
    else if (name === "c") this.#reply("\x1b[?62c");
    else if (name === ">c") this.#reply("\x1b[>0;0;0c");
    else if (name === ">q") this.#reply("\x1bP>|rastty\x1b\\");
    else if (name === "t" && first === 16) this.#reply(`\x1b[6;${canvas.cell.height};${canvas.cell.width}t`);
  }

  #setInk(codes: number[]): void {
    for (let at = 0; at < codes.length; at++) {
      const code = codes[at];
      const side = Math.floor(code / 10) % 2 ? "foreground" : "background";
      if (code === 0) this.#ink = plainInk();
      else if (code === 1 || code === 22) this.#ink.isBold = code === 1;
      else if (code === 7 || code === 27) this.#ink.isInverse = code === 7;
      else if (code % 10 === 9) this.#ink[side] = THEME[side];
      else if (code % 10 !== 8) this.#ink[side] = PALETTE_RGB[(code % 10) + (code >= 90 ? 8 : 0)];
      else if (codes[++at] === 5) this.#ink[side] = PALETTE_RGB[codes[++at]];
      else this.#ink[side] = pack(codes[++at], codes[++at], codes[++at]);
    }
  }

  /** The question about the background, and images in iTerm2's protocol, which is how a picture at rest comes. */
  async #command(command: string): Promise<void> {
    if (command === "11;?") this.#reply(`\x1b]11;rgb:${THEME.background.toString(16).match(/../g)?.join("/")}\x1b\\`);
    const [, across, down, base64] = IMAGE.exec(command) ?? [];
    if (!base64) return;
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    this.#canvas.showImage(image, this.#column, this.#row, Number(across), Number(down));
    image.close();
  }
}
