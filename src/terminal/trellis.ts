import { type CellColor, type CellGrid, DEFAULT_COLOR, EMPTY, PALETTE, TWO_TONE } from "./cells.js";
import { nearestColor, PALETTE_RGB } from "./palette.js";
import { blueOf, greenOf, pack, redOf } from "./rgb.js";

/** What is done with a cell: left as it is; a space; its block; the block's complement; or what `Pen.draw` does. */
export const [KEEP, SOLID, BLOCK, COMPLEMENT, AS_USUAL] = [0, 1, 2, 3, 4];

/** How error is traded for bytes in one frame. */
export interface Trade {
  /** The squared error that a byte must remove to be worth sending. */
  readonly price: number;
  /** For each cell, how much its error counts. */
  readonly weights: Float32Array;
  /** The terminal's background as 0xrrggbb, if it is known. */
  readonly background: number | undefined;
}

/** About how many bytes each thing takes. A colour is one part of a style. */
const BYTES = { space: 1, block: 3, move: 5, style: 2, rgb: 16, palette: 9, default: 3 };
/** How many of the best ways to reach a cell are followed further. */
const BEAM = 6;
/** A new colour is the mean of at most this many cells ahead. */
const LOOKAHEAD = 12;
/** A patch of the wrong hue stands out more than one of the wrong lightness. */
const HUE_WEIGHT = 1;
/** To save time, a cell's error must be worth this many bytes before drawing it is tried, or a new colour for it. */
const WORTH_DRAWING = 2;
const WORTH_A_COLOR = 4;
const NEVER = 1e12;

/**
 * Finds the way to send a row of blocks for which `error + price * bytes` is least, by Viterbi's algorithm. What a
 * cell costs depends on the cells before it only through the colours that they leave the terminal set to, and on
 * whether the cursor has to move. So for each cell, only the cheapest way to each such state is kept, as a node.
 */
export class Trellis {
  /** For each column, what to do and in which colours. */
  readonly actions: Uint8Array;
  readonly foregrounds: Int32Array;
  readonly backgrounds: Int32Array;

  // The nodes. Each step has `BEAM` places, and those from `#first` up to `#end` are the latest step's.
  readonly #cost: Float64Array;
  readonly #parent: Int32Array;
  readonly #action: Uint8Array;
  readonly #foreground: Int32Array;
  readonly #background: Int32Array;
  #first = 0;
  #end = 0;
  /** The column of each step. Cells that are plainly best kept take none. */
  readonly #columnOf: Int32Array;
  /** For each column, and two more, the error if it is kept. */
  readonly #kept: Float64Array;

  #price = 0;
  #paper = DEFAULT_COLOR;
  // The cell in hand.
  #ink = DEFAULT_COLOR;
  #rest = DEFAULT_COLOR;
  #weight = 1;
  #isAfterGap = true;

  constructor(readonly columns: number) {
    const nodes = (columns + 1) * BEAM;
    this.actions = new Uint8Array(columns);
    this.foregrounds = new Int32Array(columns);
    this.backgrounds = new Int32Array(columns);
    this.#cost = new Float64Array(nodes);
    this.#parent = new Int32Array(nodes);
    this.#action = new Uint8Array(nodes);
    this.#foreground = new Int32Array(nodes);
    this.#background = new Int32Array(nodes);
    this.#columnOf = new Int32Array(columns + 1);
    this.#kept = new Float64Array(columns + 2);
  }

  /** Plans the row that starts at the cell `start`, for a terminal that is set to these colours. */
  plan(cells: CellGrid, shown: CellGrid, start: number, trade: Trade, foreground: number, background: number): void {
    this.#price = trade.price;
    this.#paper = trade.background ?? DEFAULT_COLOR;
    this.#first = this.#end = 0;
    this.#offer(0, KEEP, unlessThemed(foreground), unlessThemed(background), 0);
    this.#isAfterGap = true;
    const kept = this.#kept;
    for (let column = 0, index = start; column < this.columns; column++, index++) {
      kept[column] = trade.weights[index] * this.#errorIfKept(cells, shown, index);
    }
    const worthDrawing = WORTH_DRAWING * trade.price;
    for (let column = 0, index = start; column < this.columns; column++, index++) {
      const isNeeded = kept[column] > worthDrawing;
      // A cell that is good enough is drawn only on the way to one that is not.
      const leadsOn = !this.#isAfterGap && (kept[column + 1] > worthDrawing || kept[column + 2] > worthDrawing);
      if (!isNeeded && !leadsOn) {
        this.#isAfterGap = true;
        continue;
      }
      this.#weight = trade.weights[index];
      this.#step(cells, kept[column], index, start + this.columns);
      this.#columnOf[this.#first / BEAM] = column;
      this.#isAfterGap = false;
    }
    this.actions.fill(KEEP);
    for (let node = this.#cheapest(this.#first, this.#end); node >= BEAM; node = this.#parent[node]) {
      const column = this.#columnOf[(node / BEAM) | 0];
      this.actions[column] = this.#action[node];
      this.foregrounds[column] = this.#foreground[node];
      this.backgrounds[column] = this.#background[node];
    }
  }

