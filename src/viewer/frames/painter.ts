import type { Color } from "../../image/color.js";
import { Framebuffer, type SharpPicture, stretchInto } from "../../image/framebuffer.js";
import { Memo } from "../../memo/memo.js";
import type { RenderOptions } from "../../render/options.js";
import type { FramePlan } from "../../render/plan.js";
import { drawStep, sweep } from "../../render/refinement.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import type { Shot } from "../view/feature.js";
import { drawPanes, hasPanes } from "../view/panes.js";
import { sceneOptions } from "../view/render-options.js";
import type { View } from "../view/view.js";
import type { TakeTurn } from "./frame-loop.js";
import type { Refinement } from "./paths.js";
import { oneSlice, Preparation } from "./preparation.js";
import { QualityGovernor } from "./quality.js";
import { Sharpening, type SharpSize } from "./sharpening.js";

/** Until frames have been timed, a sample is taken to cost this many times what is planned, as new code is slow. */
const CAUTION = 5;

/** Unless more is asked for, a mode that takes more samples than this does so only once the view is still. */
const MOVING_AA = 2;
/** A path-traced picture starts as its quick likeness. */
const QUICK = { samples: 0 };
/** A shot is drawn at a finer size once it has stood for this many milliseconds, which is longer than a key takes to repeat. */
const REST_MS = 150;
/** A path-traced shot first gets this many paths a pixel at the coarse size, where they come far sooner. */
const COARSE_PATHS = 96;

/** What is left to do for a picture that has been sketched. */
interface Remainder {
  readonly steps: Refinement;
  next: ReturnType<Refinement["next"]>;
}

/** How far the painting of one shot has got. */
interface Progress {
  remainder?: Remainder;
  /** Set once the shot is waiting to be drawn at a finer size. */
  hasRested?: boolean;
  finer?: { readonly size: string; readonly sharpening: Sharpening; readonly remainder?: Remainder };
}

const pathsIn = (remainder: Remainder | undefined): number | undefined =>
  remainder?.next.value?.[0]?.film?.leastSamples;

/**
 * Keeps a picture up to date without ever taking long: coarse if need be, and then refined strip by strip. A shot that
 * stays is then drawn again at a finer size, if one is given.
 */
export class Painter {
  picture = new Framebuffer(0, 0);
  /** The same shot as `picture`, at the finer size. */
  sharp: SharpPicture | undefined;
  /** What drew the picture last. */
  device = "cpu";
  /** Sketches go without anti-aliasing, unless it was asked for. */
  isHurried = false;
  readonly #renderer: Renderer;
  readonly #warn: (message: string) => void;
  readonly #preparation: Preparation;
  readonly #onChange: () => void;
  readonly #progressOf = new Memo<Progress>();
  readonly #planOf = new Memo<{ plan?: FramePlan }>();
  readonly #governorOf = new Memo<QualityGovernor>();
  /** It aborts if the renderer has more than a slice of preparing to do. The same step is then tried again after that. */
  #tooSlow = new AbortController();
  #coarse = this.picture;
  #pixelAspect = 1;
  #backdrop: Color | undefined;
  #remainder: Remainder | undefined;
  #finerRemainder: Remainder | undefined;
  #restTimer: NodeJS.Timeout | undefined;
  #drawn: View | undefined;
  /** That of the frame under way, until its shot is forgotten. */
  #takeBreak: (() => Promise<void>) | undefined;

  /** `onChange` is called when a preparation has got further or has ended, and when a shot has rested. */
  constructor(renderer: Renderer, takeTurn: TakeTurn, onChange: () => void, warn: (message: string) => void) {
    this.#renderer = renderer;
    this.#warn = warn;
    this.#onChange = onChange;
    this.#preparation = new Preparation(renderer, takeTurn, onChange);
  }

