import { zipSync } from "fflate";
import { pack, png } from "../samples.js";

export const usda = (body, header = "") => `#usda 1.0\n(\n${header}\n)\n${body}\n`;
export const usdz = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])), {
    level: 0,
  });

/** A unit square that faces +z. */
export const SQUARE = `
  point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
  int[] faceVertexCounts = [4]
  int[] faceVertexIndices = [0, 1, 2, 3]
`;

export const PICTURE = png([10, 20, 30, 40], [50, 60, 70, 80]);

/** `inputs` are the surface's. They can connect to `<../Map.outputs:r>` and the like. */
export const material = (name, inputs, map = "") => `
def Material "${name}" {
  token outputs:surface.connect = <Surface.outputs:surface>
  string inputs:set = "uv"
  def Shader "Surface" {
    uniform token info:id = "UsdPreviewSurface"
    ${inputs}
  }
  def Shader "Map" {
    uniform token info:id = "UsdUVTexture"
    asset inputs:file = @a.png@ (colorSpace = "auto")
    float2 inputs:st.connect = <../Reader.outputs:result>
    ${map}
  }
  def Shader "Reader" {
    uniform token info:id = "UsdPrimvarReader_float2"
    string inputs:varname.connect = <../../${name}.inputs:set>
  }
}`;

/** A square whose top follows a joint that rises by 2 in a second, while a blend shape moves one corner 1 along z. */
export const RIGGED = `
def SkelRoot "Rig" {
  rel skel:skeleton = </Rig/Bones>
  def Skeleton "Bones" {
    uniform token[] joints = ["a", "a/b"]
    uniform matrix4d[] bindTransforms = [((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,0,1)), ((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,1,0,1))]
    rel skel:animationSource = </Rig/Move>
  }
  def SkelAnimation "Move" {
    uniform token[] joints = ["a/b"]
    float3[] translations.timeSamples = { 0: [(0, 1, 0)], 24: [(0, 3, 0)], }
    quatf[] rotations = [(1, 0, 0, 0)]
    half3[] scales = [(1, 1, 1)]
    uniform token[] blendShapes = ["other", "poke"]
    float[] blendShapeWeights.timeSamples = { 0: [1, 0], 24: [1, 1] }
  }
  def Mesh "Skin" {
    ${SQUARE}
    int[] primvars:skel:jointIndices = [0, 0, 1, 1] (elementSize = 1; interpolation = "vertex")
    float[] primvars:skel:jointWeights = [1, 1, 1, 1] (elementSize = 1; interpolation = "vertex")
    uniform token[] skel:blendShapes = ["poke"]
    rel skel:blendShapeTargets = [<Poke>]
    def BlendShape "Poke" {
      uniform vector3f[] offsets = [(0, 0, 1)]
      uniform int[] pointIndices = [1]
    }
  }
}`;

export const RICH = usda(`def "All" (references = </Rig>) {
  ${material("M", "float inputs:roughness.connect = <../Map.outputs:r>\nfloat inputs:opacity = 0.5")}
  def Mesh "A" { ${SQUARE}
    rel material:binding = <../M>
    texCoord2f[] primvars:uv = [(0, 0), (1, 1)] (interpolation = "faceVarying")
    int[] primvars:uv:indices = [0, 1, 1, 0]
    float xformOp:rotateZ = 90
    uniform token[] xformOpOrder = ["xformOp:rotateZ"]
  }
  ${RIGGED.replaceAll("</Rig", "</All/Rig")}
}`)
  .replace(/ +/g, " ")
  .trim();

const long = (...values) => Buffer.from(BigInt64Array.from(values, BigInt).buffer);

/** One block of LZ4 that is all literals. */
function packed(bytes) {
  const rest = bytes.length - 15;
  const length = rest < 0 ? [bytes.length << 4] : [0xf0, ...Array(Math.floor(rest / 255)).fill(255), rest % 255];
  return Buffer.concat([long(1 + length.length + bytes.length), Buffer.of(0, ...length), bytes]);
}

/** Each as a step of four bytes. */
function integers(values) {
  const steps = values.map((value, at) => value - (values[at - 1] ?? 0));
  return packed(Buffer.concat([pack("int", [0]), Buffer.alloc(Math.ceil(values.length / 4), 255), pack("int", steps)]));
}

