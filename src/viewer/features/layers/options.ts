// Stepping through a sliced print, by taking away all that lies above one of its layers.

import * as vec4 from "../../../math/vec4.js";
import type { Scene } from "../../../scene/scene.js";
import { option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";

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

const options = {
  layer: option({
    flag: valued("Show G-code up to this layer, counted from 1", parse.wholeNumber(1, 1_000_000)),
    initial: (given, { scene }): Layer | undefined => (given === undefined ? undefined : layerAt(scene, given)),
    reloaded: (layer, { scene }) => layer && layerAt(scene, layer.number),
  }),
};

export const layers: Feature<typeof options> = {
  options,
  unused: ({ view }) => ({ layer: !view.layer && "only a sliced print has layers" }),
  clipPlane: ({ layer }) => layer && vec4.plane([0, 0, -1], [0, 0, layer.height + CLEARANCE]),
  // A simpler level of detail would merge the layers.
  needsFullDetail: ({ layer }) => layer !== undefined,
};
