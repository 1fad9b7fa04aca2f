import type { WorldRay } from "../../inspect/measure/ray.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { RenderOptions } from "../../render/options.js";
import type { Picked } from "../../render/pick.js";
import type { Renderer } from "../../render/renderer.js";
import type { Camera } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { CellViewport } from "../frames/cell-viewport.js";
import type { LiveView } from "../state/live-view.js";
import type { Shot } from "../view/feature.js";
import { type PlacedPane, paneAt } from "../view/panes.js";
import { sceneOptions } from "../view/render-options.js";

/** A pixel of the picture as it is shown, and what lies under it. */
export class Click {
  /** Of the pane that it is in. */
  readonly shot: Shot;
  readonly options: RenderOptions;
  readonly #live: LiveView;
  readonly #camera: Camera;
  readonly #pane: PlacedPane;
  readonly #inPane: Vec2;

  constructor(
    readonly renderer: Renderer,
    live: LiveView,
    readonly viewport: CellViewport,
    readonly at: Vec2,
    readonly isDouble = false,
  ) {
    this.#pane = paneAt(live.shot, viewport, at);
    const { shot, corner } = this.#pane;
    this.#inPane = [at[0] - corner[0], at[1] - corner[1]];
    this.shot = shot;
    this.options = sceneOptions(shot);
    this.#live = live;
    this.#camera = orbitCamera(shot.view.orbit);
  }

  /** Through the middle of the pixel, where `pick` looks. */
  get ray(): WorldRay {
    const [camera, [x, y]] = [this.#camera, this.#inPane.map((place) => Math.floor(place) + 0.5)];
    const [origin, ahead] = [camera.near, camera.distance].map((depth) =>
      camera.unproject([x, y, depth], this.#pane.viewport),
    );
    return { origin, direction: vec3.normalize(vec3.subtract(ahead, origin)) };
  }

  /** What is under the pointer or, with `snapRows`, a vertex within that many rows of it. */
  pick(snapRows = 0): Picked | undefined {
    const { renderer, viewport, options } = this;
    return renderer.pick(
      this.shot.scene,
      this.#camera,
      this.#pane.viewport,
      this.#inPane,
      options,
      (snapRows * viewport.height) / viewport.rows,
    );
  }

  /** The point under the pointer: on a surface, or else as far away as the camera's target. */
  place(): Vec3 {
    return this.pick()?.point ?? this.#camera.unproject([...this.#inPane, this.#camera.distance], this.#pane.viewport);
  }

  /** Makes the camera circle the surface under the pointer, if there is one. */
  orbitHere(): void {
    const target = this.pick()?.point;
    if (target) this.#live.steer({ ...this.#live.view.orbit, target });
  }

  /** How much of the world one row of text covers at a point. */
  rowHeightAt(point: Vec3): number {
    const { viewport } = this.#pane;
    const [x, y, depth] = this.#camera.project(point, viewport);
    return vec3.distance(
      point,
      this.#camera.unproject([x, y + this.viewport.height / this.viewport.rows, depth], viewport),
    );
  }
}
