import { HEAP_START, MAX_CLIP_PLANES, MAX_LIGHTS, MAX_THREADS, RAMP_STEPS, VIEW_PLANES } from "../constants.js";
import { address, array, float, int, ints, mat4, record, space, vec3, vec4 } from "./declare.js";
import { Cuts } from "./geometry.js";

/** Look-up tables for the sixteen masks of four lanes. Every thread fills them alike. */
export const Tables = record(
  { swizzles: space(16 * 16), laneCounts: space(16), laneOffsets: space(16) },
  { at: 256, within: 1024 },
);

/** Rows of samples, and the list of the clusters that may reach into them. */
export const Band = record({
  top: int,
  bottom: int,
  /** The `next` links of the list's slot. */
  links: address,
  head: int,
  count: int,
});

export const Light = record({
  /** A point, or with w = 0 the direction to the light. */
  source: vec4,
  color: vec3,
  castsShadows: int,
  /** The rest are for the physically based modes. A spot's strength is `spotScale * cos + spotOffset`, clamped and squared. */
  spotAxis: vec3,
  spotScale: float,
  spotOffset: float,
  /** Whether it weakens with the square of the distance. */
  fades: int,
  inverseRange: float,
  /** For a light that stands in for a glowing surface: how near to it shadows end. */
  radius: float,
  /** 1 for the environment's brightest patch, which adds no light and is there only to cast shadows. */
  isOfEnvironment: int,
});

/** A vector that varies linearly across the picture: its value at the picture's first sample, and its steps along x and y. */
export const Gradient = record({ first: vec4, perX: vec4, perY: vec4 });

/** Four planes side by side: the factor that each gives to X, Y, D and W of clip space. */
export const PlaneGroup = record({ x: vec4, y: vec4, depth: vec4, w: vec4 });

/** The frame being drawn. It has a fixed address, because constants cost the kernel no register and no bounds check. */
export const Frame = record(
  {
    width: int,
    height: int,
    aa: int,
    /** The picture's row of pixels that is this slice's first. */
    topRow: int,
    /** Bytes from one row to the next. */
    sampleStride: int,
    pixelStride: int,
    tileColumns: int,
    tileRows: int,
    /** The middle of the picture in subpixels from the centre of this slice's first sample: x, y and two zeros. */
    middle: ints(4),

    /** A float and an id for each sample, of the pass being drawn. */
    depths: address,
    ids: address,
    /** For each pixel: sRGB bytes, and the depth of the nearest line, point or splat that has been drawn on it. */
    pixels: address,
    pixelDepths: address,
    /** Whether any of those depths need clearing. */
    hasPixelDepths: int,
    /** The same two, for what rays meet behind glass or in a mirror; or 0 if there is nothing. */
    underlay: address,
    /** The bytes from a pixel of an underlay to its depth. */
    toUnderlayDepths: int,
    /** How many more follow it, for rays that have been reflected by one flat mirror, by two, and so on. */
    mirroredUnderlayCount: int,
    /** A byte for each tile: has anything touched it? */
    marks: address,
    /** The sums of all tiles, for later passes to add to. With 0, each tile has a film of its own and is resolved at once. */
    film: address,
    /** For each sample, the mirror pass that will add a reflection to it, and that reflection's weight. */
    mirrorKeys: address,
    mirrorWeights: address,
    /** For each tile, a bit for each mirror seen in it. */
    tileMirrors: address,

    /** The `Node` records. */
    nodes: address,
    /** The BVH over all instances. */
    bvh: address,
    /** Whether the BVHs under it outgrow the cache, so that fetching their records ahead pays. */
    isBvhLarge: int,
    /** The `BvhTask` records of a step of building. */
    bvhTasks: address,
    /** Counts frames. */
    stamp: int,
    shading: int,
    strokes: int,
    /** `Effect` bits. */
    effects: int,
    /** The `MaterialFlag` bits that count in this frame. */
    materialFlags: int,
    ambient: float,
    lightCount: int,
    /** Linear colour, and 1 or 0 for whether there is one. */
    background: vec4,
    backdrop: vec4,
    backFaceTint: vec3,
    overhangTint: vec3,
    /** Planes in render space. `floor` is level with the model's lowest point. */
    cuts: Cuts.type,
    floor: vec4,
    /** For colouring by a value: a point's height above this plane, from 0 to 1, picks one of the ramp's linear colours. */
    rampPlane: vec4,
    ramp: array(vec4, RAMP_STEPS + 1),
    /** A vertex's own value picks one by `value * rampScale + rampOffset`. */
    rampScale: float,
    rampOffset: float,
    /** 1 if the values are classes, which have nothing between them. */
    rampHasClasses: int,

    /** The `mirrorKeys` value that this pass draws, 0 in the main pass; and the one it gives to mirror 0. */
    passKey: int,
    childKey: int,
    /** Whether the flat mirrors that this pass sees get passes of their own. If not, rays draw them. */
    givesMirrorsPasses: int,
    bounces: int,
    /** Left, top, right and bottom of the pass, in samples. */
    area: ints(4),
    /** The row of the whole picture's samples at which this slice begins. */
    firstRow: int,
    rayOrigin: Gradient.type,
    /** One unit deep, rather than one unit long. */
    rayDirection: Gradient.type,
    /** From render space to the camera's. */
    toCamera: mat4,
    /** The way that the camera looks, in render space. */
    forward: vec4,
    near: float,
    far: float,
    /** In an orthographic view, the depth at the camera; 0 in a perspective one. */
    orthographicDepth: float,
    /** A sample is `sampleSize + sampleSpread * distance` wide. */
    sampleSize: float,
    sampleSpread: float,
    /** How far in front of the camera the middle of the scene is. */
    sceneDistance: float,
    /** The view's planes and then those of `cuts`, in clip space. At least two groups are in use. */
    planeGroupCount: int,
    planeGroups: array(PlaneGroup.type, Math.ceil((VIEW_PLANES + MAX_CLIP_PLANES) / 4)),

    /** The line that `drawGuide` draws: its ends in clip space, and its linear colour. */
    guideFrom: vec4,
    guideTo: vec4,
    guideColor: vec4,

    /** Whether any surface is glass or a cut-out. */
    hasSeeThrough: int,
    /** Whether pixels are sums of several rays. If not, each colour goes straight to its pixel. */
    needsFilm: int,

    bands: array(Band.type, MAX_THREADS),
    lights: array(Light.type, MAX_LIGHTS),
  },
  { at: 1024, within: HEAP_START },
);
