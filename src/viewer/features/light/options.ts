import { option } from "../../options/option.js";
import type { Feature } from "../../view/feature.js";

const options = {
  /** The arrows move the light, and not the model. */
  steersLight: option({ initial: (): boolean => false, isNotDrawn: true }),
};

export const light: Feature<typeof options> = { options };
