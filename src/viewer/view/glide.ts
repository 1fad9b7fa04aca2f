import * as vec3 from "../../math/vec3.js";
import type { View } from "./view.js";

/** A second, inverted. The view is 95% of the way there after a quarter of a second. */
const STIFFNESS = 19;
/** Closer than this, in radians or as a fraction of the picture, is less than a pixel away. */
const ARRIVED = 1e-3;

export interface GlidingView extends View {
  /** How far left of the middle the model is shown, to make room for a panel, in the picture's narrower sides. */
  readonly aside?: number;
}

/**
 * The parts of a view that change smoothly. Zoom is inverted, so that the camera travels in a straight line with its
 * target, and a point that is zoomed towards stays under the pointer all the way.
 */
function channelsOf({ orbit, lightTurn, section, explode, aside = 0 }: GlidingView): number[] {
  const { yaw, pitch, zoom, target, radius } = orbit;
  const cut = (section?.position ?? 0) / radius;
  return [yaw, pitch, ...lightTurn, cut, explode, aside, 1 / zoom, ...vec3.scale(target, 1 / radius)];
}

const FIRST_LENGTH_CHANNEL = 7;

/** Lets the view that is shown trail the view that is wanted, on a critically damped spring. */
export class Glide {
  #lags: number[] = [];
  #speeds: number[] = [];

  get moving(): boolean {
    return this.#lags.length > 0;
  }

  /** The wanted view has changed; what is shown stays where it is for now. */
  add(before: GlidingView, after: GlidingView): void {
    const wanted = channelsOf(after);
    const lags = channelsOf(before).map((was, channel) => was - wanted[channel] + (this.#lags[channel] ?? 0));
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
      const magnified = channel < FIRST_LENGTH_CHANNEL ? 1 : wanted.orbit.zoom;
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
    const { orbit, section } = wanted;
    const [yaw, pitch, lightYaw, lightPitch, cut, explode, aside, span, ...target] = channelsOf(wanted).map(
      (value, channel) => value + this.#lags[channel],
    );
    return {
      ...wanted,
      orbit: { ...orbit, yaw, pitch, zoom: 1 / span, target: vec3.scale(vec3.at(target, 0), orbit.radius) },
      explode,
      aside,
      lightTurn: [lightYaw, lightPitch],
      section: section && { ...section, position: cut * orbit.radius },
    };
  }
}
