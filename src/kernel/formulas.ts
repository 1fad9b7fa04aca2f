// The numbers in the formulas that the kernel and the GPU's shaders both have. The build writes them out for each.

// Rays.

/** In object space every mesh is within the unit sphere, and so well within one of this radius. */
export const AROUND_MESH = 1.25;
/** Of two surfaces this close, such as a glass and the table it stands on, the see-through one is met first. */
export const COINCIDENT = 2e-6;
/** A few float32 steps, in scene radii: enough that a ray clears its own triangle, too little to see as a gap. */
export const CLEARANCE = 4e-6;
/** Within the rounding of a packed normal of each other, a smooth normal gives way to the triangle's exact one. */
export const SAME_DIRECTION = 0.999997;

// Phong's modes.

/** A ray can be caught inside glass for ever, so after this many bends the surface is taken as opaque. */
export const MOST_BENDS = 48;
/** A ray that brings less is not worth following. */
export const FAINTEST_WEIGHT = 1 / 1024;
/** In reflective glass each ray would become two, so there a reflection must bring this fraction of its sample. */
export const FAINTEST_SPLIT = 1 / 32;
/** In ambient occlusion, the weight of "not occluded", which wins where no texel nearby is on the same surface. */
export const UNOCCLUDED_WEIGHT = 2e-3;

// Physical materials, and the tone curve.

/** Below this roughness, single precision cannot tell the lobe from a mirror's. */
export const SMOOTHEST = 0.03;
/** The clear coat has an index of refraction of 1.5. */
export const COAT_F0 = 0.04;
/** A narrower sheen would be a line along the silhouette. */
export const NARROWEST_SHEEN = 0.07;
/** How far, as a cosine, a normal is kept turned towards the ray that sees it. */
export const LEAST_FACING = 0.005;
/** Far above any real light, and far below where sums would overflow. */
export const BRIGHTEST = 1e20;
/** Where Khronos's PBR Neutral curve starts to compress, and how strongly it whitens what it compresses. */
export const TONE_KNEE = 0.76;
export const WHITENING = 0.15;

// Paths.

/** From this bounce on, a path that carries little is ended at random, and those that survive count for more. */
export const FIRST_ROULETTE = 2;
/** From this one on, even a path that carries much may end, or one in a closed white room never would. */
export const LATE_ROULETTE = 24;
export const LATE_SURVIVAL = 0.9;
/** A shadow ray stops this fraction of the way, so that it does not meet the light itself. */
export const SHORT_OF_LIGHT = 0.999;
/** A path with less blur leaves glass sharply, as aiming at a light would gain nothing. */
export const LEAST_EXIT_BLUR = 0.02;
/** It is added to every albedo, since the denoiser divides light by that. */
export const LEAST_ALBEDO = 0.01;
/** The guides describe what is seen in a surface that is smoother than this, and scatters less than this. */
export const CLEAR_ROUGHNESS = 0.1;
export const CLEAR_DIFFUSE = 0.02;
/** With 1, it generates a lattice that spreads the rounds of paths evenly over a sample's subpixels. */
export const JITTER_GENERATOR = 75;

/** What a set of random numbers is for, at one point of a path. Any distinct values would do. */
export enum Decision {
  opacity = 1,
  sky,
  emitter,
  scatter = 5,
  exit,
}

// Splats.

/** No splat is more opaque than this, as in training. */
export const MOST_ALPHA = 0.99;
/** A sample that lets less light through than this is finished. It is then given none, so that skipping it changes nothing. */
export const LEAST_TRANSMITTANCE = 1 / 512;
