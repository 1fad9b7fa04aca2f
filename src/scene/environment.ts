import type { Color } from "../image/color.js";
import type { HdrImage } from "../image/hdr.js";

export const ENVIRONMENT_NAMES = ["studio", "daylight", "sunset", "overcast"] as const;
export type EnvironmentName = (typeof ENVIRONMENT_NAMES)[number];

/** The light from all around, for `pbr` and `pathtrace`: one that is made by code, a uniform colour, or a panorama. */
export type Environment = EnvironmentName | Color | HdrImage;
