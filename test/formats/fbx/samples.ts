import { CORNERS, pack, QUADS } from "../samples.js";

// A record is [name, values, ...children]. A bigint is an id, and `{ double }` is a number that is no integer.
const property = (name, type, ...values) => ["P", [name, type, "", "A", ...values]];
const doubles = (...values) => values.map((double) => ({ double }));
const connect = (from, to, ...slot) => ["C", [slot.length > 0 ? "OP" : "OO", from, to, ...slot]];

/** A box with a skin of one bone, which a clip moves 10 along x in two seconds. */
export function boxRecords({ version = 7400, up = 1, sign = 1, centimetres = 1, texture, content, isCutOut } = {}) {
  const identity = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
  const mapping = [
    ["MappingInformationType", ["ByVertice"]],
    ["ReferenceInformationType", ["Direct"]],
  ];
  const pictures = [
    ["Texture", [4n, "Texture::wood", ""], ["RelativeFilename", [texture]]],
    [
      "Video",
      [5n, "Video::wood", "Clip"],
      ["Type", ["Clip"]],
      ["RelativeFilename", [texture]],
      ...(content ? [["Content", [content]]] : []),
    ],
  ];
  return [
    ["FBXHeaderExtension", [], ["FBXVersion", [version]]],
    [
      "GlobalSettings",
      [],
      [
        "Properties70",
        [],
        property("UpAxis", "int", up),
        property("UpAxisSign", "int", sign),
        property("UnitScaleFactor", "double", ...doubles(centimetres)),
      ],
    ],
    [
      "Objects",
      [],
      [
        "Geometry",
        [1n, "Geometry::box", "Mesh"],
        ["Vertices", [Float64Array.from(CORNERS.flat())]],
        ["PolygonVertexIndex", [Int32Array.from(QUADS.flatMap((quad) => quad.with(3, ~quad[3])))]],
        ["LayerElementUV", [0], ...mapping, ["UV", [new Float64Array(16)]]],
        [
          "LayerElementMaterial",
          [0],
          ["MappingInformationType", ["AllSame"]],
          ["ReferenceInformationType", ["IndexToDirect"]],
          ["Materials", [Int32Array.of(0)]],
        ],
        [
          "Layer",
          [0],
          ...["LayerElementUV", "LayerElementMaterial"].map((type) => [
            "LayerElement",
            [],
            ["Type", [type]],
            ["TypedIndex", [0]],
          ]),
        ],
      ],
      ["Model", [2n, "Model::crate", "Mesh"], ["Version", [232]]],
      [
        "Material",
        [3n, "Material::paint", ""],
        ["ShadingModel", ["phong"]],
        ["Properties70", [], property("DiffuseColor", "Color", ...doubles(0.5, 0.25, 0))],
      ],
      ...(texture ? pictures : []),
      [
        "Model",
        [6n, "Model::bone", "LimbNode"],
        ["Properties70", [], property("Lcl Translation", "Lcl Translation", ...doubles(0, 0, 0))],
      ],
      ["Deformer", [7n, "Deformer::skin", "Skin"], ["Version", [101]]],
      [
        "Deformer",
        [8n, "SubDeformer::all", "Cluster"],
        ["Indexes", [Int32Array.from(CORNERS.keys())]],
        ["Weights", [new Float64Array(8).fill(1)]],
        ["Transform", [identity]],
        ["TransformLink", [identity]],
      ],
      ["AnimationStack", [9n, "AnimStack::slide", ""], ["Version", [1]]],
      ["AnimationLayer", [10n, "AnimLayer::base", ""], ["Version", [1]]],
      ["AnimationCurveNode", [11n, "AnimCurveNode::T", ""], ["Version", [1]]],
      [
        "AnimationCurve",
        [12n, "AnimCurve::", ""],
        ["KeyTime", [BigInt64Array.of(0n, 2n * 46186158000n)]],
        ["KeyValueFloat", [Float32Array.of(0, 10)]],
      ],
    ],
    [
      "Connections",
      [],
      ...[
        [2n, 0n],
        [1n, 2n],
        [3n, 2n],
        [6n, 0n],
        [7n, 1n],
        [8n, 7n],
        [6n, 8n],
        [10n, 9n],
        [11n, 10n],
        [11n, 6n, "Lcl Translation"],
        [12n, 11n, "d|X"],
      ].map((link) => connect(...link)),
      ...(texture ? [connect(4n, 3n, "DiffuseColor"), connect(5n, 4n)] : []),
      ...(isCutOut ? [connect(4n, 3n, "TransparentColor")] : []),
    ],
  ];
}

export function textFbx(records) {
  const encode = (value) => {
    if (Buffer.isBuffer(value)) return `,\n"${value.toString("base64")}"`;
    if (ArrayBuffer.isView(value)) return `*${value.length} {\na: ${value}\n}`;
    return typeof value === "string" ? `"${value}"` : (value.double ?? value);
  };
  const write = ([name, values, ...children]) =>
    `${name}: ${values.map(encode).join(", ")}${children.length > 0 ? ` {\n${children.map(write).join("")}}` : ""}\n`;
  return `; FBX 7.4.0 project file\n${records.map(write).join("")}`;
}

export function binaryFbx(records) {
  const tagged = (type, ...parts) => Buffer.concat([Buffer.from(type), ...parts]);
  const raw = (array) => Buffer.from(array.buffer);
  const sized = (type, bytes) => tagged(type, pack("uint", [bytes.length]), bytes);
  const encode = (value) => {
    if (Buffer.isBuffer(value)) return sized("R", value);
    if (typeof value === "string") return sized("S", Buffer.from(value.replace(/^(\w+)::(.*)/, "$2\0\x01$1")));
    if (typeof value === "bigint") return tagged("L", raw(BigInt64Array.of(value)));
    if (typeof value === "number") return tagged("I", raw(Int32Array.of(value)));
    if (!ArrayBuffer.isView(value)) return tagged("D", raw(Float64Array.of(value.double)));
    const type = { Float64Array: "d", Float32Array: "f", Int32Array: "i", BigInt64Array: "l" }[value.constructor.name];
    return tagged(type, pack("uint", [value.length, 0, value.byteLength]), raw(value));
  };
  const writeAll = (list, start) => {
    let bytes = Buffer.alloc(0);
    for (const [name, values, ...children] of list) {
      const data = Buffer.concat(values.map(encode));
      const dataEnd = start + bytes.length + 13 + name.length + data.length;
      const inner = children.length > 0 ? writeAll(children, dataEnd) : Buffer.alloc(0);
      const counts = pack("uint", [dataEnd + inner.length, values.length, data.length]);
      bytes = Buffer.concat([bytes, counts, Buffer.of(name.length), Buffer.from(name), data, inner]);
    }
    return Buffer.concat([bytes, Buffer.alloc(13)]);
  };
  return Buffer.concat([
    Buffer.from("Kaydara FBX Binary  \0\x1a\0"),
    pack("uint", records[0][2][1]),
    writeAll(records, 27),
  ]);
}
