// A sharp picture takes the place of a still picture's cells, in bands from the top down. Each band is an image of its
// own, so that neither encoding it nor sending it holds up a key, and so that a panel spoils only the bands that it is in.

import type { Framebuffer } from "../../image/framebuffer.js";
import { Memos } from "../../memo/memo.js";
import { type CellGrid, DEFAULT_COLOR, EMPTY } from "../cells.js";
import type { CellEncoder } from "../encoder.js";
import { forgetTextUnder } from "./layers.js";
import { pixelPatchOf } from "./patch.js";
import { type ImageStyle, isRemovable, removeImage, showImage } from "./protocols.js";
import { changedRegion, wholeCells } from "./region.js";

/** xterm remembers 16 images, and each band needs two of `showImage`'s slots. */
const BANDS = 12;
/** In milliseconds: how long a frame may spend on encoding, and how much of the link's time it may take. */
const ENCODING_MS = 8;
const SENDING_MS = 40;
/** The seconds in which the link must carry a picture. One that replaces a sharp picture is in less of a hurry. */
const MOST_SECONDS = { first: 1, later: 3 };

interface Band {
  readonly top: number;
  readonly rows: number;
  /** Which of its cells have text over them. */
  mask: string;
  /** What is to be sent, once it has been encoded. */
  image: string | undefined;
  isDue: boolean;
  /** Of the image that is on the screen. */
  slot: number | undefined;
}

/** The followers of a presentation show the same pictures, so each band is encoded once for all that are alike. */
const encoded = new Memos<Framebuffer, string>(8 * BANDS);

/** Shows the sharp pictures of one still shot. */
export class SharpLayer {
  /** The link is too slow for the picture. */
  isRefused = false;
  readonly #style: ImageStyle;
  readonly #bytesPerMs: number;
  #picture: Framebuffer;
  /** It waits until `#picture` has been sent. */
  #latest: Framebuffer;
  #isAccepted = false;
  #bands: Band[] = [];
  /** By cell: 1 where an image is to be seen. */
  #isCovered = new Uint8Array(0);
  #linkFreeAt = 0;

  constructor(picture: Framebuffer, style: ImageStyle, bytesPerSecond: number) {
    this.#picture = this.#latest = picture;
    this.#style = style;
    this.#bytesPerMs = bytesPerSecond / 1000;
  }

  /** Takes a better picture of the same shot. */
  set picture(picture: Framebuffer) {
    this.#latest = picture;
  }

  /** Whether any of it is on the screen. */
  get isShown(): boolean {
    return this.#bands.some(({ slot }) => slot !== undefined);
  }

