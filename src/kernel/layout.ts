// The records that the kernel and its host share. This file is compiled twice, as TypeScript and as AssemblyScript.
// Members of a record are byte offsets. Fields are 32 bits wide unless a type is given; "->" marks an address.
//
// Render space is world space moved and scaled so that the scene fits the unit sphere, and object space is a mesh
// scaled likewise, so float32 serves models of any size. Clip space is (X, Y, D, W): X/W and Y/W count subpixels
// from the middle of the picture, and D/W is the depth, which is greater for nearer points and 0 for nothing.

export const SUBPIXEL_BITS = 4;
export const SUBPIXELS = 1 << SUBPIXEL_BITS;

/** A triangle's id is its cluster's node, shifted by this, plus its number within the cluster. */
export const TRIANGLE_BITS = 7;
export const NO_TRIANGLE = -1;

/** In pixels. Only tiles that something touches are shaded, resolved and later cleared. */
export const TILE_WIDTH = 32;
export const TILE_HEIGHT = 8;
/** A tile's running sums: four floats a pixel. */
export const TILE_SUM_BYTES = TILE_WIDTH * TILE_HEIGHT * 16;

/** How many times light is followed from mirror to mirror. */
export const MAX_BOUNCES = 4;

/** The private memory of each thread. */
export const SCRATCH_BYTES = 1 << 20;
/** Below this lie the one `Frame` record and a few tables of the kernel's. */
export const HEAP_START = 1 << 16;

/** Work that threads share out. Each call takes one band, or one row of tiles. */
export enum Job {
  rasterizeBand,
  traceRow,
  maskRow,
  shadeRow,
  resolveRow,
  strokeBand,
  shadeEdgesRow,
}

export enum Shading {
  phong,
  gouraud,
  flat,
  unlit,
  normals,
  depth,
}

/** What of a triangle mesh is drawn as lines and points. */
export enum Strokes {
  none,
  points,
  wireframe,
  overlay,
}

/** Absolute addresses: constants cost the kernel no register and no bounds check. */
export enum Frame {
  width = 1024,
  height = 1028,
  aa = 1032,
  /** Bytes from one row to the next. */
  sampleStride = 1036,
  pixelStride = 1040,
  tileColumns = 1044,
  tileRows = 1048,
  /** The middle of the picture in subpixels from the centre of this slice's first sample, x then y. */
  middle = 1056,

  /** -> a float and an id for each sample, of the pass being drawn. */
  depths = 1072,
  ids = 1076,
  /** -> sRGB bytes and the depth of the nearest stroke, for each pixel. */
  pixels = 1080,
  strokeDepths = 1084,
  /** -> a byte for each tile: has anything touched it? */
  marks = 1088,
  /** -> the sums of all tiles, where mirror passes will add to them; else 0, and each tile is resolved at once. */
  sums = 1092,
  /** -> for each sample, the pass that owes it a mirror image, and that image's share. */
  mirrorKeys = 1096,
  mirrorShares = 1100,
  /** -> for each tile, a bit for each mirror seen in it. */
  tileMirrors = 1104,

  /** -> `Node` records. */
  nodes = 1108,
  /** -> the BVH over all instances. */
  bvh = 1112,
  /** Counts frames. */
  stamp = 1116,
  shading = 1120,
  strokes = 1124,
  /** `Effect` bits. */
  effects = 1128,
  /** The `Finish` bits that count in this frame. */
  finishes = 1132,
  ambient = 1136,
  lightCount = 1140,
  /** Four floats each: linear colour, and 1 or 0 for whether there is one. */
  background = 1152,
  backdrop = 1168,
  backFaceTint = 1184,
  overhangTint = 1200,
  /** Planes in render space. `floor` is level with the model's lowest point. */
  section = 1216,
  floor = 1232,

  /** The `mirrorKeys` value that this pass draws, 0 in the main pass; and the one it gives to mirror 0. */
  passKey = 1248,
  childKey = 1252,
  /** A bit for each mirror that can have a pass of its own after this one. */
  mirrors = 1256,
  bounces = 1260,
  /** Left, top, right and bottom of the pass, in samples. */
  area = 1264,
  /** Three vectors each: the value at sample (0, 0), and its steps along x and y. A direction is 1 deep. */
  rayOrigin = 1280,
  rayDirection = 1328,
  /** A 4x4 matrix from render space to the camera's. */
  toCamera = 1376,
  near = 1440,
  far = 1444,
  /** In an orthographic view, the depth at the camera; 0 in a perspective one. */
  orthographicDepth = 1448,
  /** A sample is `sampleSize + sampleSpread * distance` wide. */
  sampleSize = 1452,
  sampleSpread = 1456,
  /** How far in front of the camera the middle of the scene is. */
  sceneDistance = 1460,
  /** Eight planes in clip space, as two groups of four: the X factors of a group, then Y, D and W. */
  clipPlanes = 1472,

