import type { Vec3 } from "../../../math/vec3.js";
import { option } from "../../options/option.js";
import type { Feature } from "../../view/feature.js";

export interface Pin {
  /** In the world, with the parts together. */
  readonly position: Vec3;
  /** By its index. */
  readonly part?: number;
  /** In an animated scene: a vertex of one of the part's pieces, and the way from it in that piece's own axes. */
  readonly anchor?: { readonly piece: number; readonly vertex: number; readonly fromVertex: Vec3 };
}

const options = {
  /** A place that a presenter has marked for the audience. */
  pointedAt: option({
    initial: (): Pin | undefined => undefined,
    reloaded: (): Pin | undefined => undefined,
    isNotDrawn: true,
  }),
};

export const pointer: Feature<typeof options> = { options };
