// What the physically based modes, `pbr` and `pathtrace`, need beside the frame record.
import { scalar, vector } from "./column-types.js";
import { address, array, float, int, mat4, record, recordAfter, vec3 } from "./declare.js";
import { SplatPass } from "./splats.js";

export enum Tone {
  none,
  neutral,
}

/** A square of texels of four floats each, inside a border one texel wide, so that filtering needs no test for edges. */
export const FloatImage = record({ texels: address, side: int });

/** An environment is blurred once for each of these roughnesses: see `roughnessOfLevel`. */
export const ENVIRONMENT_LEVELS = 7;
/** Up to this roughness a surface shows the environment unblurred. */
export const MIRROR_ROUGHNESS = 0.1;
/** To choose directions by their brightness, the environment is cut into this many cells along each side. */
export const LIGHT_CELLS = 64;

/** The light from all directions, as octahedral maps. */
export const Environment = record({
  /** The last is also the irradiance: what a white matte surface facing each way sends back. */
  levels: array(FloatImage.type, ENVIRONMENT_LEVELS),
  /** The running total of the cells' probabilities, from 0 to 1. Without it, the sky is `uniform` all over. */
  cellTotals: address,
  uniform: vec3,
});

export const Physical = recordAfter(SplatPass, {
  environment: Environment.type,
  /** From render space to the environment's, and back. */
  toEnvironment: mat4,
  fromEnvironment: mat4,
  /** Light that has bounced about the scene, as a quick picture guesses it. */
  ambient: vec3,
  tracesMirrors: int,
  /** Whether some glass splits a ray into its three colours. */
  disperses: int,
  /** By the cosine at the surface and the roughness: the albedo of GGX for f0 and for f90, and that of sheen. */
  albedos: FloatImage.type,
  /** The scene's own units in one of render space. */
  worldScale: float,

  /** From the film's sums to a mean, and then to the exposure that was asked for. */
  filmScale: float,
  exposure: float,
  tone: int,

  /** For each glowing triangle, its id; and the running total of their probabilities, from 0 to 1. */
  emitterIds: address,
  emitterTotals: address,
  emitterCount: int,
  /** The sum of their areas, each times its material's `glow`. */
  emitterPower: float,
  /** How often a path looks for them at all. */
  emitterChance: float,
  mostBounces: int,
  /** The `MaterialFlag` bits for rays from the eye, which alone do not see the backs of single-sided faces. */
  eyeFlags: int,
  /** For each sample within a pixel, the number of its path among all of that pixel's, with its bits reversed. */
  sequence: array(int, 16),
  /** The widest that a path's blur may get, as GGX's alpha. With 0 the picture is unbiased. */
  mostBlur: float,
  /** The slice's `Guides`, row by row; or 0 if none are kept. */
  guides: address,
  /** The paths that each pixel has had before this round, and whether those with little noise are finished now. */
  pathsBefore: float,
  judgesPixels: int,
});

/** The parts of a material's scattering, besides the diffuse one. */
export enum Lobe {
  specular = 1,
  clearcoat = 2,
  sheen = 4,
  transmission = 8,
  /** Its specular lobe is strong and sharp enough that, with `tracesMirrors`, a ray takes the place of the environment. */
  mirror = 16,
  /** These two change the specular lobe. */
  iridescent = 32,
  anisotropic = 64,
}

/** How each point of a run scatters light. Every lobe's colour is already dimmed by the layers above it. */
export const Bsdf = record({
  diffuse: vector,
  transmitted: vector,
  emitted: vector,
  metallic: scalar,
  /** The colour under a thin film, where there is one. */
  metalF0: vector,
  anisotropy: scalar,
  /** Unit vectors in the surface. */
  grain: vector,
  acrossGrain: vector,
  /** Reflectance seen head on and at a grazing angle. */
  f0: vector,
  f90: scalar,
  roughness: scalar,
  /** The cosine between the normal and the way back along the ray. */
  facing: scalar,
  /** The fraction of all light that the lobe sends back along the ray. */
  specularAlbedo: vector,
  coat: scalar,
  coatNormal: vector,
  coatRoughness: scalar,
  coatFacing: scalar,
  coatAlbedo: scalar,
  sheen: vector,
  sheenRoughness: scalar,
  sheenAlbedo: scalar,
  /** `roughness` before any blur, for the transmission lobe. */
  glassRoughness: scalar,
  /** For a blurred path that may get out of glass here: the way that it would go, how likely that is, and its weight. */
  exit: vector,
  exitChance: scalar,
  exitWeight: scalar,
  tangent: vector,
  bitangent: vector,

  /** A direction that light may come from, how far away its source is, and what arrives divided by `lightPdf`. */
  toLight: vector,
  lightDistance: scalar,
  radiance: vector,
  lightPdf: scalar,
  /** For `toLight`: the BRDF times the cosine, and the density with which a path would go on that way. */
  value: vector,
  pdf: scalar,
  /** The probability that a path goes on by each lobe. */
  diffuseChance: scalar,
  specularChance: scalar,
  coatChance: scalar,
  transmissionChance: scalar,
  /** Numbers from 0 to 1: two for a point on a square, one for a choice and one for a chance. */
  randomU: scalar,
  randomV: scalar,
  randomChoice: scalar,
  randomChance: scalar,
  /** For each shadow ray of a batch, the offset of its sample. */
  aimedSamples: scalar,
  halfway: vector,
  direction: vector,
  lookUp: vector,
});
