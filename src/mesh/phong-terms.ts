// How a physically based material is drawn in the modes that use Phong's formula.
import { blendColors, gray, scaleColor } from "../image/color.js";
import type { Material } from "./material.js";

/** Clear glass keeps this much of its surface, or nothing would show that it is there. */
const GLASS_OPACITY = 0.25;

/**
 * Smoother surfaces get a smaller, brighter highlight, and metal tints it. Metal keeps most of its diffuse colour: it
 * would be black without, since there are no surroundings for it to mirror.
 */
export function asPhong(material: Material): Material {
  if (material.model === "phong") return material;
  const { color, metallic = 1, specularGlossiness: glossy, opacity, alpha, transmission, thickness, ior } = material;
  // Where a texture multiplies the factors they are usually 1, so a typical texel stands in for it.
  const texel = (glossy ? material.specularGlossinessTexture : material.roughnessTexture) ? 0.5 : 1;
  const roughness = glossy ? 1 - texel * glossy.glossiness : texel * (material.roughness ?? 1);
  const metal = glossy ? 0 : texel * texel * metallic;
  const tint = glossy ? scaleColor(glossy.specular, texel * texel) : blendColors(color, gray(0.4), metal);
  return {
    ...material,
    diffuse: 1 - 0.3 * metal * (1 - roughness),
    specular: scaleColor(tint, 1 - 0.9 * roughness),
    // A microfacet width of roughness squared is a Blinn exponent of 2 / width^2, and Phong's is a quarter of that.
    // The cap keeps a highlight wider than a terminal's pixel.
    shininess: Math.min(128, Math.max(4, 0.5 / roughness ** 4)),
    opacity: alpha === "mask" ? opacity : opacity * (1 - (1 - GLASS_OPACITY) * transmission),
    ior: thickness > 0 ? ior || 1.5 : 1,
  };
}
