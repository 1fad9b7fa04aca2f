import type { Color } from "../../image/color.js";
import { Framebuffer } from "../../image/framebuffer.js";
import { Memo } from "../../memo/memo.js";
import type { RenderOptions } from "../../render/options.js";
import type { FramePlan } from "../../render/plan.js";
import { drawStep, sweep } from "../../render/refinement.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { Shot } from "../view/feature.js";
import { drawPanes } from "../view/panes.js";
import { frameOptions, sceneOptions } from "../view/render-options.js";
import type { View } from "../view/view.js";
import type { TakeTurn } from "./frame-loop.js";
import type { Refinement } from "./paths.js";
import { oneSlice, Preparation } from "./preparation.js";
import { QualityGovernor } from "./quality.js";

/** Until frames have been timed, a sample is taken to cost this many times what is planned, as new code is slow. */
const CAUTION = 5;

/** Unless more is asked for, a mode that takes more samples than this does so only once the view is still. */
const MOVING_AA = 2;
/** A path-traced picture starts as its quick likeness. */
const QUICK = { samples: 0 };

/** What is left to do for a picture that has been sketched. */
interface Remainder {
  readonly steps: Refinement;
  next: ReturnType<Refinement["next"]>;
}

/** Keeps a picture up to date without ever taking long: coarse if need be, and then refined strip by strip. */
export class Painter {
  picture = new Framebuffer(0, 0);
  /** What drew the picture last. */
  device = "cpu";
  readonly #renderer: Renderer;
  readonly #warn: (message: string) => void;
  readonly #preparation: Preparation;
  readonly #remainderOf = new Memo<{ remainder?: Remainder }>();
  readonly #planOf = new Memo<{ plan?: FramePlan }>();
  readonly #governorOf = new Memo<QualityGovernor>();
  /** Aborts if the renderer has more than a slice of preparing to do. The same step is then tried again after that. */
  #tooSlow = new AbortController();
  #coarse = this.picture;
  #pixelAspect = 1;
  #backdrop: Color | undefined;
  #remainder: Remainder | undefined;
  #drawn: View | undefined;

  /** `onChange` is called when a preparation has got further, or has ended. */
  constructor(renderer: Renderer, takeTurn: TakeTurn, onChange: () => void, warn: (message: string) => void) {
    this.#renderer = renderer;
    this.#warn = warn;
    this.#preparation = new Preparation(renderer, takeTurn, onChange);
  }

  /** Whether more painting would leave the picture as it is. */
  get finished(): boolean {
    return this.#remainder?.next.done ?? true;
  }

  /** The paths a pixel that the picture has so far, if it is being path-traced. */
  get samples(): number | undefined {
    return this.#remainder?.next.value?.[0]?.film?.leastSamples;
  }

  /** What the picture waits for, to tell the user. */
  get notice(): string | undefined {
    return this.#preparation.notice;
  }

  /** A picture of another size starts empty. */
  fit({ width, height, pixelAspect = 1 }: Viewport, backdrop: Color | undefined): void {
    this.#pixelAspect = pixelAspect;
    this.#backdrop = backdrop;
    if (width !== this.picture.width || height !== this.picture.height) this.picture = new Framebuffer(width, height);
  }

