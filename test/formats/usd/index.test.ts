import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { SeparatePose } from "../../../src/scene/pose.js";
import { readFromMemory, rounded } from "../../support/memory-files.js";
import { hasShared, sharedPath } from "../../support/paths.js";
import { forMutations, unlessRefused } from "../damaging.js";
import { atCorners, read } from "../reading.js";
import { utf16 } from "../samples.js";
import { hidingCubes, material, PICTURE, RICH, RIGGED, SQUARE, usda, usdc, usdz } from "./samples.js";

const open = (body, header?, others = {}) => read({ "a.usda": usda(body, header), "a.png": PICTURE, ...others });
const square = (more = "", name = "Square") => `def Mesh "${name}" { ${SQUARE} ${more} }`;
const moved = (operations, ...order) => `${operations}\nuniform token[] xformOpOrder = ${JSON.stringify(order)}`;

function boundsAt(scene, seconds) {
  scene.pose(seconds);
  const { min, max } = scene.bounds();
  return rounded([...min, ...max]);
}

describe("files", () => {
  it("takes the unit and the up axis from the file, and centimetres and y otherwise", async () => {
    const [stated, bare] = [await open(square(), 'metersPerUnit = 1\nupAxis = "Z"'), await open(square())];
    expect([stated.scene.up, stated.facts.unit, bare.scene.up, bare.facts.unit]).toEqual(["z", "m", "y", "cm"]);
  });

  it("passes over comments, dictionaries and long strings, with any line ends and encoding", async () => {
    const header = `"""a ) "doc" """\ncustomLayerData = { dictionary a = { string b = "})" } } # ) \n/* ) */`;
    const text = usda(square("reorder nameChildren = ['a']; custom string[] names = ['\\'']"), header);
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`, utf16(text)]) {
      expect((await read({ "a.usd": saved })).facts).toMatchObject({ triangles: 2, area: 1 });
    }
  });

  it("reads the binary form, with a variant, a reference and time samples", async () => {
    const { scene, facts, warnings } = await read({ "a.usdc": usdc() });
    expect([scene.up, facts.triangles, warnings]).toEqual(["z", 2, []]);
    expect(boundsAt(scene, 0.5)).toEqual([1, 0, 0, 2, 1, 0]);
  });

  it.each([2, 17])("hides the %i instances that a binary file lists in 64-bit numbers", async (count) => {
    const { scene } = await read({ "a.usdc": hidingCubes([...Array(count).keys()]) });
    expect([scene.objects.length, scene.bounds().min[0]]).toEqual([20 - count, 10 * count - 1]);
  });

  it("finds a package's layers and pictures inside it", async () => {
    const surface = material("M", "color3f inputs:diffuseColor.connect = <../Map.outputs:rgb>");
    const part = usda(`def "Part" { ${surface} ${square("rel material:binding = </Part/M>")} }`);
    const files = {
      "top.usda": usda('def "A" (references = @./in/b.usda@) {}'),
      "in/b.usda": part,
      "in/a.png": PICTURE,
    };
    const { materials, warnings, opened } = await read({ "a.usdz": usdz(files) });
    expect([materials[0].texture.image.width, warnings, opened]).toEqual([2, [], ["a.usdz"]]);
  });

  it.for([
    ['def "A" {\n  int a = 1\n  int b 2 }', /^a.usda:7: expected a name or a value, but found "}"$/],
    ['def "A" (references = @b.usd@) {}', /nothing to draw without the layer b.usd: no such file$/],
    ['def "A" (payload = </B>) {}', /nothing to draw without "\/B", which is not in a.usda$/],
    [
      'def "A" { def "B" (references = </A>) {} }',
      /nothing to draw without the reference by which "\/A" contains itself/,
    ],
    ['def BasisCurves "A" {}', /nothing to draw without its BasisCurves prims$/],
    ['def "A" {'.repeat(300), /257 levels of nesting is over the limit/],
    [
      'def PointInstancer "A" { rel prototypes = </A>\nint[] protoIndices = [0] }',
      /levels of nesting is over the limit/,
    ],
  ])("says why it refuses an asset (%#)", async ([body, message]) => {
    await expect(open(body)).rejects.toThrow(message);
  });

  it("refuses references that double at each level, without building them", async () => {
    const twice = (level) => ["a", "b"].map((name) => `def "${name}" (references = </c${level}>) {}`).join(" ");
    const levels = Array.from({ length: 40 }, (_, level) => `def "c${level}" { ${twice(level + 1)} }`);
    let steps = 0;
    const reading = readFromMemory({ "a.usda": usda(levels.join("\n")) }, { progress: () => void steps++ });
    await expect(reading).rejects.toThrow("more than the limit of 1,000,000 nodes");
    expect(steps).toBeLessThan(10);
  });

  it("names what a picture lacks", async () => {
    const other = 'def Material "M" { def Shader "S" {} }';
    const { warnings } = await open(`${other} ${square("rel material:binding = </M>")}`, "subLayers = [@gone.usda@]");
    expect(warnings).toEqual([
      "a.usda: shown without the layer gone.usda: no such file",
      "a.usda: shown without materials other than UsdPreviewSurface",
    ]);
  });
});

describe("composition", () => {
  it("lets a layer override its sublayers, and a prim what it references", async () => {
    const under = usda(`def Cube "A" { double size = 2 }\nclass "Big" { double size = 6 }`, 'defaultPrim = "A"');
    const sizeOf = async (...file) => (await open(...file, { "b.usda": under })).facts.max[0];
    expect(await sizeOf('over "A" { double size = 4 }', "subLayers = [@b.usda@]")).toBe(2);
    expect(await sizeOf('def "B" (references = @b.usda@) { double size = 8 }', "")).toBe(4);
    expect(await sizeOf('def Cube "B" (payload = @b.usda@</Big>) {}', "")).toBe(3);
  });

  it("selects a referenced model's variant from outside", async () => {
    const sets = 'variantSet "size" = { "small" { double size = 2 } "large" (doc = "") { double size = 10 } }';
    const model = `class Cube "Model" (variants = { string size = "small" }) { ${sets} }`;
    const choosing = (selection) => open(`${model} def "A" (prepend references = </Model>\n${selection}) {}`);
    expect((await choosing("")).facts.max).toEqual([1, 1, 1]);
    expect((await choosing('variants = { string size = "large" }')).facts.max).toEqual([5, 5, 5]);
  });

  it("stores once a mesh that is referenced twice", async () => {
    const { scene } = await open(
      `over "P" { ${square()} } def "A" (references = </P>) {} def "B" (inherits = </P>) {}`,
    );
    expect(scene.objects.map(({ mesh }) => mesh)).toEqual([scene.objects[0].mesh, scene.objects[0].mesh]);
    expect(scene.objects[0].mesh).toBe(scene.objects[1].mesh);
  });

  it("leaves out what is inactive, invisible, a guide, or a stand-in", async () => {
    const others = ['token visibility = "invisible"', 'token purpose = "guide"', 'token purpose = "proxy"'];
    const body = others.map((more, at) => square(more, `n${at}`)).join("\n");
    const { scene } = await open(`${body} def Cube "C" (active = false) {} ${square('token purpose = "render"')}`);
    expect(scene.objects.map(({ name }) => name)).toEqual(["Square"]);
  });
});

describe("geometry", () => {
  it.for([
    [moved("float3 xformOp:rotateXYZ = (90, 0, 90)", "xformOp:rotateXYZ"), [0, 0, 0, 0, 1, 1]],
    [moved("float3 xformOp:rotateZYX = (90, 0, 90)", "xformOp:rotateZYX"), [-1, 0, 0, 0, 0, 1]],
    [moved("quatf xformOp:orient = (0, 0, 0, 1)", "xformOp:orient"), [-1, -1, 0, 0, 0, 0]],
    [
      moved(
        "float3 xformOp:translate:pivot = (1, 0, 0)\nfloat3 xformOp:scale = (3, 2, 1)",
        ...["xformOp:translate:pivot", "xformOp:scale", "!invert!xformOp:translate:pivot"],
      ),
      [-2, 0, 0, 1, 2, 0],
    ],
  ])("applies transforms in USD's order (%#)", async ([operations, bounds]) => {
    expect(boundsAt((await open(square(operations))).scene, 0)).toEqual(bounds);
  });

  it("turns left-handed faces round, with their corners' values", async () => {
    const uvs = 'texCoord2f[] primvars:uv = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "faceVarying")';
    const surface = material("M", "color3f inputs:diffuseColor.connect = <../Map.outputs:rgb>");
    const { mesh } = await open(
      surface + square(`token orientation = "leftHanded"\nrel material:binding = </M>\n${uvs}`),
    );
    expect([...mesh.indices.subarray(0, 3)]).toEqual([3, 2, 1]);
    expect(atCorners(mesh, "uvs").slice(0, 3).flat()).toEqual([0, 0, 1, 0, 1, 1]);
  });

  it("sizes solids along their axes, and places instances", async () => {
    const capsule = 'def Capsule "C" { token axis = "X"\ndouble height = 4\ndouble radius = 1 }';
    const lists = "rel prototypes = <C>\nint[] protoIndices = [0, 0]\npoint3f[] positions = [(0, 1, 0), (0, 9, 0)]";
    const { facts } = await open(`def PointInstancer "I" { ${lists} ${capsule} }`);
    expect([facts.objects, ...facts.min, ...facts.max]).toEqual([2, -3, 0, -1, 3, 10, 1]);
  });

  it("colours points by displayColor", async () => {
    const colors = 'color3f[] primvars:displayColor = [(1, 0, 0), (0, 0, 1)] (interpolation = "vertex")';
    const { mesh } = await open(`def Points "P" { point3f[] points = [(0, 0, 0), (1, 1, 1)]\n${colors} }`);
    expect(atCorners(mesh, "colors").flat()).toEqual([255, 0, 0, 255, 0, 0, 255, 255]);
  });
});

describe("materials", () => {
  const surfaceOf = async (inputs, map?) =>
    (await open(material("M", inputs, map) + square("rel material:binding = </M>"))).materials[0];

  it("has the specification's defaults", async () => {
    expect(await surfaceOf("")).toMatchObject({ color: [0.18, 0.18, 0.18], roughness: 0.5, metallic: 0, ior: 1.5 });
  });

  it("moves a map's channel to where the renderer reads it, scaled and shifted", async () => {
    const map = "float4 inputs:scale = (-1, 1, 1, 1)\nfloat4 inputs:bias = (1, 0, 0, 0)";
    const { roughness, roughnessTexture } = await surfaceOf("float inputs:roughness.connect = <../Map.outputs:r>", map);
    expect([roughness, roughnessTexture.image.data[1], roughnessTexture.image.data[5]]).toEqual([1, 245, 205]);
  });

  it("cuts holes by a map's channel", async () => {
    const inputs = "float inputs:opacity.connect = <../Map.outputs:g>\nfloat inputs:opacityThreshold = 0.25";
    const { alpha, alphaCutoff, texture } = await surfaceOf(inputs);
    expect([alpha, alphaCutoff, ...texture.image.data.subarray(0, 4)]).toEqual(["mask", 0.25, 255, 255, 255, 20]);
  });

  it("turns texture coordinates counter-clockwise, with t upwards", async () => {
    const turning = `float2 inputs:st.connect = <Turn.outputs:result>
      def Shader "Turn" { token info:id = "UsdTransform2d"\nfloat inputs:rotation = 90\nfloat2 inputs:translation = (1, 0) }`;
    const { texture } = await surfaceOf("color3f inputs:diffuseColor.connect = <../Map.outputs:rgb>", turning);
    // (s, t) goes to (1 - t, s), so (u, v) goes to (v, 1 - u).
    expect(rounded(texture.transform)).toEqual([0, 1, 0, -1, 0, 1]);
  });

  it("gives a subset of faces its own material, and the rest their ancestor's", async () => {
    const faces = "int[] faceVertexCounts = [3, 3]\nint[] faceVertexIndices = [0, 1, 2, 0, 2, 3]";
    const subset = 'def GeomSubset "S" { int[] indices = [1]\nrel material:binding = </N> }';
    const group = `def "G" { rel material:binding = </M>\n${square(`${faces} ${subset}`)} }`;
    const { mesh, materials } = await open(material("M", "") + material("N", "") + group);
    expect(Array.from(mesh.attributes.materialIndices, (index) => materials[index].name)).toEqual(["M", "N"]);
  });
});

describe("animation", () => {
  it("plays the file's range of time codes at its rate", async () => {
    const samples = moved("double xformOp:translateX.timeSamples = { 0: 0, 100: 100 }", "xformOp:translateX");
    const { scene } = await open(square(samples), "startTimeCode = 10\nendTimeCode = 30\ntimeCodesPerSecond = 10");
    expect([scene.animations[0].duration, boundsAt(scene, 0)[0], boundsAt(scene, 1)[0]]).toEqual([2, 10, 20]);
  });

  it("bends a mesh by its joints and blend shapes", async () => {
    const { scene } = await open(RIGGED);
    expect(boundsAt(scene, 0)).toEqual([0, 0, 0, 1, 1, 0]);
    expect(boundsAt(scene, 0.5)).toEqual([0, 0, 0, 1, 2, 0.5]);
  });

  it("keeps a blend shape whose weight never changes while the joints move, in a viewer's own pose too", async () => {
    const held = RIGGED.replace(/blendShapeWeights.timeSamples = .*/, "blendShapeWeights = [0, 0.75]");
    const [{ scene }, pose] = [await open(held), new SeparatePose()];
    scene.pose(0.5, 0, pose);
    expect(rounded(scene.bounds(pose).max)).toEqual([1, 2, 0.75]);
  });

  it("moves points that have samples of their own", async () => {
    const at = (z) => `[(0, 0, 0), (1, 0, 0), (1, 1, ${z}), (0, 1, 0)]`;
    const { scene } = await open(square(`point3f[] points.timeSamples = { 0: ${at(0)}, 24: ${at(4)} }`));
    expect(boundsAt(scene, 0.25)).toEqual([0, 0, 0, 1, 1, 1]);
  });
});

describe("damage", () => {
  const attempt = (name) => async (bytes) => {
    const result = await unlessRefused(name, read({ [name]: bytes, "a.png": PICTURE }));
    if (result) expect(boundsAt(result.scene, 0.5).every(Number.isFinite)).toBe(true);
    return result;
  };

  it("refuses text that is cut short, and reads changed text soundly or not at all", async () => {
    for (let length = 0; length < RICH.length; length += 7) {
      expect(await attempt("a.usda")(RICH.slice(0, length))).toBeUndefined();
    }
    await forMutations(RICH, 300, attempt("a.usda"));
  });

  it.skipIf(!hasShared)("does the same with a binary file that Pixar's library wrote", async () => {
    const [bytes] = Object.values(unzipSync(readFileSync(sharedPath("formats/usd/RiggedSimple.usdz"))));
    await forMutations(bytes, 100, attempt("a.usdc"));
  });
});

describe("time offsets", () => {
  const slide = moved("double3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 24: (4, 0, 0) }", "xformOp:translate");
  const range = "startTimeCode = 0\nendTimeCode = 96\n";
  it.for([
    ["a sublayer", "", "subLayers = [@b.usda@ (offset = 24; scale = 2)]", ""],
    ["a reference", 'def "A" (references = @b.usda@ (offset = 24; scale = 2)) {}', "", ""],
    ["a slower layer", 'def "A" (payload = @b.usda@ (offset = 24)) {}', "", "timeCodesPerSecond = 12"],
    ["a reference in a sublayer", "", "subLayers = [@c.usda@ (scale = 2)]", ""],
  ])("delays and slows %s", async ([, body, header, inner]) => {
    const { scene, warnings } = await open(body, range + header, {
      "b.usda": usda(square(slide), inner),
      "c.usda": usda('def "A" (references = @b.usda@ (offset = 12)) {}'),
    });
    expect([[1, 2, 3].map((seconds) => boundsAt(scene, seconds)[0]), warnings]).toEqual([[0, 2, 4], []]);
  });
});

it.for([
  ["DistantLight", "float inputs:intensity = 3\nbool inputs:normalize = 1", { intensity: 3, direction: [0, 0, -1] }],
  ["SphereLight", "float inputs:radius = 2\nfloat inputs:exposure = 1", { intensity: expect.closeTo(8 * Math.PI) }],
  ["RectLight", "float width = 3\ncolor3f color = (1, 0, 0)", { intensity: 3, color: [1, 0, 0] }],
  ["DiskLight", "float inputs:shaping:cone:angle = 45", { physical: { cone: { outer: Math.PI / 4 } } }],
])("lights the scene with a %s", async ([type, inputs, light]) => {
  expect((await open(`${square()} def ${type} "Lamp" { ${inputs} }`)).scene.lights).toMatchObject([light]);
});

it.for([
  "float3 xformOp:scale = (3, 3, 3)",
  "float3 xformOp:scale.timeSamples = { 0: (3, 3, 3), 24: (4, 4, 4) }",
  "float3 xformOp:scale = (3, 3, 3)\ndouble3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 24: (1, 0, 0) }",
  'float3 xformOp:scale = (3, 3, 3)\ntoken visibility.timeSamples = { 0: "invisible", 24: "inherited" }',
])("scales a light's area as its group is at first, with %j", async (operations) => {
  const group = `def Xform "Group" { ${moved(operations, "xformOp:translate", "xformOp:scale")}\ndef RectLight "Lamp" {} }`;
  expect((await open(`${square()} ${group}`)).scene.lights).toMatchObject([{ intensity: expect.closeTo(9) }]);
});

it("says that a mesh which asks for it is not subdivided", async () => {
  const { warnings } = await open(square('uniform token subdivisionScheme = "catmullClark"'));
  expect(warnings).toEqual(["a.usda: shown without the subdivision of its meshes"]);
});
