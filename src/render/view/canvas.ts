import { type Color, scaleColor } from "../../image/color.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { Kernel } from "../../kernel/kernel.js";
import { FILM_TILE_BYTES, TILE_HEIGHT, TILE_WIDTH } from "../../kernel/layout.js";
import { writeFrame } from "../../kernel/write.js";
import type { Rectangle } from "../../math/vec2.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import type { Film } from "../films/film.js";
import type { Heap } from "../heap.js";
import type { Slice } from "./lens.js";

/** Bytes after each row. Fills run a few samples past a row's end, and must not touch another thread's row. */
const ROW_PADDING = 64;
/** How many rows leave the canvas in one copy. */
const PACKED_ROWS = 50;

/** A depth and a triangle's id for each sample. */
interface Layer {
  readonly depths: number;
  readonly ids: number;
}

/** The buffers that frames of one size are drawn in. Between frames only the touched tiles are cleared. */
export class Canvas {
  readonly tileColumns: number;
  readonly tileRows: number;
  /** All samples. */
  readonly area: Rectangle;
  readonly #heap: Heap;
  readonly #slice: Slice;
  readonly #sampleStride: number;
  readonly #pixelStride: number;
  readonly #blocks: number[] = [];
  readonly #main: Layer;
  readonly #pixels: number;
  readonly #pixelDepths: number;
  /** Some rows of pixels on their way out. */
  readonly #packed: number;
  readonly #marks: number;
  readonly #tileMirrors: number;
  /** Made when a mirror is first drawn. Mirrors never share a sample, so one layer serves all their passes. */
  #mirrored: Layer | undefined;
  /** One after another, each with colours and then depths. They are made when something is first drawn on one. */
  #underlays = 0;
  /** Whether the passes that draw pixels are drawing on it. */
  isOnUnderlay = false;
  #film = 0;
  occlusionMap = 0;
  #background: string | undefined;

  constructor(heap: Heap, slice: Slice) {
    const { width, rows, aa } = slice;
    this.#heap = heap;
    this.#slice = slice;
    this.area = { left: 0, top: 0, right: width * aa, bottom: rows * aa };
    this.tileColumns = Math.ceil(width / TILE_WIDTH);
    this.tileRows = Math.ceil(rows / TILE_HEIGHT);
    this.#sampleStride = 4 * this.tileColumns * TILE_WIDTH * aa + ROW_PADDING;
    this.#pixelStride = 4 * this.tileColumns * TILE_WIDTH;
    this.#main = { depths: this.#allocateSamples(), ids: this.#allocateSamples() };
    this.#pixels = this.#allocate(this.#pixelBytes);
    this.#pixelDepths = this.#allocate(this.#pixelBytes);
    this.#packed = this.#allocate(this.#pixelStride * Math.min(rows, PACKED_ROWS));
    this.#marks = this.#allocate(this.#tileCount);
    this.#tileMirrors = this.#allocate(4 * this.#tileCount);
    this.attach();
  }