  /** The line that `drawGuide` draws: its two ends in clip space, then its linear colour. */
  guide = 1600,

  bands = 1664,
  lights = 2048,
}

export const CLIP_PLANES = 8;

export enum Effect {
  shadows = 1,
  refraction = 2,
  section = 4,
  overhangs = 8,
  backFaces = 16,
  /** Surfaces hide strokes, and there are depths to tell by. */
  hiding = 32,
  /** There are stroke depths to clear. */
  strokes = 64,
  cullBack = 128,
}

/** Rows of samples, and the list of the clusters that may reach into them. */
export enum Band {
  top = 0,
  bottom = 4,
  /** -> the `next` links of the list's slot. */
  links = 8,
  head = 12,
  count = 16,
  size = 20,
}

export enum Light {
  /** Four floats: a point, or with w = 0 the direction to the light. */
  source = 0,
  color = 16,
  castsShadows = 28,
  size = 32,
}

/** One cluster of one instance: a node of the multi-link list. */
export enum Node {
  /** Three floats each: the box in object space. */
  center = 0,
  vertexCount = 12,
  reach = 16,
  triangleCount = 28,
  instance = 32,
  material = 36,
  /** -> x, y, z and a normal of three signed 10-bit numbers. */
  vertices = 40,
  /** -> three vertex numbers and the diagonal bits, a byte each. */
  triangles = 44,
  /** The last frame in which one of its triangles was shaded. */
  seen = 48,
  /** The flat mirror that it is part of, or -1. */
  mirror = 52,
  size = 64,
}

export const VERTEX_BYTES = 16;
export const NORMAL_SCALE = 511;

export enum Instance {
  /** 4x4 matrices. */
  toClip = 0,
  toRender = 64,
  toObject = 128,
  normalToRender = 192,
  /** -> the mesh's first vertex; two floats for each vertex, or 0; and sRGB bytes for each, or 0. */
  vertices = 256,
  uvs = 260,
  colors = 264,
  bvh = 268,
  firstNode = 272,
  /** Of each primitive: 3, 2 or 1. */
  corners = 276,
  /** 1 if this pass sees it mirrored, so that its front faces wind clockwise. */
  mirrored = 280,
  /** 1 if none of its back faces can show in this pass. */
  cullsBack = 284,
  /** 1 for the floor, which casts no shadow and is neither cut, tinted nor stroked. */
  scenery = 288,
  pointSize = 292,
  /** 1 if object space is render space, as for most lone models. */
  unmoved = 296,
  /** From 0 to 255: how strongly its edges show over its shading. */
  edgeAlpha = 300,
  size = 304,
}

export enum Finish {
  textured = 1,
  reflective = 2,
  translucent = 4,
  /** The alpha of the texture and vertex colours multiplies the opacity. */
  usesAlpha = 8,
  masked = 16,
  singleSided = 32,
  unlit = 64,
  seeThrough = translucent | masked,
}

export enum Material {
  /** Three floats each. */
  color = 0,
  opacity = 12,
  ambient = 16,
  diffuse = 28,
  specular = 32,
  shininess = 44,
  emissive = 48,
  reflect = 60,
  cutoff = 64,
  ior = 68,
  finish = 72,
  texture = 76,
  emissiveTexture = 80,
  /** The R.V below which its highlight is too faint to change a byte. */
  highlightEdge = 84,
  size = 96,
}

export enum Wrapping {
  repeat,
  clamp,
  mirror,
}

export enum Texture {
  /** Six floats, row by row. */
  transform = 0,
  wrapU = 24,
  wrapV = 28,
  nearest = 32,
  lastLevel = 36,
  /** For each mipmap level: -> its sRGB bytes, then its width and height as floats, in 16 bytes. */
  levels = 48,
  size = 48 + 16 * 16,
}

/** A box to sort into a BVH, with what it stands for in place of the fourth float. */
export enum BvhItem {
  min = 0,
  value = 12,
  max = 16,
  size = 32,
}

/** Four children side by side: their least x, y and z, their greatest, and their addresses (plus 1 for a leaf). */
export enum BvhNode {
  min = 0,
  max = 48,
  children = 96,
  size = 112,
}

/** Four triangles side by side: x, y and z of a corner and of the two edges from it, and their ids. */
export enum BvhLeaf {
  corner = 0,
  firstEdge = 48,
  secondEdge = 96,
  ids = 144,
  /** How far outside it, as a weight, each is still hit, so that no ray slips between two. */
  overlaps = 160,
  size = 176,
}