  /** Lets go of the last shot and its scene, but leaves the picture. */
  forget(): void {
    for (const memo of [this.#remainderOf, this.#planOf, this.#governorOf]) memo.clear();
    this.#preparation.cancel();
    this.#remainder = undefined;
    this.#drawn = undefined;
  }

  /** Draws a shot that differs from the last, or else refines the picture a little further. Says whether there is news. */
  async paint(wanted: Shot): Promise<boolean> {
    const shot = this.#preparation.drawable(wanted, this.#drawn);
    this.#remainder = undefined;
    if (!shot) return false;
    const { scene, view, revision } = shot;
    const inputs = [
      scene,
      revision,
      ...shot.features.drawnValues(view),
      this.picture,
      this.#pixelAspect,
      this.#backdrop?.join(),
    ];
    const known = this.#remainderOf.of(inputs, () => ({}));
    const isNew = !known.remainder;
    if (this.#tooSlow.signal.aborted) this.#tooSlow = new AbortController();
    if (known.remainder) await this.#refine(shot, known.remainder);
    else known.remainder = await this.#sketch(shot);
    if (this.#tooSlow.signal.aborted) this.#preparation.start(wanted, this.#drawn);
    else [this.#remainder, this.#drawn] = [known.remainder, view];
    return isNew || this.#tooSlow.signal.aborted;
  }

  async #sketch(shot: Shot): Promise<Remainder | undefined> {
    const { picture } = this;
    const plan = await this.#planFor(shot);
    if (!plan) return undefined;
    const governor = this.#governorFor(shot, plan);
    const { quality, isFull } = governor;
    const target = quality.block === 1 ? picture : this.#coarseBuffer(quality.block);
    const ms = await this.#draw(shot, target, { aa: quality.aa });
    if (this.#tooSlow.signal.aborted) return undefined;
    governor.record(ms);
    if (target !== picture) enlarge(target, picture);
    const { height } = picture;
    const isWhole = isFull && quality.aa === plan.aa && !plan.thinsClouds;
    const strips = isWhole
      ? []
      : sweep(height, Math.ceil(height / governor.strips), plan.thinsClouds ? height : undefined);
    const paths = shot.view.mode === "pathtrace" && (await import("./paths.js")).tracePaths(picture, shot.view.samples);
    const steps = inTurn(strips, paths || undefined);
    return { steps, next: steps.next() };
  }

  async #refine(shot: Shot, remainder: Remainder): Promise<void> {
    const [step, target = this.picture] = remainder.next.value ?? [];
    const ms = step ? await this.#draw(shot, target, step) : 0;
    if (!this.#tooSlow.signal.aborted) remainder.next = remainder.steps.next(ms);
  }

  /** Returns the milliseconds that it took. A coarse target has the picture's shape, though its sides were rounded. */
  async #draw(shot: Shot, target: Framebuffer, step: RenderOptions): Promise<number> {
    const { width, height } = target;
    const pixelAspect = this.#pixelAspect * ((this.picture.width * height) / (this.picture.height * width));
    const options = Object.assign(
      await frameOptions(shot, { width, height, pixelAspect }, this.#backdrop),
      QUICK,
      step,
    );
    const start = performance.now();
    await drawPanes(shot.view, target, options, (pane, own) =>
      drawStep(
        this.#renderer,
        [shot.scene, orbitCamera(shot.view.orbit), pane],
        own,
        oneSlice(this.#tooSlow, this.#warn),
      ),
    );
    this.device = this.#renderer.lastDevice;
    return performance.now() - start;
  }

  /** What was learnt about the time a frame takes holds until the plan is for a different kind of frame. */
  #governorFor(shot: Shot, { visibility, shading, castsRays, aa, cost }: FramePlan): QualityGovernor {
    const pixels = this.picture.pixels.length;
    const kind = [shot.scene, pixels, visibility, shading, castsRays, aa, cost.msPerSample];
    return this.#governorOf.of(
      kind,
      () => new QualityGovernor(pixels, shot.view.aa ?? Math.min(aa, MOVING_AA), CAUTION * cost.msPerSample),
    );
  }

  /** Planning visits every object, so it is not repeated for a mere move of the camera or the clock. */
  async #planFor(shot: Shot): Promise<FramePlan | undefined> {
    const { scene, view, revision } = shot;
    const { orbit, time, lightTurn, ...options } = view;
    const known = this.#planOf.of([scene, revision, ...Object.values(options)], () => ({}));
    if (known.plan) return known.plan;
    await this.#renderer.prepare(scene, oneSlice(this.#tooSlow, this.#warn), sceneOptions(shot));
    if (!this.#tooSlow.signal.aborted) known.plan = this.#renderer.plan(scene, { ...sceneOptions(shot), ...QUICK });
    return known.plan;
  }

  #coarseBuffer(block: number): Framebuffer {
    const [width, height] = [this.picture.width, this.picture.height].map((side) => Math.ceil(side / block));
    if (width !== this.#coarse.width || height !== this.#coarse.height) this.#coarse = new Framebuffer(width, height);
    return this.#coarse;
  }
}

function* inTurn(strips: Iterable<RenderOptions>, paths: Refinement | undefined): Refinement {
  for (const strip of strips) yield [strip];
  if (paths) yield* paths;
}

function enlarge(small: Framebuffer, large: Framebuffer): void {
  const across = small.width / large.width;
  for (let y = 0; y < large.height; y++) {
    const from = Math.floor(((y + 0.5) * small.height) / large.height) * small.width;
    const to = y * large.width;
    for (let x = 0; x < large.width; x++) large.pixels[to + x] = small.pixels[from + Math.floor((x + 0.5) * across)];
  }
}
