// What a drawing calls a hole or a boss.
import { toDigits } from "../../scene/digits.js";
import type { RoundFeature } from "./index.js";

type Shape = Pick<RoundFeature, "sides" | "isHole" | "diameter">;

/** Nothing tells a nut from a circle of six sides, so it is called neither a hole nor a boss. */
export const featureKindOf = ({ sides, isHole }: Shape) => (sides === 6 ? "hexagon" : isHole ? "hole" : "boss");
export const acrossFlats = ({ diameter }: Shape): number => diameter * Math.cos(Math.PI / 6);

/** "Ø5.2", or "5.5 across flats". */
export const widthInWords = (shape: Shape): string =>
  featureKindOf(shape) === "hexagon" ? `${toDigits(acrossFlats(shape))} across flats` : `Ø${toDigits(shape.diameter)}`;
