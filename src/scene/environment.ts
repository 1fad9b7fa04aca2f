import { type Color, parseColor } from "../image/color.js";
import type { HdrImage } from "../image/hdr.js";

export const ENVIRONMENT_NAMES = ["studio", "daylight", "sunset", "overcast"] as const;
export type EnvironmentName = (typeof ENVIRONMENT_NAMES)[number];

/** The light from all around, for `pbr` and `pathtrace`: one that is made by code, a uniform colour, or a panorama. */
export type Environment = EnvironmentName | Color | HdrImage;

/** From a built-in name or `#rrggbb`. Any other text is the path of a panorama, and gives undefined. */
export function builtInEnvironment(text: string): Environment | undefined {
  return ENVIRONMENT_NAMES.find((name) => name === text) ?? parseColor(text);
}