  /** Points the frame record at this canvas. */
  attach(): void {
    const { width, rows, aa } = this.#slice;
    writeFrame(this.#heap, {
      width,
      height: rows,
      aa,
      sampleStride: this.#sampleStride,
      pixelStride: this.#pixelStride,
      tileColumns: this.tileColumns,
      tileRows: this.tileRows,
      marks: this.#marks,
      tileMirrors: this.#tileMirrors,
    });
    this.#usePixels(false);
  }

  get #tileCount(): number {
    return this.tileColumns * this.tileRows;
  }

  get #pixelBytes(): number {
    return this.#pixelStride * this.tileRows * TILE_HEIGHT;
  }

  fits({ width, rows, aa }: Slice): boolean {
    return width === this.#slice.width && rows === this.#slice.rows && aa === this.#slice.aa;
  }

  clear(kernel: Kernel, background: Color | undefined): void {
    const heap = this.#heap;
    if (this.#background !== String(background)) this.markAll();
    this.#background = String(background);
    writeFrame(heap, { background: withAlpha(background), film: 0, underlay: 0, mirroredUnderlayCount: 0 });
    this.#usePixels(false);
    this.useMainLayer();
    kernel.clearMarkedTiles();
  }

  useMainLayer(): void {
    writeFrame(this.#heap, this.#main);
  }

  /** Keeps every tile's sums until they are resolved, so that later passes can add to them or change them. */
  keepFilm(): void {
    this.#film ||= this.#allocate(this.#tileCount * FILM_TILE_BYTES);
    writeFrame(this.#heap, { film: this.#film });
  }

  /** Copies the picture's rows from `first` to before `end` between a film and the kept sums. `top` is the canvas's first. */
  exchangeFilm({ sums, width }: Film, top: number, first: number, end: number, way: "load" | "save"): void {
    const { floats } = this.#heap;
    for (let y = first - top; y < end - top; y++) {
      for (let x = 0; x < width; x += TILE_WIDTH) {
        const tile = Math.floor(y / TILE_HEIGHT) * this.tileColumns + x / TILE_WIDTH;
        const kept = (this.#film + tile * FILM_TILE_BYTES) / 4 + 4 * TILE_WIDTH * (y % TILE_HEIGHT);
        const [own, length] = [4 * ((y + top) * width + x), 4 * Math.min(TILE_WIDTH, width - x)];
        if (way === "load") floats.set(sums.subarray(own, own + length), kept);
        else sums.set(floats.subarray(kept, kept + length), own);
      }
    }
  }

  /** Marks every tile as touched, so that each is resolved, and cleared before the next frame. */
  markAll(): void {
    this.#heap.bytes.fill(1, this.#marks, this.#marks + this.#tileCount);
  }

  /** The address of zeroed room for ambient occlusion, which is kept for the next frame. */
  emptyOcclusionMap(bytes: number): number {
    this.occlusionMap = this.#empty(this.occlusionMap, bytes);
    return this.occlusionMap;
  }

  emptyMirroredUnderlays(count: number): void {
    this.#underlays = this.#empty(this.#underlays, 2 * (1 + count) * this.#pixelBytes);
    writeFrame(this.#heap, { mirroredUnderlayCount: count });
  }

  /** Makes the buffers that mirrors' passes need. */
  prepareForMirrors(): void {
    if (this.#mirrored) return;
    this.#mirrored = { depths: this.#allocateSamples(), ids: this.#allocateSamples() };
    writeFrame(this.#heap, { mirrorKeys: this.#allocateSamples(), mirrorWeights: this.#allocateSamples() });
  }

  useMirrorLayer(): void {
    writeFrame(this.#heap, this.#mirrored as Layer);
  }

  /** Empties the first underlay, and has `draw` draw on it in place of the picture. Rays meet it from then on. */
  drawOnUnderlay(draw: () => void): void {
    this.#underlays = this.#empty(this.#underlays, 2 * this.#pixelBytes);
    this.#usePixels(true);
    draw();
    this.#usePixels(false);
    writeFrame(this.#heap, { underlay: this.#underlays, toUnderlayDepths: this.#pixelBytes });
  }

  /** For each mirror that the last pass saw, the samples of the tiles that it was seen in. */
  takeMirrorAreas(): Map<number, Rectangle> {
    const tiles = this.#heap.ints.subarray(this.#tileMirrors / 4, this.#tileMirrors / 4 + this.#tileCount);
    const [width, height] = [TILE_WIDTH * this.#slice.aa, TILE_HEIGHT * this.#slice.aa];
    const areas = new Map<number, Rectangle>();
    for (let tile = 0; tile < tiles.length; tile++) {
      for (let mirrors = tiles[tile]; mirrors !== 0; mirrors &= mirrors - 1) {
        const mirror = 31 - Math.clz32(mirrors & -mirrors);
        const left = (tile % this.tileColumns) * width;
        const top = Math.floor(tile / this.tileColumns) * height;
        const area = areas.get(mirror);
        areas.set(mirror, {
          left: Math.min(left, area?.left ?? left),
          top: area?.top ?? top,
          right: Math.min(this.area.right, Math.max(left + width, area?.right ?? 0)),
          bottom: Math.min(this.area.bottom, top + height),
        });
      }
    }
    tiles.fill(0);
    return areas;
  }

  /** Lets the next lines be drawn over all the lines, points and splats so far. */
  clearPixelDepths(): void {
    this.#heap.zero(this.#pixelDepths, this.#pixelBytes);
  }

  /** The nearest thing at a pixel of a canvas with one sample a pixel. A depth of 0 means nothing; only a triangle has an id. */
  probe(x: number, y: number): { depth: number; id: number | undefined } {
    const { floats, ints } = this.#heap;
    const sample = y * this.#sampleStride + 4 * x;
    const inFront = floats[(this.#pixelDepths + y * this.#pixelStride + 4 * x) / 4];
    if (inFront) return { depth: inFront, id: undefined };
    return { depth: floats[(this.#main.depths + sample) / 4], id: ints[(this.#main.ids + sample) / 4] };
  }

  /** Copies the target's rows from `first` to before `end`, given which of them is this canvas's first. */
  copyTo(kernel: Kernel, target: Framebuffer, top: number, first: number, end: number): void {
    const destination = Buffer.from(target.data.buffer, target.data.byteOffset, target.data.length);
    const rowBytes = 4 * target.width;
    const hasGaps = rowBytes !== this.#pixelStride;
    const rowsAtOnce = hasGaps ? PACKED_ROWS : end - first;
    for (let y = first; y < end; y += rowsAtOnce) {
      const rows = Math.min(rowsAtOnce, end - y);
      const pixels = this.#pixels + (y - top) * this.#pixelStride;
      if (hasGaps) kernel.packRows(this.#packed, pixels, rows);
      const from = hasGaps ? this.#packed : pixels;
      // Filling is a plain memcpy, where `set` leaves shared memory a word at a time. It is too slow to call for each row.
      destination.fill(this.#heap.bytes.subarray(from, from + rows * rowBytes), y * rowBytes, (y + rows) * rowBytes);
    }
  }

  /** The reverse of `copyTo`. */
  copyFrom({ data, width }: Framebuffer, top: number, first: number, end: number): void {
    for (let y = first; y < end; y++) {
      this.#heap.bytes.set(
        data.subarray(4 * y * width, 4 * (y + 1) * width),
        this.#pixels + (y - top) * this.#pixelStride,
      );
    }
    this.markAll();
  }

  free(): void {
    this.#heap.free(...this.#blocks);
  }

  #usePixels(isOnUnderlay: boolean): void {
    const pixels = isOnUnderlay ? this.#underlays : this.#pixels;
    this.isOnUnderlay = isOnUnderlay;
    writeFrame(this.#heap, { pixels, pixelDepths: isOnUnderlay ? pixels + this.#pixelBytes : this.#pixelDepths });
  }

  /** Returns the address of so many zeroed bytes: the given block's, unless that is too small. */
  #empty(block: number, bytes: number): number {
    if (bytes > this.#heap.sizeOf(block)) return this.#allocate(bytes);
    this.#heap.zero(block, bytes);
    return block;
  }

  #allocateSamples(): number {
    return this.#allocate(this.#sampleStride * this.tileRows * TILE_HEIGHT * this.#slice.aa);
  }

  #allocate(bytes: number): number {
    const address = this.#heap.allocate(bytes);
    this.#blocks.push(address);
    return address;
  }
}

export const withAlpha = (color: Color | undefined): Vec4 =>
  color ? vec4.fromPoint(scaleColor(color, 1)) : [0, 0, 0, 0];
