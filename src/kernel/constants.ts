export const SUBPIXEL_BITS = 4;
export const SUBPIXELS = 1 << SUBPIXEL_BITS;

/** A triangle's id is its cluster's node, shifted by this, plus its number within the cluster. */
export const TRIANGLE_BITS = 7;
/** Where, in a stored triangle, the bits for its three edges begin: those inside a polygon, and those inside a flat face. */
export const DIAGONAL_BITS = 24;
export const FLAT_EDGE_BITS = 27;

/** A bead's width or height is the square of its byte over this. The bit marks one that lies in a level surface. */
export const BEAD_STEPS = 64;
export const FLAT_BEAD = 128;
export const NO_TRIANGLE = -1;

/** In pixels. Only tiles that something touches are shaded, resolved and later cleared. */
export const TILE_WIDTH = 32;
export const TILE_HEIGHT = 8;
/** A tile of the film: for each pixel, the sums of red, green, blue and coverage, as floats. */
export const FILM_TILE_BYTES = TILE_WIDTH * TILE_HEIGHT * 16;

/** How many times light is followed from mirror to mirror. */
export const MAX_BOUNCES = 4;
export const MAX_LIGHTS = 32;
export const MAX_THREADS = 8;
/** How many planes may cut a scene at once. */
export const MAX_CLIP_PLANES = 8;
/** Before those, a pass clips at the near and far planes, the four sides of the guard band, and a mirror. */
export const VIEW_PLANES = 7;

/** How many colours a ramp has. One more follows them, for NaN. */
export const RAMP_STEPS = 256;

/** Below this lie a few tables of the kernel's, the `Frame` record, and the other records of which there is only one. */
export const HEAP_START = 1 << 16;

/** Work that threads divide among them. Each call takes one band, one row of tiles, or one task of building a BVH. */
export enum KernelJob {
  rasterizeBand,
  buildBvh,
  traceRow,
  maskRow,
  markMirrorsRow,
  reflectUnderlayRow,
  keepUnderlayRow,
  shadeRow,
  resolveRow,
  strokeBand,
  shadeEdgesRow,
  blendSplats,
  drawPointRun,
  resolvePointRow,
  copyDepthRows,
  occludeRows,
  smoothOcclusionRows,
  openHolesRow,
  outlineRow,
  demodulateRow,
  spreadVarianceRow,
  filterRow,
  remodulateRow,
}

export enum Shading {
  phong,
  gouraud,
  flat,
  unlit,
  normals,
  depth,
  pbr,
  paths,
}

/** What of a triangle mesh is drawn as lines and points. */
export enum Strokes {
  none,
  points,
  wireframe,
  overlay,
}

export enum Effect {
  shadows = 1,
  refraction = 2,
  overhangs = 4,
  backFaces = 8,
  /** Surfaces hide lines and points, and there are depths to tell by. */
  hiding = 16,
  /** Lines, points and splats are drawn only where the nearest surface hides them. */
  hiddenOnly = 32,
  cullBack = 64,
  occlusion = 128,
}
