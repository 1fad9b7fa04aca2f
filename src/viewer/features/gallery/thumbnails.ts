import { isOutOfMemory, outOfMemory } from "../../../threads/address-space.js";
import { endIdleThreads, Job, NoThreadError } from "../../../threads/job.js";
import { giveWay, type TakeTurn } from "../../frames/frame-loop.js";
import type { ViewerState } from "../../state/state.js";
import type { Input, InputSource } from "../../view/input.js";
import { drawThumbnail, type Thumbnail, type ThumbnailOf, type ThumbnailStyle } from "./thumbnail.js";

interface Attempt {
  readonly source: InputSource;
  readonly stop: AbortController;
}

/** A model that takes longer than this, in milliseconds, lets the others pass. */
const SLOW_MS = 1000;
/** Stopping a model costs a new thread, so it may take as long as this many take to start. */
const SLOW_START_UPS = 8;
/** Of pictures that are not wanted just now, this many pixels are kept: 8 MB. */
const SPARE_PIXELS = 2 ** 21;
/** New pictures are shown this often, in milliseconds, since some terminals are sent the whole screen for each change. */
const SHOWN_MS = 60;

/** The thread waits long for the next model, since the user may scroll at any time. */
const drawing = new Job<ThumbnailOf>("thumbnailOf", { lingerMs: 60_000 });

/**
 * Draws the thumbnails that are wanted, and remembers them. There are two lanes, each for one model at a time: every
 * model starts in the quick one, and moves to the slow one if it takes long. So a huge model holds up only other huge
 * ones, and only one of them is in memory.
 */
export class Thumbnails {
  readonly #state: ViewerState;
  readonly #takeTurn: TakeTurn;
  /** From the least to the most recently wanted. */
  readonly #drawn = new Map<InputSource, Thumbnail>();
  /** Those that have been compared with their files since the last `rest`. */
  #checked = new WeakSet<InputSource>();
  readonly #knownSlow = new WeakSet<InputSource>();
  readonly #lanes: { quick?: Attempt; slow?: Attempt } = {};
  /** The longest that a thread has taken to start, in milliseconds, which tells how slow or busy the machine is. */
  #startUpMs = 0;
  #style: ThumbnailStyle | undefined;
  #onScreen: readonly InputSource[] = [];
  #wanted: readonly InputSource[] = [];
  #announcement: NodeJS.Timeout | undefined;

  constructor(state: ViewerState, takeTurn: TakeTurn) {
    this.#state = state;
    this.#takeTurn = takeTurn;
  }

  of(source: InputSource): Thumbnail | undefined {
    return this.#drawn.get(source);
  }

