import { expect, it } from "vitest";
import { toHex } from "../../../src/image/color.js";
import { rounded } from "../../support/memory-files.js";
import { atCorners, outlineEdges, partList, read } from "../reading.js";
import { BOX, boxChunk, CORNERS, chunk, file3ds, nodeChunk, pack, png, TRIANGLES } from "../samples.js";

const build = (editor, nodes?, files = {}) => read({ "a.3DS": file3ds(editor, nodes), ...files });
const matrix = (...columns) => chunk(0x4160, pack("float", columns.flat()));
const percent = (id, value) => chunk(id, chunk(0x0030, pack("ushort", [value])));
const paintFaces = (name, ...faces) => chunk(0x4130, name, pack("ushort", [faces.length, ...faces]));

it("reads a box with no keyframer, z up and without diagonals", async () => {
  const { facts, mesh } = await build([boxChunk("box")]);
  expect(facts).toMatchObject({ ...BOX, up: "z" });
  expect(outlineEdges(mesh)).toBe(24);
});

it("leaves a mesh where it is stored when its node repeats its matrix", async () => {
  const turned = matrix([0, 2, 0], [-2, 0, 0], [0, 0, 2], [5, 6, 7]);
  const node = nodeChunk("box", 0, { position: [5, 6, 7], turn: [-Math.PI / 2, 0, 0, 1], scale: [2, 2, 2] });
  const { facts } = await build([boxChunk("box", { more: [turned] })], [node]);
  for (const [axis, value] of BOX.max.entries()) expect(facts.max[axis]).toBeCloseTo(value, 4);
});

it("places a mirrored mesh, whose node has no negative scale", async () => {
  const mirrored = matrix([-1, 0, 0], [0, 1, 0], [0, 0, 1], [5, 0, 0]);
  const { facts } = await build(
    [boxChunk("box", { more: [mirrored] })],
    [nodeChunk("box", 0, { position: [5, 0, 0] })],
  );
  expect(facts).toMatchObject(BOX);
});

it("applies pivots and parents, and draws a mesh once for each node", async () => {
  const nodes = [
    nodeChunk("box", 4, { parent: 9, pivot: [1, 0, 0], position: [0, 5, 0] }),
    nodeChunk("$$$DUMMY", 9, { position: [100, 0, 0], scale: [2, 2, 2] }),
    nodeChunk("box", 2),
  ];
  const { scene, facts } = await build([boxChunk("box")], nodes);
  expect(rounded(scene.objects[0].worldBounds)).toEqual({ min: [98, 10, 0], max: [102, 16, 8] });
  expect(facts).toMatchObject({ objects: 2, triangles: 24, volume: 9 * 24 });
});

it("leaves a camera's child where it is stored", async () => {
  const nodes = [
    nodeChunk("eye", 0, { kind: 0xb003, position: [9, 9, 9] }),
    nodeChunk("box", 1, { parent: 0, position: [0, 0, -50] }),
  ];
  expect((await build([boxChunk("box")], nodes)).facts).toMatchObject(BOX);
});

it("keeps meshes that share a name, and those that no node names", async () => {
  const moved = (x) => ({ corners: CORNERS.map((corner) => corner.with(0, corner[0] + x)) });
  const { scene } = await build(
    [boxChunk("a"), boxChunk("a", moved(10)), boxChunk("b", moved(20))],
    [nodeChunk("a", 0), nodeChunk("a", 1)],
  );
  expect(scene.objects.map(({ worldBounds }) => worldBounds.min[0])).toEqual([0, 10, 20]);
});

