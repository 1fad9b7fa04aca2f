import { address, array, float, int, record, vec3, vec4 } from "./declare.js";

export enum MaterialFlag {
  textured = 1,
  /** It shows a sharp image of the scene. */
  reflective = 2,
  translucent = 4,
  /** The alpha of the texture and vertex colours multiplies the opacity. */
  usesAlpha = 8,
  masked = 16,
  singleSided = 32,
  unlit = 64,
  /** Its colour is looked up in the frame's ramp. */
  ramped = 128,
  glows = 256,
  transmissive = 512,
  dispersive = 1024,
  seeThrough = translucent | masked,
}

/** Fields take the values of the same name in a scene's material. */
export const Material = record({
  color: vec3,
  opacity: float,
  ambient: vec3,
  diffuse: float,
  specular: vec3,
  shininess: float,
  emissive: vec3,
  reflect: float,
  alphaCutoff: float,
  ior: float,
  /** `MaterialFlag` bits. */
  flags: int,
  /** The R.V below which its highlight is too faint to change a byte. */
  highlightEdge: float,
  texture: address,
  emissiveTexture: address,

  // The rest are for the physically based modes.

  /** `Lobe` bits. */
  lobes: int,
  metallic: float,
  roughness: float,
  specularWeight: float,
  /** Whether it has the specular-glossiness terms, in place of the last three. */
  isGlossy: int,
  glossiness: float,
  /** What the part that is not metal reflects, seen head on. */
  f0: vec3,
  clearcoat: float,
  clearcoatRoughness: float,
  sheen: vec3,
  sheenRoughness: float,
  transmission: float,
  thickness: float,
  /** How often light is halved for each of the scene's units of distance inside it. */
  absorption: vec3,
  /** What blue's index of refraction is above `ior`, and red's below. */
  iorSpread: float,
  iridescence: float,
  iridescenceIor: float,
  iridescenceThickness: float,
  iridescenceThinnest: float,
  anisotropy: float,
  /** Of the angle from the tangent to the grain. */
  grainCosine: float,
  grainSine: float,
  /** Its emission, averaged over its texture; and how bright that is. */
  meanEmission: vec3,
  glow: float,
  normalTexture: address,
  occlusionTexture: address,
  metallicTexture: address,
  roughnessTexture: address,
  specularGlossinessTexture: address,
  specularWeightTexture: address,
  specularTintTexture: address,
  clearcoatTexture: address,
  clearcoatRoughnessTexture: address,
  clearcoatNormalTexture: address,
  sheenTexture: address,
  sheenRoughnessTexture: address,
  transmissionTexture: address,
  thicknessTexture: address,
  iridescenceTexture: address,
  iridescenceThicknessTexture: address,
  anisotropyTexture: address,
});

export enum Wrapping {
  repeat,
  clamp,
  mirror,
}

/** One level of a mipmap. It is one vector, so that four samples' levels can be transposed. */
export const MipLevel = record({ pixels: address, width: float, height: float, unused: int }, { within: 16 });

export const Texture = record({
  /** The rows of its transform: u becomes `uRow . (u, v, 1)`. */
  uRow: vec4,
  vRow: vec4,
  levels: array(MipLevel.type, 16),
  lastLevel: int,
  wrapU: int,
  wrapV: int,
  nearest: int,
  uvSet: int,
  strength: float,
  /** 1 if its bytes are plain numbers rather than an sRGB colour. */
  isData: int,
});
