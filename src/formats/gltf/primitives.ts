import { linearToByte } from "../../image/color.js";
import { CORNERS, Mesh, type Primitive } from "../../mesh/mesh.js";
import { topologyIndices } from "../../mesh/topologies.js";
import type { Deformable } from "../../scene/animation/deformer.js";
import { zeroNonFinite } from "../finite.js";
import type { Accessors } from "./accessors.js";
import type { GltfPrimitive } from "./schema.js";

interface Mode {
  readonly primitive: Primitive;
  /** How many primitives so many vertices make. */
  count(vertices: number): number;
  /** For each corner, its place in the list of vertices; without this, they come in order. */
  order?(vertices: number): Uint32Array;
}

const corners = (length: number, at: (corner: number) => number): Uint32Array =>
  new Uint32Array(Math.max(0, length)).map((_, corner) => at(corner));

/** By glTF's number for each: points, lines, line loop, line strip, triangles, triangle strip and fan. */
export const MODES: readonly Mode[] = [
  { primitive: "points", count: (n) => n },
  { primitive: "lines", count: (n) => Math.floor(n / 2) },
  { primitive: "lines", count: (n) => n, order: (n) => corners(2 * n, (at) => ((at + 1) >> 1) % n) },
  { primitive: "lines", count: (n) => n - 1, order: (n) => corners(2 * n - 2, (at) => (at + 1) >> 1) },
  { primitive: "triangles", count: (n) => Math.floor(n / 3) },
  { primitive: "triangles", count: (n) => n - 2, order: (n) => topologyIndices("strip", n) },
  {
    primitive: "triangles",
    count: (n) => n - 2,
    order: (n) => corners(3 * n - 6, (at) => (at % 3 === 0 ? 0 : Math.floor(at / 3) + (at % 3))),
  },
];

/** `uvSet` is the set of texture coordinates that the primitive's material uses. */
export function readPrimitive(accessors: Accessors, definition: GltfPrimitive, uvSet: number): Deformable {
  const { attributes, targets } = definition;
  const { primitive } = MODES[definition.mode];
  const count = accessors.count(attributes.POSITION);
  const indices = readIndices(accessors, definition, count);
  const rows = indices && indices.length < count / 2 ? compact(indices) : undefined;
  const finite = (index: number, size: number): Float32Array => accessors.finite(index, size, count, rows);
  // Exporters leave NaN in the normals and texture coordinates of degenerate triangles.
  const tolerant = (index: number, size: number): Float32Array =>
    zeroNonFinite(accessors.floats(index, size, count, rows));
  const optional = (index: number | undefined, size: number, read = tolerant): Float32Array | undefined =>
    index === undefined ? undefined : read(index, size);

  const shape = { positions: finite(attributes.POSITION, 3), normals: optional(attributes.NORMAL, 3) };
  const uvs = optional(attributes[`TEXCOORD_${uvSet}`], 2);
  const channels = attributes.COLOR_0 !== undefined && accessors.size(attributes.COLOR_0) === 4 ? 4 : 3;
  const colors = optional(attributes.COLOR_0, channels);
  const mesh = new Mesh({
    primitive,
    positions: shape.positions,
    indices,
    normals: shape.normals && { values: shape.normals },
    uvs: uvs && { values: uvs },
    colors: colors && { values: toSrgbBytes(colors, channels) },
    // The format asks for flat shading where there are no normals.
    creaseAngle: 0,
  });

  const influences = [];
  for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
    const joints = Uint16Array.from(tolerant(attributes[`JOINTS_${set}`], 4));
    influences.push({ joints, weights: tolerant(attributes[`WEIGHTS_${set}`], 4) });
  }
  const morphs = targets.map(({ POSITION, NORMAL }) => ({
    positions: optional(POSITION, 3, finite),
    normals: optional(NORMAL, 3),
  }));
  return { mesh, shape, influences, targets: morphs };
}

function readIndices(
  accessors: Accessors,
  { indices, mode }: GltfPrimitive,
  vertices: number,
): Uint32Array | undefined {
  const { primitive, count, order } = MODES[mode];
  if (indices === undefined) return order?.(vertices);
  const listed = new Uint32Array(accessors.stored(indices, 1));
  for (let at = 0; at < listed.length; at++) {
    if (listed[at] >= vertices) throw accessors.fault(indices, `uses vertex ${listed[at]}, but there are ${vertices}`);
  }
  return (
    order?.(listed.length).map((at) => listed[at]) ?? listed.subarray(0, CORNERS[primitive] * count(listed.length))
  );
}

/**
 * Renumbers the indices from 0, and returns the vertex that each new number stands for.
 * Some files keep all their vertices in one array, which thousands of primitives must not each copy.
 */
function compact(indices: Uint32Array): Uint32Array {
  const renumbered = new Map<number, number>();
  for (let at = 0; at < indices.length; at++) {
    if (!renumbered.has(indices[at])) renumbered.set(indices[at], renumbered.size);
    indices[at] = renumbered.get(indices[at]) as number;
  }
  return Uint32Array.from(renumbered.keys());
}

function toSrgbBytes(linear: Float32Array, channels: number): Uint8Array {
  const bytes = new Uint8ClampedArray((4 * linear.length) / channels);
  for (let from = 0, to = 0; from < linear.length; from += channels, to += 4) {
    for (let channel = 0; channel < 3; channel++) bytes[to + channel] = linearToByte(linear[from + channel]);
    bytes[to + 3] = channels === 4 ? 255 * linear[from + 3] : 255;
  }
  return new Uint8Array(bytes.buffer);
}
