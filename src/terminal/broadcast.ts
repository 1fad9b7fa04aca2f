import type { Framebuffer } from "../image/framebuffer.js";
import { CellGrid } from "./cells.js";
import { CellEncoder } from "./encoder.js";
import { type CellStyle, pictureToCells } from "./glyphs/index.js";
import { LEAST_TOLERANCE } from "./pacer.js";
import { RateControl } from "./rate-control.js";
import { BEGIN_UPDATE, cover, END_UPDATE } from "./screen.js";

export interface BroadcastFrame {
  readonly picture: Framebuffer;
  /** Text over the picture, in a grid of the window's size. */
  readonly overlay: CellGrid;
  /** A moving frame may be a little off in colour. */
  readonly moving: boolean;
}

/** What decides the cells that a terminal shows for a frame. */
export interface Reception extends CellStyle {
  /** The bytes that a moving frame may take. It comes from a `SharedBudget`, so that many have the same. */
  readonly budget: number;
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
    const { glyphs, depth, background, hasVgaColors, budget } = reception;
    const key = `${glyphs} ${depth} ${background} ${hasVgaColors} ${budget}`;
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
  readonly #rateControl = new RateControl(this.#encoder);
  readonly #catchUpEncoder = new CellEncoder();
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
    const update = this.#updates.get(from) ?? this.#catchUp(from, shown);
    this.#updates.set(from, update);
    return update;
  }

  /** Exactly, so that the terminal then agrees with the others in every cell. */
  #catchUp(from: CellGrid | undefined, shown: CellGrid): Update {
    const encoder = this.#catchUpEncoder;
    return { bytes: updateBy(encoder, from, shown, () => encoder.encode(shown)).bytes, shown };
  }

  #advance(frame: BroadcastFrame): CellGrid {
    const { picture, overlay, moving } = frame;
    const cells = new CellGrid(overlay.columns, overlay.rows);
    pictureToCells(picture, cells, this.#reception);
    cover(cells, overlay, this.#reception.depth);
    const { budget, background } = this.#reception;
    const update = updateBy(this.#encoder, this.#shown, cells, () => {
      if (moving) this.#rateControl.encodeMoving(cells, { budget, tolerance: LEAST_TOLERANCE, background });
      else this.#encoder.settle(cells);
    });
    this.#updates.clear();
    this.#updates.set(this.#shown, update);
    [this.#frame, this.#shown] = [frame, update.shown];
    return update.shown;
  }
}

/** What `encode` writes for a screen that shows `from`, or else is cleared. */
function updateBy(encoder: CellEncoder, from: CellGrid | undefined, size: CellGrid, encode: () => void): Update {
  const { out } = encoder;
  out.append(BEGIN_UPDATE);
  const shown = from ? encoder.resumeFrom(from) : encoder.clear(size.columns, size.rows);
  encode();
  if (out.length === BEGIN_UPDATE.length) out.length = 0;
  else out.append(END_UPDATE);
  return { bytes: out.take(), shown };
}
