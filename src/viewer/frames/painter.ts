import type { Color } from "../../image/color.js";
import { Framebuffer } from "../../image/framebuffer.js";
import { CloudFilm } from "../../render/films/cloud-film.js";
import type { RenderOptions } from "../../render/options.js";
import type { FramePlan } from "../../render/plan.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import { Memo } from "../../scene/memo.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { Shot } from "../view/feature.js";
import { drawPanes } from "../view/panes.js";
import { frameOptions, sceneOptions } from "../view/render-options.js";
import type { View } from "../view/view.js";
import type { TakeTurn } from "./frame-loop.js";
import type { PathRefiner } from "./path-refiner.js";
import { oneSliceOnly, Preparation, SlowPreparation } from "./preparation.js";
import { QualityGovernor } from "./quality.js";

/** Until frames have been timed, a sample is taken to cost this many times what is planned, as new code is slow. */
const CAUTION = 5;

/** Unless more is asked for, a mode that takes more samples than this does so only once the view is still. */
const MOVING_AA = 2;
/** A path-traced picture starts as its quick likeness. */
const QUICK = { samples: 0 };

/** How far one picture has got. */
interface Progress {
  governor?: QualityGovernor;
  refinedRows: number;
  /** For a path-traced picture, once its quick likeness is whole. */
  paths?: PathRefiner;
  isTraced?: boolean;
  /** For a cloud that the sketch thinned out: all its points, which are gathered before any row is refined. */
  cloudFilm?: CloudFilm;
}

/** Keeps a picture up to date without ever taking long: coarse if need be, and then refined strip by strip. */
export class Painter {
  picture = new Framebuffer(0, 0);
  /** What drew the picture last. */
  device = "cpu";
  readonly #renderer: Renderer;
  readonly #warn: (message: string) => void;
  readonly #preparation: Preparation;
  readonly #progressOf = new Memo<Progress>();
  readonly #planOf = new Memo<{ plan?: FramePlan }>();
  readonly #governorOf = new Memo<QualityGovernor>();
  #coarse = this.picture;
  #pixelAspect = 1;
  #backdrop: Color | undefined;
  #progress: Progress | undefined;
  #drawn: View | undefined;

  /** `onChange` is called when a preparation has got further, or has ended. */
  constructor(renderer: Renderer, takeTurn: TakeTurn, onChange: () => void, warn: (message: string) => void) {
    this.#renderer = renderer;
    this.#warn = warn;
    this.#preparation = new Preparation(renderer, takeTurn, onChange);
  }

  /** Whether more painting would leave the picture as it is. */
  get finished(): boolean {
    const { refinedRows = Infinity, isTraced, paths } = this.#progress ?? {};
    return refinedRows >= this.picture.height && (!isTraced || Boolean(paths?.finished));
  }

  /** The paths a pixel that the picture has so far, if it is being path-traced. */
  get samples(): number | undefined {
    return this.#progress?.paths?.samples;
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
    this.#progress = undefined;
    this.#drawn = undefined;
  }

  /** Draws a shot that differs from the last, or else refines the picture a little further. Says whether there is news. */
  async paint(wanted: Shot): Promise<boolean> {
    const shot = this.#preparation.drawable(wanted, this.#drawn);
    this.#progress = undefined;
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
    const progress = this.#progressOf.of(inputs, () => ({ refinedRows: 0 }));
    const { governor } = progress;
    try {
      if (governor) await this.#refine(shot, progress, governor);
      else await this.#sketch(shot, progress);
    } catch (error) {
      if (!(error instanceof SlowPreparation)) throw error;
      this.#preparation.start(wanted, this.#drawn);
      return true;
    }
    this.#progress = progress;
    this.#drawn = view;
    return !governor;
  }

  async #sketch(shot: Shot, progress: Progress): Promise<void> {
    const { picture } = this;
    const governor = await this.#governorFor(shot);
    const { quality, isFull } = governor;
    const target = quality.block === 1 ? picture : this.#coarseBuffer(quality.block);
    const stretch = (picture.width * target.height) / (picture.height * target.width);
    governor.record(await this.#draw(shot, target, stretch, { aa: quality.aa }));
    if (target !== picture) enlarge(target, picture);
    const { aa, thinsClouds } = await this.#planFor(shot);
    Object.assign(progress, {
      governor,
      cloudFilm: thinsClouds ? new CloudFilm() : undefined,
      refinedRows: isFull && quality.aa === aa && !thinsClouds ? picture.height : 0,
      isTraced: shot.view.mode === "pathtrace",
    });
  }

