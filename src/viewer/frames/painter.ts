import type { Color } from "../../image/color.js";
import { Framebuffer } from "../../image/framebuffer.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import type { Scene } from "../../scene/scene.js";
import { QualityGovernor } from "./quality.js";
import { renderShot, type Shot } from "./shot.js";

/** First guesses at the milliseconds a sample takes, until frames have been timed. */
const SAMPLE_MS = { rasterized: 1e-4, shadowed: 2e-4, traced: 1e-3 };

/** Keeps a picture up to date without ever taking long: coarse if need be, and then refined strip by strip. */
export class Painter {
  picture = new Framebuffer(0, 0);
  readonly #renderer: Renderer;
  #coarse = this.picture;
  #pixelAspect = 1;
  #backdrop: Color | undefined;
  /** All that the picture was drawn from. */
  #inputs: readonly unknown[] = [];
  #refinedRows = 0;
  #timed: { scene: Scene; kind: string; governor: QualityGovernor } | undefined;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  /** Whether the picture is at full quality. */
  get finished(): boolean {
    return this.#inputs.length === 0 || this.#refinedRows >= this.picture.height;
  }

  /** A picture of another size starts empty. */
  fit({ width, height, pixelAspect = 1 }: Viewport, backdrop: Color | undefined): void {
    this.#pixelAspect = pixelAspect;
    this.#backdrop = backdrop;
    if (width !== this.picture.width || height !== this.picture.height) this.picture = new Framebuffer(width, height);
  }

  /** Makes the next shot count as new, for when the scene itself has been changed. */
  invalidate(): void {
    this.#inputs = [];
  }

  /** Lets go of the last shot and its scene, but leaves the picture. */
  forget(): void {
    this.invalidate();
    this.#timed = undefined;
  }

  /** Draws a shot that differs from the last, and returns true; or else refines the picture a little further. */
  paint(shot: Shot): boolean {
    const inputs = [...Object.values(shot), this.picture, this.#pixelAspect, this.#backdrop?.join()];
    const isNew = inputs.some((input, at) => input !== this.#inputs[at]);
    this.#inputs = inputs;
    if (isNew) this.#sketch(shot);
    else if (!this.finished) this.#refine(shot);
    return isNew;
  }

  #sketch(shot: Shot): void {
    const { picture } = this;
    const governor = this.#governorFor(shot);
    const { aa, block } = governor.quality;
    const target = block === 1 ? picture : this.#coarseBuffer(block);
    const stretch = (picture.width * target.height) / (picture.height * target.width);
    this.#refinedRows = governor.isFull ? picture.height : 0;
    const start = performance.now();
    renderShot(this.#renderer, shot, target, this.#pixelAspect * stretch, this.#backdrop, { aa });
    governor.record(performance.now() - start);
    if (target !== picture) enlarge(target, picture);
  }

  #refine(shot: Shot): void {
    const { picture } = this;
    const first = this.#refinedRows;
    const end = Math.min(picture.height, first + Math.ceil(picture.height / this.#governorFor(shot).strips));
    renderShot(this.#renderer, shot, picture, this.#pixelAspect, this.#backdrop, { rows: [first, end] });
    this.#refinedRows = end;
  }

  /** What was learnt about the time a frame takes holds until a different kind of frame is drawn. */
  #governorFor({ scene, view: { mode, shadows, aa = 2 } }: Shot): QualityGovernor {
    const pixels = this.picture.pixels.length;
    const kind = `${mode} ${shadows} ${pixels}`;
    if (this.#timed?.scene !== scene || this.#timed.kind !== kind) {
      const guess = SAMPLE_MS[mode === "raytrace" ? "traced" : shadows ? "shadowed" : "rasterized"];
      this.#timed = { scene, kind, governor: new QualityGovernor(pixels, aa, guess) };
    }
    return this.#timed.governor;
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
