import { describe, expect, it } from "vitest";
import { readFromMemory } from "../../support/memory-files.js";
import { partList, read } from "../reading.js";
import { BOX, png } from "../samples.js";
import { binaryFbx, boxRecords, object, recordsOf, textFbx } from "./samples.js";

const GREEN = png([0, 200, 0, 255]);

const open = (content) => read({ "a.fbx": content });

describe.for([
  { form: "text", write: textFbx },
  { form: "binary", write: binaryFbx },
  { form: "packed", write: (records) => binaryFbx(records, true) },
])("$form FBX", ({ write }) => {
  it("has its unit, up axis, names, colour, skin and clip", async () => {
    const { scene, facts, materials, warnings } = await read({
      stdin: write(boxRecords({ up: 2, centimetres: 2.54 })),
    });
    expect(facts).toMatchObject({
      ...BOX,
      vertices: 8,
      format: "FBX",
      unit: "in",
      up: "z",
      animations: [{ name: "slide", seconds: 2 }],
    });
    expect([partList(scene), materials[0].color, warnings]).toEqual([[["crate", 12]], [0.5, 0.25, 0], []]);
    scene.pose(1);
    expect(scene.bounds().min[0]).toBeCloseTo(BOX.min[0] + 5, 4);
  });

  it("has a texture that is embedded, in place of the colour", async () => {
    const { materials, warnings } = await read({
      "a.fbx": write(boxRecords({ texture: "C:\\maps\\wood.png", content: png([0, 200, 0, 0]), isCutOut: true })),
    });
    expect(warnings).toEqual([]);
    expect([[...materials[0].texture.image.data], materials[0].color, materials[0].alpha]).toEqual([
      [0, 200, 0, 0],
      [1, 1, 1],
      "mask",
    ]);
  });

  it("names a version that is too old", async () => {
    await expect(open(write(boxRecords({ version: 6100 })))).rejects.toThrow(
      /^a.fbx: this is FBX 6.1, .*FBX Converter/,
    );
  });
});

it("finds a texture beside the file, and warns of one that is lost", async () => {
  const file = binaryFbx(boxRecords({ texture: "maps/old wood.png" }));
  const found = await read({ "a.fbx": file, "maps/old wood.png": GREEN });
  expect([...found.materials[0].texture.image.data]).toEqual([0, 200, 0, 255]);
  expect((await read({ "a.fbx": file })).warnings).toEqual(["a.fbx: texture maps/old wood.png: no such file"]);
});

it("turns a model over whose up is negative", async () => {
  const { facts } = await read({ "a.fbx": binaryFbx(boxRecords({ sign: -1 })) });
  expect(facts.min[1]).toBeCloseTo(-BOX.max[1], 5);
});

it("refuses an array that claims gigabytes", async () => {
  const bytes = binaryFbx(boxRecords());
  bytes.writeUInt32LE(2 ** 30, bytes.indexOf("Verticesd") + 9);
  await expect(open(bytes)).rejects.toThrow("a.fbx: unpacks to more than the limit");
});

it.for([
  ["CR LF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text) => `\ufeff${text}`],
  ["arrays over several lines, with comments", (text) => text.replace(/(\d),(-?\d)/g, "$1\n; a note {\n,$2")],
])("reads text with %s", async ([, change]) => {
  const { facts, warnings } = await open(change(textFbx(boxRecords())));
  expect([facts, warnings]).toMatchObject([BOX, []]);
});

it("names the line of a number that is damaged", async () => {
  const text = textFbx(boxRecords()).replace("a: ", "a: x");
  const line = text.slice(0, text.indexOf("a: x")).split("\n").length;
  await expect(open(text)).rejects.toThrow(new RegExp(`^a.fbx:${line}: "x.*" is not a number$`));
});

it("refuses records that are nested without end", async () => {
  await expect(open(`; FBX\nFBXVersion: 7400\n${"a: {".repeat(1e5)}`)).rejects.toThrow("levels of nesting");
});

it.for([textFbx, (records) => binaryFbx(records, true)])(
  "reports progress within one large mesh, and can be cancelled",
  async (write) => {
    const count = 60_000;
    const Vertices = Float64Array.from({ length: 3 * count }, (_, at) => at % 1001);
    const PolygonVertexIndex = Int32Array.from({ length: count }, (_, at) => (at % 3 === 2 ? ~at : at));
    const mesh = object("Geometry", 2, { subtype: "Mesh", to: [1], Vertices, PolygonVertexIndex });
    const files = { "a.fbx": write(recordsOf([object("Model", 1, { to: [0] }), mesh])) };
    const fractions = [];
    await readFromMemory(files, { progress: (fraction) => void fractions.push(fraction) });
    expect(fractions.length).toBeGreaterThan(8);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    await expect(readFromMemory(files, { progress: () => Promise.reject(new Error("stop")) })).rejects.toThrow(
      /^stop$/,
    );
  },
);

it.for([textFbx, binaryFbx])("keeps ids apart that a double would not", async (write) => {
  const [first, second] = [2n ** 60n, 2n ** 60n + 1n];
  const geometry = {
    subtype: "Mesh",
    to: [first],
    Vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0],
    PolygonVertexIndex: [0, 1, -3],
  };
  const objects = [object("Model", first, { to: [0] }), object("Geometry", second, geometry)];
  expect((await open(write(recordsOf(objects)))).facts.triangles).toBe(1);
});
