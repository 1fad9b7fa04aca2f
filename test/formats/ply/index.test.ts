import { describe, expect, it } from "vitest";
import { pointsIn } from "../clouds.js";
import { atCorners, outlineEdges, read } from "../reading.js";
import { BOX, boxPly, CORNERS, INDICES, ply, png, QUADS, TRIANGLES, XYZ } from "../samples.js";

const VERTICES = ["vertex", XYZ, CORNERS];
const readPly = (content) => read({ "a.ply": content });

describe.for(["ascii", "binary_little_endian", "binary_big_endian"])("%s", (encoding) => {
  const build = (...elements) => readPly(ply(encoding, elements));

  it.for(["\n", "\r\n", "\r"])("reads a box whose lines end in %j", async (newline) => {
    const { facts, mesh } = await readPly(
      boxPly(encoding, { newline, comments: ["comment end_header", "made by me"] }),
    );
    expect(facts).toMatchObject(BOX);
    expect(outlineEdges(mesh)).toBe(24);
  });

  it.for(["\n", "\r"])("keeps a first byte of 10 after a header that ends in %j", async (newline) => {
    const cloud = ply(encoding, [["vertex", ["uchar x", "uchar y", "uchar z"], [[10, 1, 2]]]], { newline });
    expect((await readPly(cloud)).facts.min).toEqual([10, 1, 2]);
  });

  it("reads elements and properties of any type, in any order", async () => {
    const { facts, mesh } = await build(
      [
        "face",
        ["short flags", "list ushort uchar vertex_index", "list int double extra"],
        TRIANGLES.map((face) => [-1, face, [0.5]]),
      ],
      ["camera", ["double focus"], [[1]]],
      [
        "vertex",
        ["double z", "char Heat", "uint x", "list uchar short tags", "ushort y"],
        CORNERS.map(([x, y, z], at) => [z, -at - 1, x, [1, 2], y]),
      ],
    );
    expect(facts).toMatchObject({ ...BOX, properties: ["z", "Heat", "x", "y"] });
    expect([...mesh.attributes.properties.get("Heat")]).toEqual([-1, -2, -3, -4, -5, -6, -7, -8]);
  });

  it.for([
    ["uchar", "", [255, 51, 0]],
    ["uchar", "diffuse_", [255, 51, 0]],
    ["float", "", [1, 0.2, 0]],
    ["float", "", [2, 0.2, 0]],
    ["float", "", [255, 51, 0]],
    ["ushort", "", [256, 51, 0]],
    ["ushort", "", [65_535, 13_107, 0]],
  ])("reads a point cloud with colours as %s %s %j", async ([type, prefix, color]) => {
    const channels = ["red", "green", "blue"].map((name) => `${type} ${prefix}${name}`);
    const { mesh } = await build(["vertex", [...XYZ, ...channels], [[0, 0, 0, ...color]]], ["face", [INDICES], []]);
    expect([mesh.primitive, atCorners(mesh, "colors")]).toEqual(["points", [[255, 51, 0, 255]]]);
  });

  it("colours points by a constant harmonic, where they lack the rest of a splat", async () => {
    const properties = [
      ...XYZ,
      ...["f_dc_0", "f_dc_1", "f_dc_2", "f_rest_0", "opacity"].map((name) => `float ${name}`),
    ];
    const { mesh } = await build(["vertex", properties, [[0, 0, 0, 1, -1, 9, 5, 7]]]);
    expect(atCorners(mesh, "colors")).toEqual([[199, 56, 255, 255]]);
    expect(mesh.attributes.properties.get("opacity")[0]).toBe(7);
  });

  it("gives a face's colour to all its triangles", async () => {
    const faces = [
      [[0, 2, 3, 1], 1, 2, 3],
      [[4, 5, 7], 4, 5, 6],
    ];
    const { mesh } = await build(VERTICES, ["face", [INDICES, "uchar red", "uchar green", "uchar blue"], faces]);
    expect(atCorners(mesh, "colors").map(([red]) => red)).toEqual([1, 1, 1, 1, 1, 1, 4, 4, 4]);
  });

  it("reads normals and texture coordinates at vertices", async () => {
    const properties = [...XYZ, ...["nx", "ny", "nz", "s", "t"].map((name) => `float ${name}`)];
    const { mesh } = await build(["vertex", properties, [[0, 0, 0, 0, 1, Number.NaN, 0.5, 0.25]]]);
    expect([atCorners(mesh, "normals"), atCorners(mesh, "uvs")]).toEqual([[[0, 1, 0]], [[0.5, 0.75]]]);
  });

  it("reads MeshLab's textures", async () => {
    const faces = [
      "face",
      [INDICES, "list uchar float texcoord", "int texnumber"],
      [[[0, 1, 2], [0, 0, 1, 0, 0, 0.25], 1]],
    ];
    const comments = ["comment TextureFile a.png", "comment TextureFile my b.png"];
    const { mesh, materials } = await read({
      "a.ply": ply(encoding, [VERTICES, faces], { comments }),
      "a.png": png([1, 1, 1, 255]),
      "my b.png": png([2, 2, 2, 255]),
    });
    expect(atCorners(mesh, "uvs").join(" ")).toBe("0,1 1,1 0,0.75");
    expect(materials[mesh.attributes.materialIndices[0]].texture.image.data[0]).toBe(2);
  });

  it("reads strips, all wound one way, and edges", async () => {
    const strips = ["tristrips", ["list int int vertex_indices"], [[[0, 1, 2, 3, -1, 4, 5, 6]]]];
    const { scene } = await build(VERTICES, strips, ["edge", ["int vertex1", "int vertex2"], [[0, 7]]]);
    expect(scene.objects.map(({ mesh }) => `${mesh.primitive} ${mesh.indices}`)).toEqual([
      "triangles 0,1,2,2,1,3,4,5,6",
      "lines 0,7",
    ]);
  });

  it("leaves out points that a depth camera did not see", async () => {
    const vertices = ["vertex", XYZ, [[Number.NaN, 0, 0], ...CORNERS, [0, 3e38, 0]]];
    expect(await build(vertices)).toMatchObject({
      facts: { points: 8, max: BOX.max },
      warnings: [expect.stringMatching(/not a finite number; such vertices are left out \(2 in all\)$/)],
    });
  });

  it("leaves out the whole of a face that uses such a point, and fails only if nothing is left", async () => {
    const vertices = ["vertex", XYZ, [...CORNERS, [Infinity, 0, 0]]];
    const faces = (...lists) => ["face", [INDICES], lists.map((list) => [list])];
    expect(await build(vertices, faces([0, 1, 7, 8], ...QUADS))).toMatchObject({ facts: BOX, warnings: { length: 1 } });
    await expect(build(vertices, faces([0, 1, 8]))).rejects.toThrow(
      /not a finite number, and nothing is left to draw$/,
    );
  });

  it("leaves out faces of under three corners, and keeps the others' colours", async () => {
    const properties = [INDICES, "uchar red", "uchar green", "uchar blue"];
    const faces = [[0, 1], [], ...QUADS].map((list, at) => [list, at, 0, 0]);
    const { facts, mesh, warnings } = await build(VERTICES, ["face", properties, faces]);
    expect(facts).toMatchObject(BOX);
    expect(atCorners(mesh, "colors")[0]).toEqual([2, 0, 0, 255]);
    expect(warnings).toEqual([
      expect.stringMatching(/needs 3 corners, but has 2; such faces are left out \(2 in all\)$/),
    ]);
    await expect(build(VERTICES, ["face", properties, faces.slice(0, 2)])).rejects.toThrow("nothing is left to draw");
  });

  it("does not take a quadrilateral and a two-corner face for two triangles", async () => {
    const { facts } = await build(VERTICES, ["face", [INDICES], [[QUADS[0]], [[0, 7]]]]);
    expect(facts).toMatchObject({ triangles: 2, area: 6 });
  });

  it("mentions a texture that it has no use for", async () => {
    const { mentioned } = await readPly(boxPly(encoding, { comments: ["comment TextureFile a.png"] }));
    expect(mentioned).toEqual(["a.png"]);
  });

  it.for([8, -1])("refuses a face that uses vertex %i", async (vertex) => {
    const place = encoding === "ascii" ? "a.ply:19: face" : "a.ply: face 1";
    const faces = ["face", [INDICES], [[[0, 1, 2]], [[0, 1, vertex]]]];
    await expect(build(VERTICES, faces)).rejects.toThrow(`${place} uses vertex ${vertex}, but the file has 8`);
  });

  it.for([
    ["face 7", /cut short: .* before the last of 7 face elements/],
    ["face 40000000", /cut short: .* before the last of 40000000 face elements/],
    ["face 1000000000", /1,000,000,000 triangles is over the limit/],
    ["face 5", /follow the data that the header states/],
    ["face -1", /a.ply:7: the count of "face" is "-1"/],
  ])("refuses a header that states %s", async ([count, message]) => {
    const text = boxPly(encoding).toString("latin1").replace("face 6", count);
    await expect(readPly(Buffer.from(text, "latin1"))).rejects.toThrow(message);
  });
});

