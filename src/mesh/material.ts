import { BLACK, type Color, fromHex, gray, WHITE } from "../image/color.js";
import type { ColorLike } from "../image/color-from.js";
import type { Bitmap } from "../image/framebuffer.js";
import { settingsChecker } from "./material-settings.js";

export type Wrap = "repeat" | "clamp" | "mirror";

/** A picture on a surface. Texture coordinates (0, 0) are its top left corner and (1, 1) its bottom right. */
export interface Texture {
  readonly image: Bitmap;
  /** Along u and v; both repeat by default. */
  readonly wrap?: readonly [Wrap, Wrap];
  /** `[a, b, c, d, e, f]` samples at `(a*u + b*v + c, d*u + e*v + f)`. */
  readonly transform?: readonly [number, number, number, number, number, number];
  /** Enlarges with hard edges, for pixel art and palettes. */
  readonly nearest?: boolean;
  /** 1 for the mesh's `secondUvs`. */
  readonly uvSet?: 0 | 1;
  /** How strongly a normal map or an occlusion map acts; 1 by default. */
  readonly strength?: number;
}

/**
 * Every texture that a material can have, and whether its red, green and blue are an sRGB colour or plain data.
 * A texel multiplies the material's value of the same name, from the channels that glTF gives it.
 */
export const TEXTURE_SLOTS = {
  texture: "color",
  emissiveTexture: "color",
  normalTexture: "data",
  /** Red. */
  occlusionTexture: "data",
  /** Blue. */
  metallicTexture: "data",
  /** Green. */
  roughnessTexture: "data",
  /** The specular colour, and glossiness in alpha. */
  specularGlossinessTexture: "color",
  /** Alpha. */
  specularWeightTexture: "data",
  specularTintTexture: "color",
  /** Red. */
  clearcoatTexture: "data",
  /** Green. */
  clearcoatRoughnessTexture: "data",
  clearcoatNormalTexture: "data",
  sheenTexture: "color",
  /** Alpha. */
  sheenRoughnessTexture: "data",
  /** Red. */
  transmissionTexture: "data",
  /** Green. */
  thicknessTexture: "data",
  /** Red. */
  iridescenceTexture: "data",
  /** Green, which goes from the film's thinnest to its full thickness. */
  iridescenceThicknessTexture: "data",
  /** Red and green are a direction along the tangent and the bitangent, and blue is the strength. */
  anisotropyTexture: "data",
} as const;
export type TextureSlot = keyof typeof TEXTURE_SLOTS;
export const TEXTURE_SLOT_NAMES = Object.keys(TEXTURE_SLOTS) as readonly TextureSlot[];

/** With c = color * texture * vertex colour: Ka = ambient * c, Kd = diffuse * c and Ks = specular. */
interface PhongTerms {
  readonly ambient: Color;
  readonly diffuse: number;
  readonly specular: Color;
  readonly shininess: number;
  /** The fraction of a pixel that shows the mirror image. */
  readonly reflect: number;
}

/** The terms of glTF's physically based model and of its material extensions. */
interface PhysicalTerms {
  /** Where these two are not given, they follow from the Phong terms. */
  readonly metallic?: number;
  readonly roughness?: number;
  /** The older way to state those two, with `color` as the diffuse colour. */
  readonly specularGlossiness?: { readonly specular: Color; readonly glossiness: number };
  /** They scale and tint what a non-metal reflects. */
  readonly specularWeight: number;
  readonly specularTint: Color;
  readonly clearcoat: number;
  readonly clearcoatRoughness: number;
  readonly sheen: Color;
  readonly sheenRoughness: number;
  /** The fraction of the light entering the surface that passes through, rather than being scattered back. */
  readonly transmission: number;
  /** 0 for a thin wall, which does not bend light. Else the mesh encloses a volume about this thick, in its own units. */
  readonly thickness: number;
  /** White light becomes this colour after `attenuationDistance` inside the volume, in the scene's units. */
  readonly attenuationColor: Color;
  readonly attenuationDistance: number;
  /** How far a volume spreads colours: 20 divided by its Abbe number. */
  readonly dispersion: number;
  /** The strength of a thin film, as on a soap bubble. Its thicknesses are in nanometres. */
  readonly iridescence: number;
  readonly iridescenceIor: number;
  readonly iridescenceThickness: number;
  readonly iridescenceThinnest: number;
  /** Draws highlights out along the mesh's tangents, turned counter-clockwise by so many radians. */
  readonly anisotropy: number;
  readonly anisotropyRotation: number;
}

/** A surface as its author described it. The renderer works out the terms of the other model when it uploads one. */
export interface Material extends PhongTerms, PhysicalTerms, Readonly<Partial<Record<TextureSlot, Texture>>> {
  readonly name: string;
  /** Whose terms the author gave. */
  readonly model: "phong" | "physical";
  readonly color: Color;
  readonly emissive: Color;
  /** The fraction of a pixel, less any mirror image, that shows this surface rather than what lies behind it. */
  readonly opacity: number;
  /** What the alpha of the texture and the vertex colours does: nothing, cut holes, or multiply `opacity`. */
  readonly alpha: "ignore" | "mask" | "blend";
  /** With a mask, the surface is there only where alpha times opacity reaches this. */
  readonly alphaCutoff: number;
  /** The index of refraction. */
  readonly ior: number;
  /** False where the file asks for back faces to be culled. */
  readonly doubleSided: boolean;
  readonly unlit: boolean;
}

/** White, so that a texture or vertex colours show as they are. */
const PLAIN: Material = {
  name: "",
  model: "phong",
  color: WHITE,
  ambient: WHITE,
  diffuse: 1,
  specular: gray(0.2),
  shininess: 32,
  emissive: BLACK,
  reflect: 0,
  opacity: 1,
  alpha: "ignore",
  alphaCutoff: 0.5,
  ior: 1,
  doubleSided: true,
  unlit: false,
  specularWeight: 1,
  specularTint: WHITE,
  clearcoat: 0,
  clearcoatRoughness: 0,
  sheen: BLACK,
  sheenRoughness: 0,
  transmission: 0,
  thickness: 0,
  attenuationColor: WHITE,
  attenuationDistance: Infinity,
  dispersion: 0,
  iridescence: 0,
  iridescenceIor: 1.3,
  iridescenceThickness: 400,
  iridescenceThinnest: 100,
  anisotropy: 0,
  anisotropyRotation: 0,
};

/** A colour may be in any form, and a texture may be just its picture. */
export type MaterialSettings = { readonly [Key in keyof Material]?: Loose<Material[Key]> };
type Loose<Value> = Value extends Color ? ColorLike : Value extends Texture ? Texture | Bitmap : Value;

const checked = settingsChecker(PLAIN, TEXTURE_SLOT_NAMES);
/** Those known to have every setting, each in its proper form. */
export const checkedMaterials = new WeakSet<MaterialSettings>();

export function createMaterial(settings: MaterialSettings = {}): Material {
  const material = Object.assign({ ...PLAIN }, checked(settings));
  checkedMaterials.add(material);
  return material;
}

export function texturesOf(material: Material): Texture[] {
  return TEXTURE_SLOT_NAMES.flatMap((slot) => material[slot] ?? []);
}

/** For a model with no colours of its own: a mid tone, which reads on dark and light terminals alike. */
export const CLAY: Material = createMaterial({ color: fromHex(0xdca677) });

/** For a mesh that has vertex colours but no material. */
export const VERTEX_COLORED: Material = createMaterial({ specular: gray(0.08) });
