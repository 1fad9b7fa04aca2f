// How a material that was described by Phong's formula is drawn in the physically based modes.
import { gray, scaleColor, WHITE } from "../image/color.js";
import type { Material } from "./material.js";

/** The Ks at which a surface reflects as much as common paint or plastic does. */
const ORDINARY_SPECULAR = 0.2;
const ORDINARY_IOR = 1.5;

/** Terms that the author gave are kept. A mirror becomes a smooth reflector, and what refracts becomes glass. */
export function asPhysical(material: Material): Material {
  if (material.model === "physical") return material;
  const { color, diffuse, specular, shininess, reflect, opacity, ior, alpha, metallic, roughness } = material;
  const isAuthored = metallic !== undefined || roughness !== undefined;
  const isGlass = opacity < 1 && ior > 1 && alpha !== "mask";
  const common = {
    ...material,
    color: scaleColor(color, diffuse),
    metallic: metallic ?? (material.metallicTexture ? 1 : 0),
    // The inverse of the rule by which a roughness becomes an exponent.
    roughness: roughness ?? (material.roughnessTexture ? 1 : Math.min(1, (0.5 / shininess) ** 0.25)),
    specularWeight: isAuthored ? material.specularWeight : Math.min(1, Math.max(...specular) / ORDINARY_SPECULAR),
    ior: isAuthored && ior > 1 ? ior : ORDINARY_IOR,
    reflect: 0,
  };
  if (isGlass) {
    // Phong's glass is tinted only as far as it is opaque, and light crosses two surfaces to get through it.
    const [red, green, blue] = common.color.map(
      (level, channel) => WHITE[channel] + (level - WHITE[channel]) * opacity,
    );
    const clear = { opacity: 1, transmission: 1 - opacity ** 2, thickness: 1, specularWeight: 1, ior };
    return { ...common, ...clear, color: [red, green, blue], roughness: roughness ?? 0 };
  }
  if (reflect === 0 || isAuthored) return common;
  return { ...common, specularGlossiness: { specular: gray(Math.max(0.04, reflect)), glossiness: 1 } };
}
