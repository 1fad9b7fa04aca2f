import * as vec3 from "../../math/vec3.js";
import type { Features, FieldRow } from "./feature.js";
import type { View } from "./view.js";

/** A second, inverted. The view is 95% of the way there after a quarter of a second. */
const STIFFNESS = 19;
/** Closer than this, in radians or as a fraction of the picture, is less than a pixel away. */
const ARRIVED = 1e-3;

export interface GlidingView extends View {
  /** How far left of the middle the model is shown, to make room for a panel, in the picture's narrower sides. */
  readonly aside?: number;
}

/** The channels before this one are lengths, which zooming magnifies. */
const FIRST_ANGLE_CHANNEL = 4;

/** Lets the view that is shown trail the view that is wanted, on a critically damped spring. */
export class Glide {
  readonly #rows: readonly FieldRow[];
  #lags: number[] = [];
  #speeds: number[] = [];

  constructor({ fields }: Features) {
    this.#rows = fields.filter(([, { glides }]) => glides);
  }

  get moving(): boolean {
    return this.#lags.length > 0;
  }

  /** The wanted view has changed; what is shown stays where it is for now. */
  add(before: GlidingView, after: GlidingView): void {
    const [shown, wanted] = [before, after].map((view) => this.#channelsOf(view, after.orbit.radius));
    const lags = shown.map((was, channel) => was - wanted[channel] + (this.#lags[channel] ?? 0));
    if (lags.some((lag) => lag !== 0)) this.#lags = lags;
  }

  /** The spring's exact solution, so that the path is the same at any frame rate. */
  advance(seconds: number, wanted: View): void {
    const decay = Math.exp(-STIFFNESS * seconds);
    let farthest = 0;
    for (const [channel, lag] of this.#lags.entries()) {
      const speed = this.#speeds[channel] ?? 0;
      const pull = (speed + STIFFNESS * lag) * seconds;
      this.#lags[channel] = (lag + pull) * decay;
      this.#speeds[channel] = (speed - STIFFNESS * pull) * decay;
      const magnified = channel < FIRST_ANGLE_CHANNEL ? wanted.orbit.zoom : 1;
      const away = Math.abs(this.#lags[channel]) + Math.abs(this.#speeds[channel]) / STIFFNESS;
      farthest = Math.max(farthest, away * magnified);
    }
    if (farthest < ARRIVED) this.finish();
  }

  finish(): void {
    this.#lags = [];
    this.#speeds = [];
  }

  shown(wanted: GlidingView): GlidingView {
    if (!this.moving) return wanted;
    const { orbit } = wanted;
    const lagging = this.#channelsOf(wanted, orbit.radius).map((value, channel) => value + this.#lags[channel]);
    const [x, y, z, span, yaw, pitch, fov, lightYaw, lightPitch, aside, ...others] = lagging;
    const fields = this.#rows.map(([name, { glides }], at) => [
      name,
      glides?.write(wanted[name], others[at], orbit.radius),
    ]);
    return {
      ...wanted,
      ...Object.fromEntries(fields),
      orbit: { ...orbit, yaw, pitch, fov, zoom: 1 / span, target: vec3.scale([x, y, z], orbit.radius) },
      aside,
      lightTurn: [lightYaw, lightPitch],
    };
  }

  /**
   * The parts of a view that change smoothly. Zoom is inverted, so that the camera travels in a straight line with its
   * target, and a point that is zoomed towards stays under the pointer all the way. Lengths are fractions of `radius`.
   */
  #channelsOf(view: GlidingView, radius: number): number[] {
    const { yaw, pitch, fov, zoom, target, radius: ownRadius } = view.orbit;
    const others = this.#rows.map(([name, { glides }]) => glides?.read(view[name], radius) ?? 0);
    return [
      ...vec3.scale(target, 1 / radius),
      ownRadius / radius / zoom,
      yaw,
      pitch,
      fov,
      ...view.lightTurn,
      view.aside ?? 0,
      ...others,
    ];
  }
}
