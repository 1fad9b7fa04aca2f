import { MAX_CLIP_PLANES } from "../constants.js";
import { address, array, float, int, mat4, record, vec3, vec4 } from "./declare.js";

/** Planes that cut away all that is behind any of them. There is room for a mirror's as well. */
export const Cuts = record({ count: int, planes: array(vec4, MAX_CLIP_PLANES + 1) });

/** The normal is three signed 10-bit numbers, x lowest, of which 1 is `NORMAL_SCALE`. */
export const Vertex = record({ position: vec3, normal: int });
export const VERTEX_BYTES = Vertex.size;
export const NORMAL_SCALE = 511;

/** One cluster of one instance: a node of the multi-link list. It fills one cache line. */
export const Node = record(
  {
    /** With `reach`, the box in object space. */
    center: vec3,
    vertexCount: int,
    reach: vec3,
    triangleCount: int,
    instance: address,
    material: address,
    vertices: address,
    /** For each triangle, three vertex numbers and the diagonal bits, a byte each. */
    triangles: address,
    /** The last frame in which one of its triangles was shaded. */
    seen: int,
    /** The flat mirror that it is part of, or -1. */
    mirror: int,
  },
  { within: 64 },
);

export const Instance = record({
  toClip: mat4,
  toRender: mat4,
  toObject: mat4,
  normalToRender: mat4,
  /** The mesh's first vertex. */
  vertices: address,
  /** For each vertex, if the mesh has them: two floats, two floats, a packed normal with a sign, and sRGB bytes. */
  uvs: address,
  secondUvs: address,
  tangents: address,
  colors: address,
  /** For each vertex, a float from 0 to 1 that takes the place of its height when colouring by a value. */
  values: address,
  /** Its mesh's `BvhTree`. */
  bvh: address,
  firstNode: int,
  /** Of each primitive: 3, 2 or 1. */
  corners: int,
  /** 1 if this pass sees it mirrored, so that its front faces wind clockwise. */
  mirrored: int,
  /** 1 if none of its back faces can show in this pass. */
  cullsBack: int,
  /** In this pass: about how many samples its bounding sphere covers, divided by its number of triangles. */
  samplesPerTriangle: float,
  /** 1 for the floor, which casts no shadow and is neither cut, tinted nor stroked. */
  scenery: int,
  pointSize: int,
  /** 1 if object space is render space, as for most lone models. */
  unmoved: int,
  /** From 0 to 255: how strongly its edges show over its shading. */
  edgeAlpha: int,
  /** 1 if its diagonals are the edges within curved faces. Surfaces then hide those, and the faces have silhouettes. */
  hasCurvedFaces: int,
  /** For a print's lines: the length in object space of one unit of the mesh. Otherwise 0. */
  beadUnit: float,
  /** Negative if `toRender` mirrors it. */
  handedness: float,
  /** The length in render space of one unit of the mesh as its file has it. */
  meshUnit: float,
});