  /** Has these drawn, in order. Those that are `near` the screen follow, unless they are slow. */
  want(style: ThumbnailStyle, onScreen: readonly InputSource[], near: readonly InputSource[]): void {
    if (JSON.stringify(style) !== JSON.stringify(this.#style)) {
      this.rest();
      this.#drawn.clear();
      this.#style = style;
    }
    [this.#onScreen, this.#wanted] = [onScreen, [...onScreen, ...near]];
    for (const source of this.#wanted) {
      const thumbnail = this.#drawn.get(source);
      if (thumbnail && this.#drawn.delete(source)) this.#drawn.set(source, thumbnail);
    }
    if (this.#lanes.slow && !onScreen.includes(this.#lanes.slow.source)) this.#stop("slow");
    this.#fillLanes();
  }

  /** Stops all work, and ends the threads. */
  rest(): void {
    [this.#onScreen, this.#wanted, this.#checked] = [[], [], new WeakSet()];
    this.#stop("quick");
    this.#stop("slow");
    endIdleThreads();
  }

  #stop(lane: "quick" | "slow"): void {
    this.#lanes[lane]?.stop.abort();
    this.#lanes[lane] = undefined;
  }

  #fillLanes(): void {
    const lanes = this.#lanes;
    const isWaiting = (source: InputSource): boolean => !this.#checked.has(source) && source !== lanes.slow?.source;
    // One that has a picture may well need only a look at its file, which is quick.
    const isSlow = (source: InputSource): boolean => this.#knownSlow.has(source) && !this.#drawn.get(source)?.version;
    lanes.quick ??= this.#start(this.#wanted.find((source) => isWaiting(source) && !isSlow(source)));
    lanes.slow ??= this.#start(this.#onScreen.find((source) => isWaiting(source) && isSlow(source)));
  }

  #start(source: InputSource | undefined): Attempt | undefined {
    if (!source || !this.#style) return undefined;
    const attempt = { source, stop: new AbortController() };
    void this.#draw(attempt, this.#style).then((thumbnail) => {
      if (attempt.stop.signal.aborted) return;
      this.#lanes[this.#lanes.quick === attempt ? "quick" : "slow"] = undefined;
      this.#checked.add(source);
      if (thumbnail) this.#keep(source, thumbnail);
      this.#fillLanes();
    });
    return attempt;
  }

  /** Takes an attempt out of the quick lane: into the slow one if that is free, or else back to wait for it. */
  #letOthersPass(attempt: Attempt): void {
    const lanes = this.#lanes;
    if (lanes.quick !== attempt) return;
    this.#knownSlow.add(attempt.source);
    this.#drawn.delete(attempt.source);
    if (lanes.slow || !this.#onScreen.includes(attempt.source)) this.#stop("quick");
    else [lanes.slow, lanes.quick] = [attempt, undefined];
    this.#fillLanes();
  }

  async #draw(attempt: Attempt, style: ThumbnailStyle): Promise<Thumbnail | undefined> {
    const { source, stop } = attempt;
    const { location } = source;
    const { live, source: openSource } = this.#state.playlist;
    const open = source === openSource ? live?.input : undefined;
    const askedAt = performance.now();
    let timer: NodeJS.Timeout | undefined;
    const onBegun = (): void => {
      this.#startUpMs = Math.max(this.#startUpMs, performance.now() - askedAt);
      const patience = Math.max(SLOW_MS, SLOW_START_UPS * this.#startUpMs);
      timer = setTimeout(() => this.#letOthersPass(attempt), patience).unref();
    };
    const drawHere = (): Promise<Thumbnail> => {
      onBegun();
      return this.#drawHere(attempt, style, open);
    };
    try {
      if (!location || open) return await drawHere();
      const thumbnail = await drawing.run([location, style, this.#drawn.get(source)?.version, onBegun], stop);
      // The renderer's memory never shrinks, but it goes with the thread.
      if (thumbnail?.wasLarge) endIdleThreads();
      return thumbnail;
    } catch (error) {
      if (error instanceof NoThreadError) return await drawHere();
      const cause = isOutOfMemory(error) ? outOfMemory("the input is too large") : (error as Error).message;
      return { failure: `${location?.path}: ${cause}` };
    } finally {
      clearTimeout(timer);
    }
  }

  /** For a scene that is open already, as all of a server's are, or that no other thread can open. */
  async #drawHere({ source, stop }: Attempt, style: ThumbnailStyle, open: Input | undefined): Promise<Thumbnail> {
    const state = this.#state;
    const pause = (): Promise<void> => giveWay(this.#takeTurn);
    let input: Input | undefined;
    try {
      await pause();
      stop.signal.throwIfAborted();
      input =
        open ?? (await source.open({ warn() {}, progress: () => pause().then(() => stop.signal.throwIfAborted()) }));
      const settings = { ...style.settings, detail: state.settings.detail };
      return {
        pixels: await drawThumbnail(
          state,
          input.scene,
          { ...style, settings },
          { progress: pause, signal: stop.signal },
        ),
      };
    } catch (error) {
      return { failure: (error as Error).message };
    } finally {
      if (input) void state.release(input);
    }
  }

  #keep(source: InputSource, thumbnail: Thumbnail): void {
    this.#drawn.set(source, thumbnail);
    const { width = 1, height = 1 } = this.#style?.viewport ?? {};
    for (const oldest of this.#drawn.keys()) {
      if (this.#drawn.size <= this.#wanted.length + SPARE_PIXELS / (width * height)) break;
      if (this.#wanted.includes(oldest)) continue;
      this.#drawn.delete(oldest);
      this.#checked.delete(oldest);
    }
    if (!this.#onScreen.includes(source)) return;
    this.#announcement ??= setTimeout(() => {
      this.#announcement = undefined;
      this.#state.emit("change");
    }, SHOWN_MS);
  }
}
