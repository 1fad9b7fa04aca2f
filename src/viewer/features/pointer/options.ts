import type { Vec3 } from "../../../math/vec3.js";
import { option } from "../../options/option.js";
import type { Feature } from "../../view/feature.js";

const options = {
  /** A place that a presenter has marked for the audience. */
  pointedAt: option({ initial: (): Vec3 | undefined => undefined, isNotDrawn: true }),
};

type Rows = typeof options;
declare module "../../options/table.js" {
  interface OptionTable extends Rows {}
}

export const pointer: Feature = { options };