  /** Whether more painting would leave both pictures as they are. */
  get finished(): boolean {
    return (this.#finerRemainder ?? this.#remainder)?.next.done ?? true;
  }

  /** Whether `picture` itself is still being refined. */
  get isRefining(): boolean {
    return !this.#finerRemainder && !this.finished;
  }

  /** The paths a pixel that the picture has so far, if it is being path-traced. */
  get samples(): number | undefined {
    return pathsIn(this.#finerRemainder ?? this.#remainder);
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
    for (const memo of [this.#progressOf, this.#planOf, this.#governorOf]) memo.clear();
    this.#preparation.cancel();
    clearTimeout(this.#restTimer);
    this.#remainder = this.#finerRemainder = this.sharp = undefined;
    this.#drawn = this.#takeBreak = undefined;
  }

  /** Draws a shot that differs from the last, or else refines the picture a little further. Says whether there is news. */
  async paint(wanted: Shot, finer: SharpSize | undefined, takeBreak: () => Promise<void>): Promise<boolean> {
    this.#takeBreak = takeBreak;
    const shot = this.#preparation.drawable(wanted, this.#drawn);
    this.#remainder = this.#finerRemainder = undefined;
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
    const known = this.#progressOf.of(inputs, () => ({}));
    const isNew = !known.remainder;
    const { sharp } = this;
    if (isNew || known.finer?.size !== JSON.stringify(finer)) known.finer = this.sharp = undefined;
    if (this.#tooSlow.signal.aborted) this.#tooSlow = new AbortController();
    const remainder = known.finer?.remainder ?? known.remainder;
    if (remainder) await this.#refine(shot, remainder);
    else known.remainder = await this.#sketch(shot);
    if (finer && !this.#tooSlow.signal.aborted) await this.#considerSharpening(shot, known, finer);
    this.sharp = known.finer?.sharpening.result;
    if (this.#tooSlow.signal.aborted) this.#preparation.start(wanted, this.#drawn);
    else [this.#remainder, this.#finerRemainder, this.#drawn] = [known.remainder, known.finer?.remainder, view];
    return isNew || this.#tooSlow.signal.aborted || this.sharp !== sharp;
  }

  /** Starts on the finer size once the shot has rested, and the coarse picture is good. */
  async #considerSharpening(shot: Shot, known: Progress, size: SharpSize): Promise<void> {
    if (known.hasRested === undefined) {
      known.hasRested = false;
      clearTimeout(this.#restTimer);
      this.#restTimer = setTimeout(() => {
        known.hasRested = true;
        this.#onChange();
      }, REST_MS);
    }
    const isGood = known.remainder?.next.done || (pathsIn(known.remainder) ?? 0) >= COARSE_PATHS;
    const plan = known.hasRested && isGood && !known.finer && (await this.#planFor(shot));
    if (!plan) return;
    const sharpening = new Sharpening(size);
    const steps = await sharpening.steps(hasPanes(shot) ? { ...shot.view, ...QUICK } : shot.view, plan, this.picture);
    known.finer = { size: JSON.stringify(size), sharpening, remainder: steps && { steps, next: steps.next() } };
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
    if (target !== picture) stretchInto(target, picture);
    const { height } = picture;
    const isWhole = isFull && quality.aa === plan.aa && !plan.thinsClouds;
    const strips = isWhole
      ? []
      : sweep(height, Math.ceil(height / governor.strips), plan.thinsClouds ? height : undefined);
    const paths =
      shot.view.mode === "pathtrace" &&
      !hasPanes(shot) &&
      (await import("./paths.js")).tracePaths(picture, shot.view.samples);
    const steps = inTurn(strips, paths || undefined);
    return { steps, next: steps.next() };
  }

  async #refine(shot: Shot, remainder: Remainder): Promise<void> {
    const [step, target = this.picture] = remainder.next.value ?? [];
    const ms = step ? await this.#draw(shot, target, step) : 0;
    if (!this.#tooSlow.signal.aborted) remainder.next = remainder.steps.next(ms);
  }

  /** Returns the milliseconds that it took. A target of another size has the picture's shape, though its sides were rounded. */
  async #draw(shot: Shot, target: Framebuffer, step: RenderOptions): Promise<number> {
    const { width, height } = target;
    const pixelAspect = this.#pixelAspect * ((this.picture.width * height) / (this.picture.height * width));
    const drawn = { pixelAspect, backdrop: this.#backdrop, options: Object.assign({}, QUICK, step) };
    let ms = 0;
    await drawPanes(shot, target, drawn, async (frame, options) => {
      if (!(await this.#mayGoOn())) return;
      const start = performance.now();
      await drawStep(this.#renderer, frame, options, oneSlice(this.#tooSlow, this.#warn));
      ms += performance.now() - start;
    });
    this.device = this.#renderer.lastDevice;
    return ms;
  }

  /** What was learnt about the time a frame takes holds until the plan is for a different kind of frame. */
  #governorFor(shot: Shot, { visibility, shading, castsRays, aa, cost }: FramePlan): QualityGovernor {
    const pixels = this.picture.pixels.length;
    const mostAa = shot.view.aa ?? Math.min(aa, this.isHurried ? 1 : MOVING_AA);
    const kind = [shot.scene, pixels, visibility, shading, castsRays, aa, mostAa, cost.msPerSample];
    const guess = { fixedMs: cost.fixedMs, msPerSample: CAUTION * cost.msPerSample };
    return this.#governorOf.of(kind, () => new QualityGovernor(pixels, mostAa, guess));
  }

  /** Planning visits every object, so it is not repeated for a mere move of the camera or the clock. */
  async #planFor(shot: Shot): Promise<FramePlan | undefined> {
    const { scene, view, revision } = shot;
    const options = Object.values({ ...view, orbit: undefined, time: 0, lightTurn: undefined });
    const inputs = [scene, revision, ...options];
    const known = this.#planOf.of(inputs, () => ({}));
    if (known.plan) return known.plan;
    const viewed = sceneOptions(shot);
    if (!(await this.#mayGoOn())) return undefined;
    await this.#renderer.prepare(scene, oneSlice(this.#tooSlow, this.#warn), viewed);
    if (this.#tooSlow.signal.aborted) return undefined;
    const plan = this.#renderer.plan(scene, { ...viewed, ...QUICK });
    // A film is for one camera, so panes gather neither points nor paths.
    known.plan = hasPanes(shot) ? { ...plan, thinsClouds: false } : plan;
    return (await this.#mayGoOn()) ? known.plan : undefined;
  }

  /** Takes a break if one is due, in which the shot may be forgotten. */
  async #mayGoOn(): Promise<boolean> {
    await this.#takeBreak?.();
    return this.#takeBreak !== undefined;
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
