// Stepping through a sliced print, by taking away all that lies above one of its layers.
import type { Scene } from "../../scene/scene.js";
import type { Section } from "./section.js";

export interface Layer {
  /** From 1, as slicers count. */
  readonly number: number;
  readonly height: number;
}

/** In millimetres: under the step from a layer of support to one of the object, and over a height's rounding. */
const CLEARANCE = 0.0005;

/** The nearest layer that the scene has; undefined if it has none. */
export function layerAt({ layers }: Scene, wanted: number): Layer | undefined {
  const number = Math.min(layers.length, Math.max(1, wanted));
  return number > 0 ? { number, height: layers[number - 1] } : undefined;
}

export function openingLayer(wanted: number | undefined, { scene }: { scene: Scene }): Layer | undefined {
  return wanted === undefined ? undefined : layerAt(scene, wanted);
}

/** From the whole print, going down starts at the top and going up at the bottom. Past the top it is whole again. */
export const stepLayer =
  (steps: number) =>
  (layer: Layer | undefined, { scene }: { scene: Scene }): Layer | undefined => {
    const count = scene.layers.length;
    if (layer?.number === count && steps > 0) return undefined;
    return layerAt(scene, (layer?.number ?? (steps > 0 ? 0 : count + 1)) + steps);
  };

export const cutAbove = ({ height }: Layer): Section => ({ axis: "z", position: height + CLEARANCE, removes: 1 });
