import type { Vec2 } from "../../math/vec2.js";
import * as vec2 from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import type { Renderer } from "../../render/renderer.js";
import type { MouseReport } from "../../terminal/input.js";
import type { CellViewport } from "../frames/cell-viewport.js";
import type { LiveView } from "../state/live-view.js";
import { panned, turned, zoomed } from "../view/moves.js";
import { Click } from "./click.js";

/** A drag across the picture's narrower side turns the model by this much. */
const DRAG_TURN = Math.PI;
const WHEEL_ZOOM = 1.15;
const DOUBLE_CLICK_MS = 450;
/** Turns of the wheel this close together are one gesture, towards one point. */
const WHEEL_GESTURE_MS = 600;

/** Turns mouse events into drags, zooms and clicks. */
export class Pointer {
  readonly #renderer: Renderer;
  #held: { at: Vec2; pans: boolean; dragged: boolean } | undefined;
  #lastClick: { at: Vec2; time: number } | undefined;
  #wheel: { at: Vec2; time: number; anchor: Vec3 } | undefined;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  /** Returns the click, if this event ends one. */
  handle(report: MouseReport, live: LiveView, viewport: CellViewport, time: number): Click | undefined {
    const { action, button, column, row } = report;
    const { width, height, columns, rows } = viewport;
    const at: Vec2 = [((column + 0.5) * width) / columns, ((row + 0.5) * height) / rows];
    const held = this.#held;
    if (action === "press") this.#held = { at, pans: button !== "left", dragged: false };
    else if (action === "release") this.#held = undefined;
    else if (action === "drag") this.#drag(live, viewport, at);
    else this.#zoom(live, viewport, at, time, action === "wheel-up" ? WHEEL_ZOOM : 1 / WHEEL_ZOOM);
    if (action === "press" || action === "release") live.grabbed = action === "press";
    const clicked = action === "release" && held && !held.dragged && !held.pans;
    return clicked ? this.#click(live, viewport, at, time) : undefined;
  }

  #drag(live: LiveView, { width, height, pixelAspect = 1 }: CellViewport, at: Vec2): void {
    const held = this.#held;
    if (!held || vec2.distance(held.at, at) === 0) return;
    const side = Math.min(width * pixelAspect, height);
    const [right, up] = [((at[0] - held.at[0]) * pixelAspect) / side, (held.at[1] - at[1]) / side];
    const { orbit } = live.view;
    live.steer(held.pans ? panned(orbit, right, up) : turned(orbit, right * DRAG_TURN, up * DRAG_TURN));
    this.#held = { ...held, at, dragged: true };
  }

  /** Towards the surface under the pointer, which the camera therefore never passes through. */
  #zoom(live: LiveView, viewport: CellViewport, at: Vec2, time: number, factor: number): void {
    const last = this.#wheel;
    const anchor =
      last && time - last.time < WHEEL_GESTURE_MS && vec2.distance(last.at, at) === 0
        ? last.anchor
        : new Click(this.#renderer, live, viewport, at).place();
    this.#wheel = { at, time, anchor };
    live.steer(zoomed(live.view.orbit, factor, anchor));
  }

  #click(live: LiveView, viewport: CellViewport, at: Vec2, time: number): Click {
    const last = this.#lastClick;
    const rowPixels = viewport.height / viewport.rows;
    const isDouble =
      last !== undefined && time - last.time < DOUBLE_CLICK_MS && vec2.distance(last.at, at) <= rowPixels;
    this.#lastClick = isDouble ? undefined : { at, time };
    return new Click(this.#renderer, live, viewport, at, isDouble);
  }
}
