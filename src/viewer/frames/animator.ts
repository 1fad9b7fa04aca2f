import type { Framebuffer, SharpPicture } from "../../image/framebuffer.js";
import { letEventsThrough } from "../../threads/steps.js";
import type { LiveView } from "../state/live-view.js";
import type { ViewerState } from "../state/state.js";
import { sceneOptions } from "../view/render-options.js";
import type { View } from "../view/view.js";
import type { ScreenFormat } from "./cell-viewport.js";
import { breaksForKeys, FrameLoop, type Pending, type TakeTurn } from "./frame-loop.js";
import { Painter } from "./painter.js";
import { Playhead } from "./playhead.js";
import { uncovered } from "./uncovered.js";

/** Where the frames go: a terminal, or a box on a blessed screen. */
export interface FrameTarget {
  /** After a no, nothing happens until the next `request`. */
  mayDraw(): boolean;
  /** What the next picture is for. */
  measure(): ScreenFormat;
  show(picture: Framebuffer): void;
}

/** While a picture is being refined, it is shown this often, in milliseconds. */
const REFINEMENT_SHOWN_MS = 100;

/** Turns a viewer's state into frames for as long as it changes or moves: lets time pass, paints, and shows. */
export class Animator {
  readonly #state: ViewerState;
  readonly #target: FrameTarget;
  readonly #painter: Painter;
  readonly #takeTurn: TakeTurn;
  readonly #loop: FrameLoop;
  readonly #playhead: Playhead;
  /** Something has changed since a frame was last shown. */
  #isStale = true;
  #shownAt = 0;
  /** Ends a frame's break. A viewer that has closed gets no more turns, and its host waits for that frame. */
  #resume: (() => void) | undefined;
  /** The last view that could be drawn, until it has been gone back to. */
  #lastGood: { readonly live: LiveView; view?: View } | undefined;

  /** It runs until it is stopped or the state is closed. */
  constructor(state: ViewerState, target: FrameTarget, fps: number, takeTurn: TakeTurn = (work) => work()) {
    this.#state = state;
    this.#target = target;
    this.#takeTurn = takeTurn;
    this.#playhead = new Playhead(state.renderer);
    this.#painter = new Painter(state.renderer, takeTurn, this.request, (message) => state.warn(message));
    this.#loop = new FrameLoop(fps, takeTurn, {
      mayDraw: () => target.mayDraw(),
      draw: (seconds) =>
        this.#drawFrame(seconds).catch((error) => {
          state.reportFault(error);
          return "nothing";
        }),
    });
    state.on("change", this.request).once("close", this.stop);
  }

  get pending(): Pending {
    if (this.#state.cover) return "nothing";
    return this.#state.live?.moving ? "motion" : this.#painter.finished ? "nothing" : "refinement";
  }

  /** Whether another picture is about to follow the last. Work on `sharp` does not count. */
  get isChanging(): boolean {
    return this.pending === "motion" || (this.pending === "refinement" && this.#painter.isRefining);
  }

  /** The last picture at the screen's `sharpSize`, once it has been at rest for long enough to be drawn. */
  get sharp(): SharpPicture | undefined {
    return this.#painter.sharp;
  }

  /** Frames a second of late; 0 at rest. */
  get rate(): number {
    return this.#state.live?.moving ? this.#loop.rate : 0;
  }

  /** What the picture waits for, to tell the user. */
  get notice(): string | undefined {
    return this.#painter.notice;
  }

  /** Has a frame shown soon. */
  readonly request = (): void => {
    this.#isStale = true;
    this.#loop.request();
  };

  readonly stop = (): void => {
    this.#state.off("change", this.request).off("close", this.stop);
    this.#loop.stop();
    this.#resume?.();
    this.#playhead.leave();
    this.#painter.forget();
    this.#lastGood = undefined;
  };

  /** Reads the scene that is due, and prepares it here, since the painter would show nothing meanwhile. */
  async #seek(live: LiveView): Promise<void> {
    const { shot } = live;
    const observer = { warn: (message: string) => this.#state.warn(message), progress: letEventsThrough };
    const scene = await this.#playhead.seek(shot, observer);
    if (scene === shot.scene || shot.input !== live.input || this.#state.live !== live) return;
    await this.#state.renderer.prepare(scene, observer, sceneOptions({ ...shot, scene }));
    live.frame = scene;
  }

  /** Goes back to the last view that could be drawn, and holds it still. A scene that has had none is a bad input. */
  #recover(live: LiveView, error: Error): void {
    const [state, lastGood] = [this.#state, this.#lastGood];
    if (lastGood?.live !== live) {
      state.playlist.abandon(error);
      return;
    }
    this.#painter.forget();
    if (lastGood.view) live.cutTo(lastGood.view);
    if (live.moving) live.pause();
    lastGood.view = undefined;
    state.reportFault(error);
  }

  async #drawFrame(seconds: number): Promise<Pending> {
    const [state, painter] = [this.#state, this.#painter];
    if (state.cover) {
      // Another input may be opened from the cover, and this one's picture must not show while that loads.
      painter.forget();
      painter.picture.pixels.fill(0);
      this.#target.show(state.cover.paint());
      return "nothing";
    }
    const { live, failure, progress } = state.playlist;
    const screen = this.#target.measure();
    const { viewport, backdrop } = screen;
    painter.fit(viewport, backdrop);
    painter.isHurried = state.isHurried();
    if (live) {
      const takeBreak = breaksForKeys((resume) => {
        this.#resume = resume;
        if (state.isClosed) resume();
        else this.#takeTurn(resume);
      });
      try {
        live.advance(seconds);
        live.showIn(uncovered(viewport, state.coveredFraction));
        await takeBreak();
        // The program that has just been called may have ended the viewer.
        if (state.isClosed) return "nothing";
        if (live.leader) this.#playhead.leave();
        else await state.keepScenesFor(this.#seek(live));
        if (state.live !== live) return "nothing";
        const { view, shot } = live;
        const finer = live.moving ? undefined : screen.sharpSize;
        if (await state.keepScenesFor(painter.paint(shot, finer, takeBreak))) this.#isStale = true;
        // While a slow preparation runs, it is not yet known whether this view can be drawn.
        if (painter.notice === undefined) this.#lastGood = { live, view };
        await takeBreak();
      } catch (error) {
        if (state.live === live) this.#recover(live, error as Error);
        if (state.live !== live) return "nothing";
      }
    } else {
      this.#lastGood = undefined;
      this.#playhead.leave();
      painter.forget();
      // The last scene's picture stays up through a quick load, which would otherwise be a flash of nothing.
      if (failure || progress !== undefined) painter.picture.pixels.fill(0);
    }
    state.device = painter.device;
    state.tracing = painter.finished ? undefined : painter.samples;
    const now = performance.now();
    const isDue = this.#isStale || this.pending === "nothing" || now - this.#shownAt >= REFINEMENT_SHOWN_MS;
    if (isDue && !state.isClosed) {
      [this.#isStale, this.#shownAt] = [false, now];
      this.#target.show(this.#state.cover?.paint() ?? painter.picture);
    }
    return this.pending;
  }
}
