// Binary PLY files of any size, each with a property to colour by.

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
