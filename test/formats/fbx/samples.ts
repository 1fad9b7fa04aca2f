import { deflateSync } from "node:zlib";
import { IDENTITY } from "../../../src/math/mat4.js";
import { CORNERS, pack, QUADS } from "../samples.js";

// A record is [name, values, ...children]. A bigint is an id, and `{ double }` is a number that is no integer.
const property = (name, type, ...values) => ["P", [name, type, "", "A", ...values]];
const doubles = (...values) => values.map((double) => ({ double }));
const connect = (from, to, ...slot) => ["C", [slot.length > 0 ? "OP" : "OO", from, to, ...slot]];

/** Each setting is a string, a number or a list of numbers. */
const properties = (settings) => [
  "Properties70",
  [],
  ...Object.entries(settings).map(([name, value]) =>
    property(name, "", ...(typeof value === "string" ? [value] : doubles(...[value].flat()))),
  ),
];

/** `to` lists the targets that it is connected to: each an id, or an id and a property. Arrays are given by name. */
export function object(type, id, { name = "", subtype = "", to = [], settings = {}, more = [], ...arrays } = {}) {
  const lists = Object.entries(arrays).map(([key, value]) => [
    key,
    [Array.isArray(value) ? Float64Array.from(value) : value],
  ]);
  const links = to
    .map((target) => [target].flat())
    .map(([target, ...slot]) => connect(BigInt(id), BigInt(target), ...slot));
  return { record: [type, [BigInt(id), `${type}::${name}`, subtype], properties(settings), ...lists, ...more], links };
}

/** The records of a file of such objects. */
export function recordsOf(objects, creator = "") {
  const all = objects.flat(Infinity);
  return [
    ["FBXHeaderExtension", [], ["FBXVersion", [7400]], ["Creator", [creator]]],
    ["Objects", [], ...all.map(({ record }) => record)],
    ["Connections", [], ...all.flatMap(({ links }) => links)],
  ];
}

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

export function binaryFbx(records, deflates = false) {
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
    const stored = deflates ? deflateSync(raw(value)) : raw(value);
    return tagged(type, pack("uint", [value.length, Number(deflates), stored.length]), stored);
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

const TICKS = 46186158000;

/** A Model, and with the next id a triangle whose corners are one along each axis. */
export const triangle = (id, { to = [0], settings, more } = {}) => [
  object("Model", id, { name: `model ${id}`, to, settings }),
  object("Geometry", id + 1, {
    subtype: "Mesh",
    to: [id],
    Vertices: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    PolygonVertexIndex: [0, 1, -3],
    more,
  }),
];

export const layerElement = (kind, mapping, arrays, name = "") => [
  `LayerElement${kind}`,
  [0],
  ["Name", [name]],
  ["MappingInformationType", [mapping]],
  ...Object.entries(arrays).map(([key, values]) => [key, [Float64Array.from(values)]]),
];

/** A stack with the id 900, which lasts ten seconds, and its base layer 901. */
export const clip = (start = 0) => [
  object("AnimationStack", 900, { name: "take", settings: { LocalStart: start * TICKS, LocalStop: 10 * TICKS } }),
  object("AnimationLayer", 901, { to: [900] }),
];

/** A curve node, and with the next id its curve. `keys` are pairs of seconds and a value. */
export const track = (id, target, keys, { layer = 901, part = "d|X", ...rest } = {}) => [
  object("AnimationCurveNode", id, { to: [layer, target] }),
  object("AnimationCurve", id + 1, {
    to: [[id, part]],
    KeyTime: keys.map(([seconds]) => seconds * TICKS),
    KeyValueFloat: keys.map(([, value]) => value),
    ...rest,
  }),
];

/** A bone, and with the next id its cluster in a skin. All was at the origin when it was bound. */
export const bone = (id, skin, weights, settings, parent = 0) => [
  object("Model", id, { to: [parent, id + 1], settings }),
  object("Deformer", id + 1, {
    subtype: "Cluster",
    to: [skin],
    Indexes: [...weights.keys()],
    Weights: weights,
    Transform: [...IDENTITY],
    TransformLink: [...IDENTITY],
  }),
];

/** A blend shape of one channel, whose id is one more. Each shape moves the first vertex. */
export const blendShape = (id, geometry, percent, FullWeights, ...offsets) => [
  object("Deformer", id, { subtype: "BlendShape", to: [geometry] }),
  object("Deformer", id + 1, {
    subtype: "BlendShapeChannel",
    to: [id],
    settings: { DeformPercent: percent },
    FullWeights,
  }),
  offsets.map((Vertices, at) =>
    object("Geometry", id + 2 + at, { subtype: "Shape", to: [id + 1], Indexes: [0], Vertices }),
  ),
];

/** A little of everything, for damaging. */
export const richRecords = () =>
  recordsOf(
    [
      triangle(1, {
        settings: { "Lcl Scaling": [1, 2, 3], RotationOrder: 2, InheritType: 2 },
        more: [
          layerElement("Normal", "ByPolygonVertex", { Normals: [0, 0, 1], NormalsIndex: [0, 0, 0] }),
          layerElement("UV", "ByVertice", { UV: [0, 0, 1, 0, 0, 1] }),
          layerElement("Material", "ByPolygon", { Materials: [0, 1] }),
        ],
      }),
      object("Material", 3, { to: [1], settings: { DiffuseColor: [1, 0, 0], TransparencyFactor: 0.5 } }),
      object("Texture", 4, { to: [[3, "NormalMap"]], settings: { Scaling: [2, 2, 1] }, FileName: "a.png" }),
      object("Deformer", 5, { subtype: "Skin", to: [2], SkinningType: "DualQuaternion" }),
      bone(6, 5, [1, 0.5]),
      blendShape(10, 2, 20, [100], [1, 0, 0]),
      clip(),
      track(
        20,
        [6, "Lcl Rotation"],
        [
          [0, 0],
          [1, 90],
        ],
        { KeyAttrFlags: [0x108], KeyAttrRefCount: [2] },
      ),
    ],
    "Maya",
  );
