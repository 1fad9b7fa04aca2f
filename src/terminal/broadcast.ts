import type { Framebuffer } from "../image/framebuffer.js";
import { CellGrid } from "./cells.js";
import type { ColorDepth } from "./color-depth.js";
import { CellEncoder } from "./encoder.js";
import type { GlyphSet, PixelProtocol } from "./glyph-sets.js";
import { pictureToCells } from "./glyphs/index.js";
import { LEAST_TOLERANCE, MOST_TOLERANCE } from "./pacer.js";
import { BEGIN_UPDATE, cover, END_UPDATE } from "./screen.js";

export interface BroadcastFrame {
  readonly picture: Framebuffer;
  /** Text over the picture, in a grid of the window's size. */
  readonly overlay: CellGrid;
  /** A moving frame may be a little off in colour. */
  readonly moving: boolean;
}

/** What decides the cells that a terminal shows for a frame. */
export interface Reception {
  readonly glyphs: Exclude<GlyphSet, PixelProtocol>;
  readonly depth: ColorDepth;
  readonly background: number | undefined;
  readonly hasVgaColors: boolean;
  /** The terminal's link is narrow, so it gets moving frames in rougher colours. */
  readonly isRough: boolean;
}

/** Bytes for a terminal, and the cells that it shows after them. Both are shared, and are never changed. */
export interface Update {
  readonly bytes: Uint8Array;
  readonly shown: CellGrid;
}

/** A feed that no terminal has asked for in this many frames is dropped. */
const UNUSED_FRAMES = 60;

/**
 * Encodes frames for many terminals of one size. Those that receive alike share a feed, and those on a feed that last
 * took the same frame share the very bytes. So a terminal may skip any frame, and is in step again with the next it takes.
 */
export class Broadcast {
  readonly #feeds = new Map<string, Feed>();
  #frame: BroadcastFrame | undefined;

  /** The frame must stay as it is until the next. */
  set frame(frame: BroadcastFrame) {
    this.#frame = frame;
    for (const [key, feed] of this.#feeds) if (++feed.unusedFrames > UNUSED_FRAMES) this.#feeds.delete(key);
  }

  get frame(): BroadcastFrame | undefined {
    return this.#frame;
  }

  /** Brings a terminal to the latest frame. `shown` is from its last update; without one, its screen is cleared first. */
  update(reception: Reception, shown: CellGrid | undefined): Update | undefined {
    const { glyphs, depth, background, hasVgaColors, isRough } = reception;
    const key = `${glyphs} ${depth} ${background} ${hasVgaColors} ${isRough}`;
    const feed = this.#feeds.get(key) ?? new Feed(reception);
    this.#feeds.set(key, feed);
    return this.#frame && feed.update(this.#frame, shown);
  }
}

/** The screen of a terminal that takes every frame, and the ways to it from other screens. */
class Feed {
  unusedFrames = 0;
  readonly #reception: Reception;
  readonly #encoder = new CellEncoder();
  #frame: BroadcastFrame | undefined;
  #shown: CellGrid | undefined;
  /** To the latest frame, by what a terminal shows now. */
  readonly #updates = new Map<CellGrid | undefined, Update>();

  constructor(reception: Reception) {
    this.#reception = reception;
  }

  update(frame: BroadcastFrame, from: CellGrid | undefined): Update {
    this.unusedFrames = 0;
    const shown = this.#shown && frame === this.#frame ? this.#shown : this.#advance(frame);
    // Exactly, so that this terminal then agrees with the others in every cell.
    const update = this.#updates.get(from) ?? { bytes: this.#encode(from, shown, 0).bytes, shown };
    this.#updates.set(from, update);
    return update;
  }

  #advance(frame: BroadcastFrame): CellGrid {
    const { picture, overlay, moving } = frame;
    const cells = new CellGrid(overlay.columns, overlay.rows);
    pictureToCells(picture, cells, this.#reception);
    cover(cells, overlay, this.#reception.depth);
    const tolerance = this.#reception.isRough ? MOST_TOLERANCE : LEAST_TOLERANCE;
    const update = this.#encode(this.#shown, cells, moving ? tolerance : 0);
    this.#updates.clear();
    this.#updates.set(this.#shown, update);
    [this.#frame, this.#shown] = [frame, update.shown];
    return update.shown;
  }

  #encode(from: CellGrid | undefined, to: CellGrid, tolerance: number): Update {
    const encoder = this.#encoder;
    const { out } = encoder;
    out.append(BEGIN_UPDATE);
    const shown = from ? encoder.resumeFrom(from) : encoder.clear(to.columns, to.rows);
    encoder.encode(to, tolerance);
    if (out.length === BEGIN_UPDATE.length) out.length = 0;
    else out.append(END_UPDATE);
    return { bytes: out.take(), shown };
  }
}
