import { encodePng } from "../../src/image/png.js";

/** A box of 2 by 3 by 4 with a corner at the origin: its area is 52 and its volume 24. */
export const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [2 * (bits & 1), 1.5 * (bits & 2), bits & 4]);
export const QUADS = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];
export const TRIANGLES = QUADS.flatMap(([a, b, c, d]) => [
  [a, b, c],
  [a, c, d],
]);
export const BOX = { triangles: 12, vertices: 8, min: [0, 0, 0], max: [2, 3, 4], area: 52, volume: 24 };

export const lines = (...rows) => `${rows.flat().join("\n")}\n`;

/** As Windows saves "Unicode" text, with a byte order mark. */
export function utf16(text, order = "LE") {
  const bytes = Buffer.from(`\ufeff${text}`, "utf16le");
  return order === "LE" ? bytes : bytes.swap16();
}

export const boxObj = (faces = QUADS) =>
  lines(
    CORNERS.map((corner) => `v ${corner.join(" ")}`),
    faces.map((face) => `f ${face.map((vertex) => vertex + 1).join(" ")}`),
  );

/** One row of pixels, each given as red, green, blue and alpha. */
export const png = (...pixels) => encodePng({ width: pixels.length, height: 1, data: Uint8Array.from(pixels.flat()) });

const WRITERS = {
  char: [1, "setInt8"],
  uchar: [1, "setUint8"],
  short: [2, "setInt16"],
  ushort: [2, "setUint16"],
  int: [4, "setInt32"],
  uint: [4, "setUint32"],
  float: [4, "setFloat32"],
  double: [8, "setFloat64"],
};

export function pack(type, values, littleEndian = true) {
  const [size, setter] = WRITERS[type];
  const view = new DataView(new ArrayBuffer(size * values.length));
  for (const [at, value] of values.entries()) view[setter](size * at, value, littleEndian);
  return Buffer.from(view.buffer);
}

export function binaryStl({ header = "", count = 12, words = [] } = {}) {
  const facets = TRIANGLES.flatMap((triangle, at) => [
    pack("float", [0, 0, 0, ...triangle.flatMap((vertex) => CORNERS[vertex])]),
    pack("ushort", [words[at] ?? 0]),
  ]);
  return Buffer.concat([Buffer.from(header.padEnd(80), "latin1"), pack("uint", [count]), ...facets]);
}

export function textStl(faces = TRIANGLES) {
  const facet = (face) => [
    "facet normal 0 0 0",
    " outer loop",
    ...face.map((vertex) => `  vertex ${CORNERS[vertex].join(" ")}`),
    " endloop",
    "endfacet",
  ];
  return lines("solid box", faces.flatMap(facet), "endsolid box");
}

/** Each element is `[name, ["float x", "list uchar int vertex_indices"], rows]`. */
export function ply(encoding, elements, { comments = [], newline = "\n" } = {}) {
  const declarations = elements.flatMap(([name, properties, rows]) => [
    `element ${name} ${rows.length}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  const header = lines("ply", `format ${encoding} 1.0`, comments, declarations, "end_header").replaceAll("\n", newline);
  const little = encoding === "binary_little_endian";
  const encode = (properties, row) => {
    if (encoding === "ascii")
      return row.flatMap((value) => (Array.isArray(value) ? [value.length, ...value] : value)).join(" ") + newline;
    return row.flatMap((value, at) => {
      const [type, lengthType, itemType] = properties[at].split(" ");
      return type === "list"
        ? [pack(lengthType, [value.length], little), pack(itemType, value, little)]
        : pack(type, [value], little);
    });
  };
  const body = elements.flatMap(([, properties, rows]) => rows.flatMap((row) => encode(properties, row)));
  return Buffer.concat([header, ...body].map((part) => Buffer.from(part)));
}

export const XYZ = ["float x", "float y", "float z"];
export const INDICES = "list uchar int vertex_indices";

export const boxPly = (encoding, options?) =>
  ply(
    encoding,
    [
      ["vertex", XYZ, CORNERS],
      ["face", [INDICES], QUADS.map((quad) => [quad])],
    ],
    options,
  );

/** A 3DS chunk. A string in it stands for a name. */
export function chunk(id, ...parts) {
  const data = Buffer.concat(
    parts.map((part) => (typeof part === "string" ? Buffer.from(`${part}\0`, "latin1") : part)),
  );
  return Buffer.concat([pack("ushort", [id]), pack("uint", [6 + data.length]), data]);
}

export function boxChunk(name, { corners = CORNERS, triangles = TRIANGLES, onFaces = [], more = [] } = {}) {
  // Each quadrilateral's diagonal is flagged as hidden.
  const faces = triangles.flatMap((triangle, at) => [...triangle, at % 2 === 0 ? 6 : 3]);
  const vertices = chunk(0x4110, pack("ushort", [corners.length]), pack("float", corners.flat()));
  return chunk(
    0x4000,
    name,
    chunk(0x4100, vertices, chunk(0x4120, pack("ushort", [triangles.length, ...faces]), ...onFaces), ...more),
  );
}

export function nodeChunk(
  name,
  number,
  {
    kind = 0xb002,
    parent = 0xffff,
    pivot = [0, 0, 0],
    position = [0, 0, 0],
    turn = [0, 0, 0, 1],
    scale = [1, 1, 1],
  } = {},
) {
  // One key, which has a tension.
  const track = (id, values) =>
    chunk(id, Buffer.alloc(10), pack("uint", [1, 0]), pack("ushort", [1]), pack("float", [0.5, ...values]));
  const header = chunk(0xb010, name, pack("ushort", [0, 0, parent]));
  return chunk(
    kind,
    chunk(0xb030, pack("ushort", [number])),
    header,
    chunk(0xb013, pack("float", pivot)),
    track(0xb020, position),
    track(0xb021, turn),
    track(0xb022, scale),
  );
}

export const file3ds = (editor, nodes = []) =>
  chunk(0x4d4d, chunk(0x0002, pack("uint", [3])), chunk(0x3d3d, ...editor), chunk(0xb000, ...nodes));