  /** The milliseconds until another frame would get further; undefined if all has been sent. */
  get delay(): number | undefined {
    const isDone = this.#latest === this.#picture && !this.#bands.some(({ isDue }) => isDue);
    return isDone ? undefined : Math.max(0, this.#linkFreeAt - performance.now());
  }

  get removal(): string {
    // xterm keeps even erased images, and forgets the highest to make room. Scrolled away, these are the first to go.
    if (this.#style.protocol === "sixel" && this.isShown)
      return `\x1b[${this.#picture.height / this.#style.cell.height}S`;
    return this.#bands.map(({ slot }) => (slot === undefined ? "" : removeImage(this.#style, slot))).join("");
  }

  /** The screen has been cleared. */
  reset(): void {
    this.#bands = [];
  }

  /** `cells` are the coarse picture with `text` over it. Those that an image stands in for are emptied. */
  draw(cells: CellGrid, text: CellGrid, encoder: CellEncoder): void {
    if (this.#bands.length === 0) this.#divide(cells);
    if (this.#latest !== this.#picture && !this.#bands.some(({ isDue }) => isDue)) {
      [this.#picture, this.#isAccepted] = [this.#latest, false];
      for (const band of this.#bands) [band.isDue, band.image] = [true, undefined];
    }
    for (const band of this.#bands) this.#noteText(band, text);
    this.#encodeSome(text);
    const sent = this.#nextToSend();
    const { columns } = cells;
    for (const { top, rows } of sent) this.#isCovered.fill(1, top * columns, (top + rows) * columns);
    for (let index = 0; index < this.#isCovered.length; index++) {
      if (text.glyphs[index] !== EMPTY) this.#isCovered[index] = 0;
      else if (this.#isCovered[index]) cells.set(index, EMPTY, DEFAULT_COLOR, DEFAULT_COLOR);
    }
    encoder.encode(cells);
    for (const band of sent) {
      encoder.out.append((band.image ?? "") + (band.slot === undefined ? "" : removeImage(this.#style, band.slot)));
      [band.slot, band.isDue, band.image] = [this.#nextSlot(band), false, undefined];
      const area = { left: 0, top: band.top, columns, rows: band.rows };
      if (!isRemovable(this.#style)) forgetTextUnder(area, this.#style, cells, encoder);
    }
    if (sent.length > 0) encoder.encode(cells);
  }

  #divide({ columns }: CellGrid): void {
    const allRows = this.#picture.height / this.#style.cell.height;
    const each = Math.ceil(allRows / BANDS);
    this.#isCovered = new Uint8Array(columns * allRows);
    for (let top = 0; top < allRows; top += each) {
      const rows = Math.min(each, allRows - top);
      this.#bands.push({ top, rows, mask: "", image: undefined, isDue: true, slot: undefined });
    }
  }

  #noteText(band: Band, { glyphs, columns }: CellGrid): void {
    const [first, end] = [band.top * columns, (band.top + band.rows) * columns];
    let mask = "";
    // The places where text starts and ends.
    for (let index = first, isText = false; index < end; index++) {
      if (isText === (glyphs[index] !== EMPTY)) continue;
      isText = !isText;
      mask += `${index},`;
    }
    if (mask !== band.mask) [band.mask, band.isDue, band.image] = [mask, true, undefined];
  }

  /** A band's images take turns in two slots, so that the old one can stay until the new one is up. */
  #nextSlot(band: Band): number {
    return band.slot === undefined ? 2 * this.#bands.indexOf(band) : band.slot ^ 1;
  }

  #encodeSome(text: CellGrid): void {
    const end = performance.now() + ENCODING_MS;
    for (const band of this.#bands) {
      if (!band.isDue || band.image !== undefined) continue;
      const key = JSON.stringify([this.#style, this.#nextSlot(band), band.mask]);
      if (!encoded.has(this.#picture, [key]) && performance.now() > end) return;
      band.image = encoded.of(this.#picture, [key], () => this.#encode(band, text));
    }
  }

  #encode(band: Band, text: CellGrid): string {
    const { pixels, width } = this.#picture;
    const { cell } = this.#style;
    const [top, bottom] = [band.top * cell.height, (band.top + band.rows) * cell.height];
    const covered = changedRegion(pixels.subarray(top * width, bottom * width), width);
    if (!covered) return "";
    const { left, right } = wholeCells(covered, cell);
    return showImage(
      pixelPatchOf(pixels, width, { left, top, right, bottom }, text, cell),
      this.#style,
      this.#nextSlot(band),
    );
  }

  /** None of a picture is sent until the size of all of it is known. */
  #nextToSend(): Band[] {
    const due = this.#bands.filter(({ isDue }) => isDue);
    const msFor = ({ image = "" }: Band): number => image.length / this.#bytesPerMs;
    if (!this.#isAccepted) {
      const seconds = due.reduce((sum, band) => sum + msFor(band), 0) / 1000;
      this.isRefused = seconds > (this.isShown ? MOST_SECONDS.later : MOST_SECONDS.first);
      this.#isAccepted = !this.isRefused && due.every(({ image }) => image !== undefined);
    }
    const now = performance.now();
    if (!this.#isAccepted || now < this.#linkFreeAt) return [];
    const sent: Band[] = [];
    let ms = 0;
    for (const band of due) {
      if (band.image === undefined || (ms > 0 && ms + msFor(band) > SENDING_MS)) break;
      sent.push(band);
      ms += msFor(band);
    }
    this.#linkFreeAt = now + ms;
    return sent;
  }
}