it("keeps the digits of text that is declared as float", async () => {
  const { facts } = await readPly(ply("ascii", [["vertex", XYZ, [[5403210.02, 0, 0]]]]));
  expect(facts.min[0]).toBe(5403210.02);
});

it.for([
  ["float x", "real x", 'a.ply:4: unknown type "real"'],
  ["float x", "float w", "a.ply: the vertex element lacks one of the properties x, y and z"],
  ["ascii", "text", 'a.ply:2: unknown format "text"'],
  ["end_header", "", 'the header has no "end_header"'],
  ["4 0 2 3 1", "4 0 2", "a.ply:18: face has too few numbers: 3"],
  ["2 0 0", "2 x 0", 'a.ply:11: "x" is not a number'],
  ["4 0 2 3 1", "3 0 2 1.5", "a.ply:18: face uses vertex 1.5, which is no index"],
])("refuses %j changed to %j", async ([from, to, message]) => {
  await expect(readPly(boxPly("ascii").toString().replace(from, to))).rejects.toThrow(message);
});

it.for([
  ["NA", 'a.ply:10: "NA" is not a number; such values are left out'],
  [undefined, "a.ply:10: vertex lacks some of its properties; such values are left out"],
])("shows a cloud in which a point's intensity is %s", async ([value, warning]) => {
  const rows = CORNERS.map((corner, at) => [...corner, at === 1 ? value : 5]);
  const cloud = ply("ascii", [["vertex", [...XYZ, "float intensity"], rows]]);
  expect(await readPly(cloud)).toMatchObject({ facts: { points: 8, max: BOX.max }, warnings: [warning] });
});

it("packs a scan's vertices as a cloud, with their colours and numbers", async () => {
  const rows = Array.from({ length: 1200 }, (_, at) => [at % 40, Math.floor(at / 40), 0, at % 256, 2, 3, at]);
  const vertices = ["vertex", [...XYZ, "uchar red", "uchar green", "uchar blue", "float quality"], rows];
  const { mesh, facts } = await read({ "a.ply": ply("binary_little_endian", [vertices]) });
  expect(facts).toMatchObject({ points: 1200, vertices: 1200, max: [39, 29, 0], up: "y" });
  expect(pointsIn(mesh).at(-1)).toMatchObject({ at: [39, 29, 0], color: [1199 % 256, 2, 3], quality: 1199 });
});
