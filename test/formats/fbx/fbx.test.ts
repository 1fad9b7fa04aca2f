import { describe, expect, it } from "vitest";
import { convertFbx } from "../../../src/formats/fbx/convert.js";
import { readGltf } from "../../../src/formats/gltf/index.js";
import { forMutations, unlessRefused } from "../damaging.js";
import { partList, read } from "../reading.js";
import { BOX, png } from "../samples.js";
import { binaryFbx, boxRecords, textFbx } from "./samples.js";

const GREEN = png([0, 200, 0, 255]);

/** On this thread, so that assimp starts only once. */
const convert = (content) => convertFbx({ name: "a.fbx", bytes: Buffer.from(content) });

describe.for([
  { form: "text", write: textFbx },
  { form: "binary", write: binaryFbx },
])("$form FBX", ({ write }) => {
  it("has its unit, up axis, names, colour, skin and clip", async () => {
    const { scene, facts, materials, warnings } = await read({
      stdin: write(boxRecords({ up: 2, centimetres: 2.54 })),
    });
    expect(facts).toMatchObject({
      ...BOX,
      vertices: 36,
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
      "a.fbx": write(boxRecords({ texture: "C:\\maps\\wood.png", content: GREEN, isCutOut: true })),
    });
    expect(warnings).toEqual([]);
    expect([[...materials[0].texture.image.data], materials[0].color, materials[0].alpha]).toEqual([
      [0, 200, 0, 255],
      [1, 1, 1],
      "mask",
    ]);
  });

  it("names a version that is too old", async () => {
    await expect(convert(write(boxRecords({ version: 6100 })))).rejects.toThrow(
      /^a.fbx: this is FBX 6.1, .*FBX Converter/,
    );
  });

  it("is refused when cut", async () => {
    const whole = Buffer.from(write(boxRecords()));
    for (let length = 0; length < whole.length - 2; length += 7) {
      expect(await unlessRefused("a.fbx", convert(whole.subarray(0, length))), `${length}`).toBeUndefined();
    }
  });

  it("is refused or read when bytes are changed, added or removed", async () => {
    const open = async (bytes) =>
      readGltf({ name: "a.fbx", bytes: (await convert(bytes)).glb, mention() {} }, { warn() {}, progress() {} });
    await forMutations(write(boxRecords()), 200, (bytes) => unlessRefused("a.fbx", open(bytes)));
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
  await expect(convert(bytes)).rejects.toThrow("a.fbx: unpacks to more than the limit");
});