/** A binary file. `rowsOf` gives each spec's name, its jump in the table of paths, and its fields. */
function crate(rowsOf) {
  const [tokens, parts] = [["", ""], [Buffer.alloc(24)]];
  const token = (text) => (tokens.includes(text) ? tokens.indexOf(text) : tokens.push(text) - 1);
  const store = (...buffers) => [Buffer.concat(parts).length, parts.push(...buffers)][0];
  const handle = (flags, type, payload) => (BigInt(flags) << 56n) | (BigInt(type) << 48n) | BigInt(payload);
  const inline = (type, payload) => handle(0x40, type, payload);
  const array = (type, count, bytes) => ({ default: handle(0x80, type, store(long(count), bytes)) });
  const rows = rowsOf({ token, store, handle, inline, array });
  const [fields, sets] = [[], []];
  const starts = rows.map(([, , own]) => {
    const start = sets.length;
    for (const [name, value] of Object.entries(own)) sets.push(fields.push([token(name), value]) - 1);
    sets.push(-1);
    return start;
  });
  const names = rows.map(([name]) => (name.startsWith(".") ? -token(name.slice(1)) : token(name)));
  const [text, numbers] = [Buffer.from(`${tokens.join("\0")}\0`), [...rows.keys()]];
  const tables = Object.entries({
    TOKENS: [long(tokens.length, text.length), packed(text)],
    STRINGS: [long(tokens.length), pack("int", [...tokens.keys()])],
    FIELDS: [
      long(fields.length),
      integers(fields.map(([name]) => name)),
      packed(long(...fields.map(([, value]) => value))),
    ],
    FIELDSETS: [long(sets.length), integers(sets)],
    PATHS: [long(rows.length, rows.length), ...[numbers, names, rows.map(([, jump]) => jump)].map(integers)],
    SPECS: [long(rows.length), ...[numbers, starts, numbers].map(integers)],
  }).flatMap(([name, buffers]) => [Buffer.from(name.padEnd(16, "\0")), long(store(...buffers), 0)]);
  const contents = store(long(6), ...tables);
  parts[0] = Buffer.concat([Buffer.from("PXR-USDC"), Buffer.of(0, 8, 0, 0, 0, 0, 0, 0), long(contents)]);
  return Buffer.concat(parts);
}

/**
 * A binary file with the square as the variant "v=on" of /Square, which moves 2 along x in a second. The variant
 * references /Shape, a class that has the geometry.
 */
export const usdc = () =>
  crate(({ token, store, handle, inline, array }) => {
    const times = handle(0, 48, store(long(2), pack("double", [0, 24])));
    const reference = store(Buffer.of(32), long(1), pack("int", [token(""), 1]), pack("double", [0, 1]), long(0));
    const selection = store(long(1), pack("int", [token("v"), token("on")]));
    return [
      ["", -1, { upAxis: inline(11, token("Z")) }],
      ["Shape", 4, { specifier: inline(42, 2) }],
      [".points", 0, array(24, 4, pack("float", [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]))],
      [".faceVertexCounts", 0, array(3, 1, pack("int", [4]))],
      [".faceVertexIndices", -2, array(3, 4, pack("int", [0, 1, 2, 3]))],
      [
        "Square",
        -1,
        { specifier: inline(42, 0), typeName: inline(11, token("Mesh")), variantSelection: handle(0, 45, selection) },
      ],
      ["{v=on}", 0, { references: handle(0, 35, reference) }],
      [
        ".xformOp:translate",
        0,
        { timeSamples: handle(0, 46, store(long(8, times, 8, 2, inline(23, 0), inline(23, 2)))) },
      ],
      [".xformOpOrder", -2, array(11, 1, pack("int", [token("xformOp:translate")]))],
    ];
  });

/** A binary file with 20 cubes, 2 wide and 10 apart along x, of which some are hidden. A list of 16 or more is packed. */
export const hidingCubes = (hidden) =>
  crate(({ token, store, handle, inline, array }) => {
    const steps = hidden.map((id, at) => id - (hidden[at - 1] ?? 0));
    const coded = Buffer.concat([long(0), Buffer.alloc(Math.ceil(hidden.length / 4), 255), long(...steps)]);
    const ids =
      hidden.length < 16
        ? array(5, hidden.length, long(...hidden))
        : { default: handle(0xa0, 5, store(long(hidden.length), packed(coded))) };
    const places = Array.from({ length: 20 }, (_, at) => [10 * at, 0, 0]);
    return [
      ["", -1, {}],
      ["Row", -1, { specifier: inline(42, 0), typeName: inline(11, token("PointInstancer")) }],
      [".prototypes", 0, { targetPaths: handle(0, 34, store(Buffer.of(2), long(1), pack("int", [6]))) }],
      [".protoIndices", 0, array(3, 20, Buffer.alloc(80))],
      [".positions", 0, array(24, 20, pack("float", places.flat()))],
      [".invisibleIds", 0, ids],
      ["Box", -2, { specifier: inline(42, 0), typeName: inline(11, token("Cube")) }],
    ];
  });
