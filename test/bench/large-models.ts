// Binary PLY files of any size, each with a property to colour by.
import { GltfBuilder } from "../formats/gltf/builder.js";

const PROPERTIES = ["x", "y", "z", "intensity"].map((name) => `property float ${name}\n`).join("");

/** Points on a square of hills, in rows. */
function terrain(side) {
  const values = new Float32Array(4 * side * side);
  for (let at = 0; at < side * side; at++) {
    const [x, z] = [(at % side) / side, Math.floor(at / side) / side];
    values.set([x, 0.1 * Math.sin(9 * x) * Math.cos(7 * z), z, x * z], 4 * at);
  }
  return Buffer.from(values.buffer);
}

function ply(side, moreHeader, ...moreBody) {
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${side * side}\n${PROPERTIES}${moreHeader}`;
  return Buffer.concat([Buffer.from(`${header}end_header\n`), terrain(side), ...moreBody]);
}

export const cloudPly = (points) => ply(Math.round(Math.sqrt(points)), "");

export function meshPly(triangles) {
  const squares = Math.round(Math.sqrt(triangles / 2));
  const side = squares + 1;
  const faces = Buffer.alloc(17 * squares ** 2);
  for (let square = 0; square < squares ** 2; square++) {
    const first = square + Math.floor(square / squares);
    faces[17 * square] = 4;
    for (const [corner, step] of [0, side, side + 1, 1].entries()) {
      faces.writeUInt32LE(first + step, 17 * square + 1 + 4 * corner);
    }
  }
  return ply(side, `element face ${squares ** 2}\nproperty list uchar uint vertex_indices\n`, faces);
}

/** Cubes on a grid, each with a mesh of its own. */
export function crowdedGlb(meshes: number) {
  const corners = Float32Array.from({ length: 24 }, (_, at) => (Math.floor(at / 3) >> (at % 3)) & 1);
  const faces = Uint16Array.from("021123456576015054267273046062137175", Number);
  const cube = Buffer.concat([Buffer.from(corners.buffer), Buffer.from(faces.buffer)]);
  const model = new GltfBuilder();
  const each = (make) => Array.from({ length: meshes }, (_, at) => make(at)).flat();
  model.binary = Buffer.concat(Array(meshes).fill(cube));
  Object.assign(model.json, {
    bufferViews: each((at) => [
      { buffer: 0, byteOffset: at * cube.length, byteLength: corners.byteLength },
      { buffer: 0, byteOffset: at * cube.length + corners.byteLength, byteLength: faces.byteLength },
    ]),
    accessors: each((at) => [
      { bufferView: 2 * at, componentType: 5126, count: 8, type: "VEC3", min: [0, 0, 0], max: [1, 1, 1] },
      { bufferView: 2 * at + 1, componentType: 5123, count: 36, type: "SCALAR" },
    ]),
    meshes: each((at) => ({ primitives: [{ attributes: { POSITION: 2 * at }, indices: 2 * at + 1 }] })),
    nodes: each((mesh) => ({ mesh, translation: [1, 37, 37 ** 2].map((step) => 2 * (Math.floor(mesh / step) % 37)) })),
    scenes: [{ nodes: each((at) => at) }],
  });
  return model.glb();
}