it("reads materials, textures and smoothing groups", async () => {
  const glass = chunk(
    0xafff,
    chunk(0xa000, "glass"),
    chunk(0xa020, chunk(0x0011, pack("uchar", [255, 51, 0]))),
    percent(0xa050, 25),
    percent(0xa040, 40),
  );
  const map = chunk(
    0xa200,
    chunk(0xa300, "WOOD.PNG"),
    chunk(0xa351, pack("ushort", [2])),
    chunk(0xa354, pack("float", [2])),
  );
  const wood = chunk(0xafff, chunk(0xa000, "wood"), chunk(0xa020, chunk(0x0010, pack("float", [0.5, 0, 0]))), map);
  const onFaces = [
    paintFaces("wood", 1),
    paintFaces("glass", 0, 2),
    chunk(0x4150, pack("uint", [1, 6, ...Array(10).fill(0)])),
  ];
  const uvs = chunk(0x4140, pack("ushort", [8]), pack("float", Array(8).fill([0.5, 0.25]).flat()));
  const editor = [boxChunk("box", { onFaces, more: [uvs] }), glass, wood];
  const { mesh, materials, warnings } = await build(editor, [], { "WOOD.PNG": png([1, 2, 3, 255]) });
  const [first, second, , fourth] = Array.from(mesh.attributes.materialIndices, (index) => materials[index]);
  expect([toHex(first.color), first.opacity, first.shininess]).toEqual([0xff3300, 0.75, 16]);
  expect(second).toMatchObject({
    color: [1, 1, 1],
    texture: { wrap: ["mirror", "mirror"], transform: [2, 0, -0.5, 0, 1, 0] },
  });
  expect([fourth.name, atCorners(mesh, "uvs")[0], warnings]).toEqual(["", [0.5, 0.75], []]);
  expect([...mesh.attributes.smoothingGroups.subarray(0, 3)]).toEqual([1, 6, 0]);
  expect((await build(editor)).warnings).toEqual(["a.3DS: texture WOOD.PNG: no such file"]);
});

it("warns of a material that is not defined", async () => {
  const { warnings } = await build([boxChunk("box", { onFaces: [paintFaces("lost", 0)] })]);
  expect(warnings).toEqual(['a.3DS: material "lost" is not defined']);
});

it.for(
  [
    [
      file3ds([boxChunk("box")]).subarray(0, 100),
      /a.3DS: byte 0: cut short: chunk 0x4d4d needs \d+ bytes, but 100 are left/,
    ],
    [file3ds([boxChunk("box", { triangles: [[0, 1, 8]] })]), /byte \d+: face uses vertex 8, but the mesh has 8/],
    [
      file3ds([boxChunk("box", { corners: CORNERS.with(1, [Infinity, 0, 0]), triangles: [[0, 1, 2]] })]),
      /byte 58: vertex .* not a finite number, and nothing is left to draw/,
    ],
    [
      file3ds([chunk(0x4000, "a", chunk(0x4100, chunk(0x4110, pack("ushort", [60_000]))))]),
      /states 60000 vertices, but has room for 0/,
    ],
    [file3ds([Buffer.alloc(6)]), /byte 22: chunk 0x0000 has a length of 0/],
    ["Dear diary", /not a 3DS model/],
  ].map(([content, message]) => ({ content, message })),
)("refuses with $message", async ({ content, message }) => {
  await expect(read({ "a.3DS": content })).rejects.toThrow(message);
});

const NAN = Number.NaN;
const material = (name, ...settings) => chunk(0xafff, chunk(0xa000, name), ...settings);
const painted = boxChunk("box", { onFaces: [paintFaces("a", 0)] });

