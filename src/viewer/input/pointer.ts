import type { Vec2 } from "../../math/vec2.js";
import * as vec2 from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import type { Picked } from "../../render/pick.js";
import type { Renderer } from "../../render/renderer.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { MouseReport } from "../../terminal/input.js";
import type { CellViewport } from "../frames/cell-viewport.js";
import type { LiveView } from "../state/live-view.js";
import { panned, turned, zoomed } from "../view/moves.js";
import { sceneOptions } from "../view/render-options.js";
import type { Tool } from "./tools.js";

export type PointerReport = Pick<MouseReport, "action" | "button" | "column" | "row">;

/** A drag across the picture's narrower side turns the model by this much. */
const DRAG_TURN = Math.PI;
const WHEEL_ZOOM = 1.15;
const DOUBLE_CLICK_MS = 450;
/** Turns of the wheel this close together are one gesture, towards one point. */
const WHEEL_GESTURE_MS = 600;

/** Turns mouse events into drags, zooms, and clicks for the active tool. */
export class Pointer {
  readonly #renderer: Renderer;
  readonly #tools: readonly Tool[];
  #held: { at: Vec2; pans: boolean; dragged: boolean } | undefined;
  #lastClick: { at: Vec2; time: number } | undefined;
  #wheel: { at: Vec2; time: number; anchor: Vec3 } | undefined;

  constructor(renderer: Renderer, tools: readonly Tool[]) {
    this.#tools = tools;
    this.#renderer = renderer;
  }

  /** May return a line to tell the user. */
  handle(report: PointerReport, live: LiveView, viewport: CellViewport, time: number): string | undefined {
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
        : this.#place(live, viewport, at);
    this.#wheel = { at, time, anchor };
    live.steer(zoomed(live.view.orbit, factor, anchor));
  }

  #click(live: LiveView, viewport: CellViewport, at: Vec2, time: number): string | undefined {
    const last = this.#lastClick;
    const rowPixels = viewport.height / viewport.rows;
    const isDouble =
      last !== undefined && time - last.time < DOUBLE_CLICK_MS && vec2.distance(last.at, at) <= rowPixels;
    this.#lastClick = isDouble ? undefined : { at, time };
    const pick = (snapRows = 0): Picked | undefined => this.#pick(live, viewport, at, snapRows * rowPixels);
    const place = (): Vec3 => this.#place(live, viewport, at);
    return this.#tools
      .find(({ isActive, onClick }) => onClick && isActive(live))
      ?.onClick?.(live, { isDouble, pick, place });
  }

  #place(live: LiveView, viewport: CellViewport, at: Vec2): Vec3 {
    const camera = orbitCamera(live.shown.orbit);
    return this.#pick(live, viewport, at)?.point ?? camera.unproject([...at, camera.distance], viewport);
  }

  #pick({ scene, shown }: LiveView, viewport: CellViewport, at: Vec2, snapPixels = 0): Picked | undefined {
    return this.#renderer.pick(scene, orbitCamera(shown.orbit), viewport, at, sceneOptions(shown, scene), snapPixels);
  }
}
