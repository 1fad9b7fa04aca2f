import type { Probe } from "../../../inspect/measure/probe.js";
import type { Vec2 } from "../../../math/vec2.js";
import { option } from "../../options/option.js";
import type { Feature } from "../../view/feature.js";

const options = {
  /** While measuring: the none, one or two clicks so far. */
  measured: option({ initial: (): readonly Probe[] | undefined => undefined, reloaded: (probes) => probes && [] }),
  /** Where Enter clicks while measuring, in fractions of the picture's width and height. */
  cursor: option({ initial: (): Vec2 => [0.5, 0.5], isNotDrawn: true }),
};

export const measure: Feature<typeof options> = {
  options,
  guides: (shot) =>
    shot.view.measured?.length ? import("./measurement.js").then(({ measureGuides }) => measureGuides(shot)) : [],
};
