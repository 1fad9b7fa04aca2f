import type { Vec2 } from "../../math/vec2.js";
import * as vec2 from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import type { Renderer } from "../../render/renderer.js";
import type { Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { MouseReport } from "../../terminal/input.js";
import { pickInShot } from "../frames/shot.js";
import { panned, turned, zoomed } from "../moves.js";
import type { Subject } from "../subject.js";

/** The picture, in pixels and in cells. */
export interface Surface extends Viewport {
  readonly columns: number;
  readonly rows: number;
}

/** A drag across the picture's narrower side turns the model by this much. */
const DRAG_TURN = Math.PI;
const WHEEL_ZOOM = 1.15;
const DOUBLE_CLICK_MS = 450;
/** Turns of the wheel this close together are one gesture, towards one point. */
const WHEEL_GESTURE_MS = 600;
/** A click takes a vertex that is within this many rows of it. */
const SNAP_ROWS = 1.5;

/** Turns mouse events into drags, clicks and zooms. */
export class Pointer {
  readonly #renderer: Renderer;
  #held: { at: Vec2; pans: boolean; dragged: boolean } | undefined;
  #click: { at: Vec2; time: number } | undefined;
  #wheel: { at: Vec2; time: number; anchor: Vec3 } | undefined;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  /** May return a line to tell the user. */
  handle(
    { action, button, column, row }: Pick<MouseReport, "action" | "button" | "column" | "row">,
    subject: Subject,
    surface: Surface,
    time: number,
  ) {
    const { width, height, columns, rows } = surface;
    const at: Vec2 = [((column + 0.5) * width) / columns, ((row + 0.5) * height) / rows];
    const held = this.#held;
    if (action === "press") this.#held = { at, pans: button !== "left", dragged: false };
    else if (action === "release") this.#held = undefined;
    else if (action === "drag") this.#drag(subject, surface, at);
    else this.#zoom(subject, surface, at, time, action === "wheel-up" ? WHEEL_ZOOM : 1 / WHEEL_ZOOM);
    if (action === "press" || action === "release") subject.grabbed = action === "press";
    const clicked = action === "release" && held && !held.dragged && !held.pans;
    if (!clicked) return undefined;
    return subject.measured ? this.#measure(subject, surface, at) : this.#recenter(subject, surface, at, time);
  }

  #drag(subject: Subject, { width, height, pixelAspect = 1 }: Surface, at: Vec2): void {
    const held = this.#held;
    if (!held || vec2.distance(held.at, at) === 0) return;
    const side = Math.min(width * pixelAspect, height);
    const [right, up] = [((at[0] - held.at[0]) * pixelAspect) / side, (held.at[1] - at[1]) / side];
    const { orbit } = subject.view;
    subject.steer(held.pans ? panned(orbit, right, up) : turned(orbit, right * DRAG_TURN, up * DRAG_TURN));
    this.#held = { ...held, at, dragged: true };
  }

  /** Towards the surface under the pointer, which the camera therefore never passes through. */
  #zoom(subject: Subject, surface: Surface, at: Vec2, time: number, factor: number): void {
    const last = this.#wheel;
    const camera = orbitCamera(subject.shown.orbit);
    const anchor =
      last && time - last.time < WHEEL_GESTURE_MS && vec2.distance(last.at, at) === 0
        ? last.anchor
        : (pickInShot(this.#renderer, subject.shot, surface, at) ??
          camera.unproject([...at, camera.distance], surface));
    this.#wheel = { at, time, anchor };
    subject.steer(zoomed(subject.view.orbit, factor, anchor));
  }

  #measure(subject: Subject, surface: Surface, at: Vec2): string | undefined {
    const point = pickInShot(this.#renderer, subject.shot, surface, at, (SNAP_ROWS * surface.height) / surface.rows);
    if (!point) return "nothing there to measure";
    subject.measured = subject.measured?.length === 1 ? [...subject.measured, point] : [point];
  }

  #recenter(subject: Subject, surface: Surface, at: Vec2, time: number): undefined {
    const last = this.#click;
    const rowPixels = surface.height / surface.rows;
    const double = last && time - last.time < DOUBLE_CLICK_MS && vec2.distance(last.at, at) <= rowPixels;
    this.#click = double ? undefined : { at, time };
    const target = double && pickInShot(this.#renderer, subject.shot, surface, at);
    if (target) subject.steer({ ...subject.view.orbit, target });
  }
}
