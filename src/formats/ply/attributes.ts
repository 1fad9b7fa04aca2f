import type { MeshData } from "../../mesh/mesh.js";
import { TYPE_BYTES } from "../binary-number.js";
import { colorScaleFor } from "../cloud/gathering.js";
import { flipV, zeroNonFinite } from "../finite.js";
import { interleave, type PlyColumn, type Table } from "./table.js";

const COLOR_NAMES = ["red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b"];
const UV_NAMES = ["s t", "u v", "texture_u texture_v", "texture_s texture_t"];
/** The spherical harmonic of degree 0, 1 / (2 sqrt(pi)), by which a Gaussian splat's `f_dc` departs from mid grey. */
const HARMONIC = 0.5 / Math.sqrt(Math.PI);

/** All that the vertex element says apart from positions. */
export function vertexAttributes(vertices: Table): Pick<MeshData, "normals" | "uvs" | "colors" | "properties"> {
  const normals = vertices.find("nx ny nz", "normal_x normal_y normal_z");
  const uvs = vertices.find(...UV_NAMES);
  const colors = readColors(vertices);
  return {
    normals: normals && { values: zeroNonFinite(interleave(normals, Float32Array)) },
    uvs: uvs && { values: flipV(interleave(uvs, Float32Array)) },
    colors: colors && { values: colors },
    properties: new Map(vertices.scalars.map(({ property, values }) => [property.name, values])),
  };
}

/** Red, green, blue and alpha bytes for each row. Alpha is left opaque, since many programs write it as zero. */
export function readColors(table: Table): Uint8Array | undefined {
  const stated = table.find(...COLOR_NAMES);
  const channels = stated ?? table.find("f_dc_0 f_dc_1 f_dc_2");
  if (!channels) return undefined;
  const [scale, offset] = stated ? [scaleOf(stated), 0] : [255 * HARMONIC, 255 / 2];
  const bytes = new Uint8ClampedArray(4 * table.rows).fill(255);
  for (const [channel, { values }] of channels.entries()) {
    for (let row = 0; row < values.length; row++) bytes[4 * row + channel] = scale * values[row] + offset;
  }
  return new Uint8Array(bytes.buffer);
}

/** The type settles it only for bytes. */
const scaleOf = (channels: readonly PlyColumn[]): number =>
  TYPE_BYTES[channels[0].type] === 1 ? 1 : colorScaleFor(...channels.map(({ values }) => values));