it.for(
  [
    [
      [boxChunk("box", { corners: [...CORNERS, [NAN, 0, 0]], triangles: [[0, 1, 8], ...TRIANGLES] })],
      [],
      /vertex .* finite/,
    ],
    [
      [boxChunk("box")],
      [nodeChunk("box", 0, { position: [NAN, 0, 0] })],
      /position .* not a finite number; such placements/,
    ],
    [[boxChunk("box")], [nodeChunk("box", 0), nodeChunk("$$$DUMMY", 1, { scale: [NAN, NAN, NAN] })], /scale .* finite/],
    [[boxChunk("box")], [nodeChunk("box", 0, { scale: [9e29, 1, 1] })], /puts "box" out of range/],
    [
      [boxChunk("box")],
      [nodeChunk("box", 0, { parent: 1 }), nodeChunk("b", 1, { parent: 0 })],
      /"box" is its own ancestor/,
    ],
    [[boxChunk("box")], [chunk(0xb002), Buffer.alloc(6)], /a node has no header/],
    [
      [boxChunk("box", { more: [matrix(Array(12).fill(NAN))] })],
      [nodeChunk("box", 0, { position: [5, 0, 0] })],
      /matrix/,
    ],
    [[boxChunk("box", { more: [chunk(0x4140, pack("ushort", [8]))] })], [], /states 8 texture coordinates/],
    [[painted, material("a", chunk(0xa020, chunk(0x0010)))], [], /ends before its data does; such material settings/],
  ].map(([editor, nodes, warning]) => ({ editor, nodes, warning })),
)("shows the box, with one warning: $warning", async ({ editor, nodes, warning }) => {
  expect(await build(editor, nodes)).toMatchObject({ facts: BOX, warnings: [expect.stringMatching(warning)] });
});

it("moves a texture right by its u offset and down by its v offset", async () => {
  const offsets = [chunk(0xa358, pack("float", [0.25])), chunk(0xa35a, pack("float", [0.125]))];
  const editor = [painted, material("a", chunk(0xa200, chunk(0xa300, "a.png"), ...offsets))];
  const { materials } = await build(editor, [], { "a.png": png([1, 2, 3, 255]) });
  // Our v runs downwards, so the picture's top left corner shows at (0.25, 0.125).
  expect(materials[1].texture.transform).toEqual([1, 0, -0.25, 0, 1, -0.125]);
});

it("turns a texture counter-clockwise about its middle", async () => {
  const editor = [painted, material("a", chunk(0xa200, chunk(0xa300, "a.png"), chunk(0xa35c, pack("float", [90]))))];
  const { materials } = await build(editor, [], { "a.png": png([1, 2, 3, 255]) });
  // The picture's top right corner shows at the top left, and its top left at the bottom left.
  expect(materials[1].texture.transform).toEqual([0, -1, 1, 1, 0, 0].map((value) => expect.closeTo(value, 9)));
});

it("reads names as UTF-8, and keeps apart those that are not", async () => {
  const inUtf8 = (name) => Buffer.from(name).toString("latin1");
  const map = (path) => chunk(0xa200, chunk(0xa300, path));
  const editor = [
    boxChunk(inUtf8("tür"), { onFaces: [paintFaces("\xe4", 0), paintFaces("\xf6", 1)] }),
    material("\xe4", map(inUtf8("grün.png"))),
    material("\xf6", map("wei\xdf.png")),
  ];
  const files = { "grün.png": png([0, 1, 0, 255]), "wei\ufffd.png": png([2, 2, 2, 255]) };
  const { scene, materials, warnings } = await build(editor, [], files);
  expect([partList(scene), warnings]).toEqual([[["tür", 12]], []]);
  expect(materials.slice(1).map(({ texture }) => texture.image.data[1])).toEqual([1, 2]);
});

it("mentions the maps of all kinds and all materials, and other pictures", async () => {
  const maps = [0xa200, 0xa220, 0xa230, 0xa33a, 0xa34c].map((id, at) => chunk(id, chunk(0xa300, `${at}.png`)));
  const spotlight = chunk(0x4610, Buffer.alloc(20), chunk(0x4653, "slide.png"));
  const lamp = chunk(0x4000, "lamp", chunk(0x4600, Buffer.alloc(12), spotlight));
  const { mentioned, opened } = await build([
    boxChunk("box"),
    material("unused", ...maps),
    chunk(0x1100, "sky.png"),
    lamp,
  ]);
  expect(mentioned).toEqual(["0.png", "1.png", "2.png", "3.png", "4.png", "sky.png", "slide.png"]);
  expect(opened).toEqual(["a.3DS"]);
});