  async #refine(shot: Shot, progress: Progress, { strips }: QualityGovernor): Promise<void> {
    const { picture } = this;
    const { refinedRows: first, cloudFilm } = progress;
    if (cloudFilm && !cloudFilm.isComplete) {
      const options = await this.#optionsFor(shot, picture, 1);
      this.#renderer.gatherPoints(shot.scene, orbitCamera(shot.view.orbit), picture, cloudFilm, options);
      return;
    }
    if (first >= picture.height && progress.isTraced) {
      const { PathRefiner } = await import("./path-refiner.js");
      progress.paths ??= new PathRefiner(picture, shot.view.samples);
      if (!progress.paths.finished)
        await progress.paths.step((target, changes) => this.#draw(shot, target, 1, changes));
    }
    const end = Math.min(picture.height, first + Math.ceil(picture.height / strips));
    if (first < end) await this.#draw(shot, picture, 1, { rows: [first, end], cloudFilm });
    progress.refinedRows = end;
  }

  async #optionsFor(shot: Shot, { width, height }: Framebuffer, stretch: number): Promise<RenderOptions> {
    const viewport = { width, height, pixelAspect: this.#pixelAspect * stretch };
    return { ...(await frameOptions(shot, viewport, this.#backdrop)), ...QUICK };
  }

  /** Returns the milliseconds that it took. */
  async #draw(shot: Shot, target: Framebuffer, stretch: number, changes: RenderOptions): Promise<number> {
    const options = { ...(await this.#optionsFor(shot, target, stretch)), ...changes };
    const start = performance.now();
    await drawPanes(shot.view, target, options, (pane, own) =>
      this.#renderer.draw(shot.scene, orbitCamera(shot.view.orbit), pane, own, { ...oneSliceOnly(), warn: this.#warn }),
    );
    this.device = this.#renderer.lastDevice;
    return performance.now() - start;
  }

  /** What was learnt about the time a frame takes holds until the plan is for a different kind of frame. */
  async #governorFor(shot: Shot): Promise<QualityGovernor> {
    const { visibility, shading, castsRays, aa, cost } = await this.#planFor(shot);
    const pixels = this.picture.pixels.length;
    const kind = [shot.scene, pixels, visibility, shading, castsRays, aa, cost.msPerSample];
    return this.#governorOf.of(
      kind,
      () => new QualityGovernor(pixels, shot.view.aa ?? Math.min(aa, MOVING_AA), CAUTION * cost.msPerSample),
    );
  }

  /** Planning visits every object, so it is not repeated for a mere move of the camera or the clock. */
  async #planFor(shot: Shot): Promise<FramePlan> {
    const { scene, view, revision } = shot;
    const { orbit, time, lightTurn, ...options } = view;
    const known = this.#planOf.of([scene, revision, ...Object.values(options)], () => ({}));
    if (known.plan) return known.plan;
    await this.#renderer.prepare(scene, oneSliceOnly(), sceneOptions(shot));
    known.plan = this.#renderer.plan(scene, { ...sceneOptions(shot), ...QUICK });
    return known.plan;
  }

  #coarseBuffer(block: number): Framebuffer {
    const [width, height] = [this.picture.width, this.picture.height].map((side) => Math.ceil(side / block));
    if (width !== this.#coarse.width || height !== this.#coarse.height) this.#coarse = new Framebuffer(width, height);
    return this.#coarse;
  }
}

function enlarge(small: Framebuffer, large: Framebuffer): void {
  const across = small.width / large.width;
  for (let y = 0; y < large.height; y++) {
    const from = Math.floor(((y + 0.5) * small.height) / large.height) * small.width;
    const to = y * large.width;
    for (let x = 0; x < large.width; x++) large.pixels[to + x] = small.pixels[from + Math.floor((x + 0.5) * across)];
  }
}