  #step(cells: CellGrid, kept: number, index: number, rowEnd: number): void {
    const first = this.#first;
    const end = this.#end;
    const best = this.#cheapest(first, end);
    this.#first = this.#end = first + BEAM;
    if (!isPlannable(cells, index)) {
      this.#offer(best, AS_USUAL, DEFAULT_COLOR, DEFAULT_COLOR, this.#cost[best]);
      return;
    }
    this.#ink = cells.foregrounds[index];
    this.#rest = cells.backgrounds[index];
    // A node that is further behind than a change of colours costs can never catch up.
    const limit = this.#cost[best] + this.#price * (BYTES.rgb + BYTES.palette);
    for (let node = first; node < end; node++) {
      if (this.#cost[node] > limit) continue;
      if (kept < NEVER)
        this.#offer(node, KEEP, this.#foreground[node], this.#background[node], this.#cost[node] + kept);
      this.#draw(node, this.#foreground[node], this.#background[node]);
    }
    if (kept > WORTH_A_COLOR * this.#price) this.#tryNewColors(best, cells, index, rowEnd);
  }

  #tryNewColors(from: number, cells: CellGrid, index: number, rowEnd: number): void {
    const { foregrounds, backgrounds } = cells;
    const foreground = this.#foreground[from];
    const background = this.#background[from];
    const isSplit = this.#weight * this.#error(this.#ink, this.#rest) > 8 * this.#price;
    if (!isSplit && (this.#ink === DEFAULT_COLOR) === (this.#rest === DEFAULT_COLOR)) {
      this.#draw(from, foreground, this.#colorAhead(foregrounds, backgrounds, index, rowEnd));
      return;
    }
    const ink = this.#colorAhead(foregrounds, foregrounds, index, rowEnd);
    const rest = this.#colorAhead(backgrounds, backgrounds, index, rowEnd);
    this.#draw(from, foreground, ink);
    this.#draw(from, foreground, rest);
    this.#draw(from, ink, background);
    this.#draw(from, rest, background);
    this.#draw(from, rest, ink);
    this.#draw(from, ink, rest);
  }

  /** Offers the best way to draw the cell in two colours. */
  #draw(from: number, foreground: CellColor, background: CellColor): void {
    const price = this.#price;
    const weight = this.#weight;
    const inkBehind = weight * this.#error(this.#ink, background);
    const restBehind = weight * this.#error(this.#rest, background);
    let action = SOLID;
    let least = inkBehind + restBehind + price * BYTES.space;
    // As a foreground, the default colour is the terminal's ink.
    if (foreground !== DEFAULT_COLOR && least > price * BYTES.block) {
      const complement = weight * this.#error(this.#rest, foreground) + inkBehind + price * BYTES.block;
      const block = weight * this.#error(this.#ink, foreground) + restBehind + price * BYTES.block;
      if (Math.min(complement, block) < least) action = complement <= block ? COMPLEMENT : BLOCK;
      least = Math.min(least, complement, block);
    }
    if (least >= NEVER) return;
    let bytes = foreground === this.#foreground[from] ? 0 : bytesOf(foreground);
    if (background !== this.#background[from]) bytes += bytesOf(background);
    if (bytes > 0) bytes += BYTES.style;
    if (this.#isAfterGap || this.#action[from] === KEEP) bytes += BYTES.move;
    this.#offer(from, action, foreground, background, this.#cost[from] + least + price * bytes);
  }

  /** Adds a node to the latest step, in place of a dearer one with the same state or, if there is no room, the dearest. */
  #offer(parent: number, action: number, foreground: CellColor, background: CellColor, cost: number): void {
    const costs = this.#cost;
    let place = this.#first;
    let isSame = false;
    for (let node = place; node < this.#end && !isSame; node++) {
      isSame =
        this.#background[node] === background &&
        this.#foreground[node] === foreground &&
        (this.#action[node] === KEEP) === (action === KEEP);
      if (isSame || costs[node] > costs[place]) place = node;
    }
    if (!isSame && this.#end < this.#first + BEAM) place = this.#end++;
    else if (costs[place] <= cost) return;
    costs[place] = cost;
    this.#parent[place] = parent;
    this.#action[place] = action;
    this.#foreground[place] = foreground;
    this.#background[place] = background;
  }

  #cheapest(first: number, end: number): number {
    let best = first;
    for (let node = first + 1; node < end; node++) if (this.#cost[node] < this.#cost[best]) best = node;
    return best;
  }

  #errorIfKept(cells: CellGrid, shown: CellGrid, index: number): number {
    if (cells.glyphs[index] === EMPTY) return shown.glyphs[index] === EMPTY ? 0 : NEVER;
    if (!isPlannable(cells, index) || !isPlannable(shown, index)) return NEVER;
    const wantedInk = cells.foregrounds[index];
    const wantedRest = cells.backgrounds[index];
    const ink = shown.foregrounds[index];
    const rest = shown.backgrounds[index];
    const error = this.#error(wantedInk, ink) + this.#error(wantedRest, rest);
    if (cells.glyphs[index] === shown.glyphs[index] || ink === rest) return error;
    // Blocks of two shapes: any part of one may lie over any part of the other.
    return Math.max(error, this.#error(wantedInk, rest) + this.#error(wantedRest, ink));
  }

  #error(wanted: CellColor, shown: CellColor): number {
    if (wanted === shown) return 0;
    // Paint where the picture has none would be a trail.
    if (wanted === DEFAULT_COLOR) return NEVER;
    const seen = shown === DEFAULT_COLOR ? this.#paper : shown;
    return seen === DEFAULT_COLOR ? NEVER : squaredError(rgbOf(wanted), rgbOf(seen));
  }

  /** A colour for the run of cells that starts here: their mean, as far as one colour is worth keeping. */
  #colorAhead(upper: Int32Array, lower: Int32Array, index: number, rowEnd: number): CellColor {
    const own = upper[index];
    if (own === DEFAULT_COLOR) return own;
    const reach = (this.#price * BYTES.rgb) / this.#weight;
    const end = Math.min(rowEnd, index + LOOKAHEAD);
    let red = 0;
    let green = 0;
    let blue = 0;
    let count = 0;
    let mean = 0;
    for (let at = index; at < end && upper[at] !== DEFAULT_COLOR && lower[at] !== DEFAULT_COLOR; at++) {
      const a = rgbOf(upper[at]);
      const b = rgbOf(lower[at]);
      if (count > 0 && squaredError(a, mean) + squaredError(b, mean) > reach) break;
      red += redOf(a) + redOf(b);
      green += greenOf(a) + greenOf(b);
      blue += blueOf(a) + blueOf(b);
      count += 2;
      mean = pack(red / count + 0.5, green / count + 0.5, blue / count + 0.5);
    }
    const listed = nearestColor(mean, "256");
    // A picture that is in the palette's colours may be for a terminal that has no others.
    if (own >= PALETTE) return listed;
    const saving = this.#price * (BYTES.rgb - BYTES.palette);
    return this.#weight * LOOKAHEAD * squaredError(mean, rgbOf(listed)) < saving ? listed : rounded(mean);
  }
}

/** The first 16 colours differ from one terminal to the next, so their error is not known. */
const isThemed = (color: CellColor): boolean => color >> 4 === PALETTE >> 4;
const unlessThemed = (color: CellColor): CellColor => (isThemed(color) ? DEFAULT_COLOR : color);

function isPlannable({ glyphs, foregrounds, backgrounds }: CellGrid, index: number): boolean {
  if (glyphs[index] === EMPTY) return true;
  return (glyphs[index] & TWO_TONE) !== 0 && !isThemed(foregrounds[index]) && !isThemed(backgrounds[index]);
}

const rgbOf = (color: CellColor): number => (color < PALETTE ? color : PALETTE_RGB[color & 255]);

const bytesOf = (color: CellColor): number =>
  color === DEFAULT_COLOR ? BYTES.default : color < PALETTE ? BYTES.rgb : BYTES.palette;

/** An error of n levels in every channel gives n². */
function squaredError(a: number, b: number): number {
  const red = redOf(a) - redOf(b);
  const green = greenOf(a) - greenOf(b);
  const blue = blueOf(a) - blueOf(b);
  const hue = (red - green) * (red - green) + (blue - green) * (blue - green);
  return (3 * red * red + 4 * green * green + 2 * blue * blue) / 9 + HUE_WEIGHT * hue;
}

/** To fewer levels of lightness and of hue, so that the same codes come again and a link that compresses gains. */
function rounded(color: number): number {
  const green = Math.min(255, (greenOf(color) + 2) & ~3);
  const beside = (channel: number): number =>
    Math.max(0, Math.min(255, green + 3 * Math.round((channel - greenOf(color)) / 3)));
  return pack(beside(redOf(color)), green, beside(blueOf(color)));
}
