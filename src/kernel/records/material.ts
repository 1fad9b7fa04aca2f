import { address, array, float, int, record, vec3, vec4 } from "./declare.js";

export enum MaterialFlag {
  textured = 1,
  reflective = 2,
  translucent = 4,
  /** The alpha of the texture and vertex colours multiplies the opacity. */
  usesAlpha = 8,
  masked = 16,
  singleSided = 32,
  unlit = 64,
  /** Its colour is looked up in the frame's ramp. */
  ramped = 128,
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
});
