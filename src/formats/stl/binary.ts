import type { Attribute, MeshData } from "../../mesh/mesh.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps } from "../../threads/steps.js";
import { omitVertex } from "../finite.js";
import { checkLimit, isPlace } from "../limits.js";
import type { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { COLOR_AT, COUNT_AT, HEADER_BYTES, TRIANGLE_BYTES, VERTICES_AT } from "./layout.js";
import { VertexSet } from "./vertex-set.js";

/** A colour has five bits a channel. The top bit says whether a triangle has its own. */
const TOP_BIT = 0x8000;
const UNPAINTED = [200, 200, 200];
const MESHLAB_HEADER = "COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f ";

export async function readBinaryStl(file: InputFile, observer: LoadObserver, omissions: Omissions): Promise<MeshData> {
  const view = new DataView(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const count = countTriangles(file, view, observer);
  const vertices = new VertexSet(0.51 * count);
  const indices = new Uint32Array(3 * count);
  const omit = (at: number): number => {
    const triangle = Math.floor((at - HEADER_BYTES) / TRIANGLE_BYTES) + 1;
    omitVertex(
      vertices.next,
      omissions,
      (cause) => new FormatError(file, `byte ${at}: a vertex of triangle ${triangle} ${cause}`),
    );
    return vertices.addLost();
  };
  await countInSteps(count, observer.progress, (first, end) =>
    readTriangles(view, first, end, vertices, indices, omit),
  );
  return { positions: vertices.positions, indices, colors: readColors(file, view, count) };
}

function countTriangles(file: InputFile, view: DataView, observer: LoadObserver): number {
  const size = view.byteLength;
  if (size < HEADER_BYTES) throw new FormatError(file, `not an STL model: it ends at byte ${size}, within the header`);
  const stated = view.getUint32(COUNT_AT, true);
  const room = (size - HEADER_BYTES) / TRIANGLE_BYTES;
  const conflict = `the header states ${stated} triangles, but the file's ${size} bytes hold ${Math.floor(room)}`;
  if (stated > room) throw new FormatError(file, `cut short, or not an STL model: ${conflict}`);
  const rest = file.bytes.subarray(HEADER_BYTES + TRIANGLE_BYTES * stated);
  const hasMore = rest.length >= TRIANGLE_BYTES && rest.some((byte) => byte !== rest[0]);
  const count = hasMore && Number.isInteger(room) ? room : stated;
  if (hasMore && count === 0) throw new FormatError(file, conflict);
  checkLimit(file, "triangles", count);
  // Programs that write to a pipe cannot go back to fill in the count, so a zero is no surprise.
  if (count > stated && stated > 0) observer.warn(`${file.name}: ${conflict}, so all of those are read`);
  else if (hasMore && count === stated)
    observer.warn(`${file.name}: skipped ${rest.length} bytes after the last triangle`);
  return count;
}

/** The stored normals are passed over: they say nothing that the vertices do not, and are often zero or wrong. */
function readTriangles(
  view: DataView,
  first: number,
  end: number,
  vertices: VertexSet,
  indices: Uint32Array,
  omit: (at: number) => number,
) {
  const { next } = vertices;
  for (let triangle = first; triangle < end; triangle++) {
    let at = HEADER_BYTES + TRIANGLE_BYTES * triangle + VERTICES_AT;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++, at += 12) {
      next[0] = view.getFloat32(at, true);
      next[1] = view.getFloat32(at + 4, true);
      next[2] = view.getFloat32(at + 8, true);
      indices[corner] = isPlace(next[0], next[1], next[2]) ? vertices.add() : omit(at);
    }
  }
}

/**
 * Materialise Magics puts "COLOR=" and the model's colour in the header, has red in the low bits, and clears the top bit
 * for a triangle's own colour. VisCAM and SolidView have blue in the low bits, and set it. MeshLab writes Magics' header
 * and order of channels, but sets the bit.
 */
function readColors(file: InputFile, view: DataView, count: number): Attribute<Uint8Array> | undefined {
  const header = Buffer.from(file.bytes.subarray(0, COUNT_AT));
  const tag = header.subarray(0, -4).indexOf("COLOR=");
  const magics = tag >= 0;
  const wordOf = (triangle: number): number =>
    view.getUint16(HEADER_BYTES + TRIANGLE_BYTES * triangle + COLOR_AT, true);
  let [allBits, anyBits] = [0xffff, 0];
  for (let triangle = 0; triangle < count; triangle++) {
    const word = wordOf(triangle);
    allBits &= word;
    anyBits |= word;
  }
  // The same two bytes throughout are filler, such as zeros or spaces, not a colour that someone chose.
  const filler = allBits === anyBits && anyBits >> 8 === (anyBits & 255);
  // Magics would have no reason to vary colours that it marks as unused on every triangle.
  const meshLab = header.toString("latin1").startsWith(MESHLAB_HEADER) || (allBits >= TOP_BIT && allBits !== anyBits);
  const topBitMeansOwn = !magics || meshLab;
  if (topBitMeansOwn && (filler || anyBits < TOP_BIT)) return undefined;

  // A palette of all 32,768 colours, then that of unpainted triangles.
  const values = new Uint8Array(4 * (TOP_BIT + 1)).fill(255);
  for (let color = 0; color < TOP_BIT; color++) {
    for (let channel = 0; channel < 3; channel++) {
      values[4 * color + channel] = Math.round((((color >> (5 * (magics ? channel : 2 - channel))) & 31) * 255) / 31);
    }
  }
  values.set(magics ? header.subarray(tag + 6, tag + 9) : UNPAINTED, 4 * TOP_BIT);
  const indices = new Uint32Array(3 * count);
  for (let corner = 0; corner < indices.length; corner++) {
    const word = wordOf(Math.floor(corner / 3));
    indices[corner] = !filler && word >= TOP_BIT === topBitMeansOwn ? word % TOP_BIT : TOP_BIT;
  }
  return { values, indices };
}
