import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { FormatError } from "../../src/formats/reader.js";
import { CORNERS as CORNER_COUNTS } from "../../src/mesh/mesh.js";
import { randomSplats } from "../support/splats.js";
import { colmapBinary, colmapText, RUN_CAMERAS, TRANSFORMS } from "./cameras/samples.js";
import { dae } from "./collada/samples.js";
import { forMutations } from "./damaging.js";
import { binaryFbx, richRecords, textFbx } from "./fbx/samples.js";
import { binaryGcode, SLICED } from "./gcode/samples.js";
import { npy, npz } from "./numpy/samples.js";
import { read } from "./reading.js";
import {
  binaryStl,
  boxChunk,
  boxObj,
  boxPly,
  CORNERS,
  chunk,
  file3ds,
  INDICES,
  lines,
  nodeChunk,
  pack,
  ply,
  png,
  QUADS,
  textStl,
  utf16,
  XYZ,
} from "./samples.js";
import { bareSpz, compressedPly, plainSplat, sog, trainedPly } from "./splat/writers.js";
import { ARM } from "./urdf/samples.js";
import { usdc, usdz } from "./usd/samples.js";
import { gridOf, legacy, vtu } from "./vtk/samples.js";

const MTL = lines(
  "newmtl a",
  "Ka 1 1 1",
  "Kd 1 0.5 0",
  "Ks 1 1 1",
  "Ns 20",
  "d 0.5",
  "map_Kd -s 2 2 -o 1 1 a.png",
  "map_d a.png",
  "Pr 0.5",
  "norm a.png -bm 2",
);
const OBJ = `mtllib a.mtl\nusemtl a\ng a\ns 1\nvt 0 1\nvn 0 0 1\n${boxObj()}f 1/1/1 2/1/1 -1/1/1\n#MRGB ff102030\ng b\nl 1 2\np 3\n`;
const RICH_PLY = [
  ["vertex", [...XYZ, "uchar red", "uchar green", "uchar blue"], CORNERS.map((corner) => [...corner, 1, 2, 3])],
  [
    "face",
    [INDICES, "list uchar float texcoord", "float texnumber"],
    QUADS.map((quad) => [quad, [0, 0, 1, 0, 1, 1, 0, 1], 0]),
  ],
  ["tristrips", ["list int int vertex_indices"], [[[0, 1, 2, 3, -1, 4, 5, 6]]]],
  ["edge", ["int vertex1", "int vertex2"], [[0, 7]]],
];
const MATERIAL = chunk(
  0xafff,
  chunk(0xa000, "a"),
  chunk(0xa020, chunk(0x0010, pack("float", [1, 0, 0]))),
  chunk(0xa200, chunk(0xa300, "a.png")),
);
const MESH = boxChunk("box", {
  onFaces: [chunk(0x4130, "a", pack("ushort", [1, 0])), chunk(0x4150, Buffer.alloc(48, 1))],
  more: [chunk(0x4160, pack("float", [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]))],
});
const OFF = lines(
  "CNOFF\n8 6 0",
  CORNERS.map((corner) => `${corner.join(" ")} 0 0 1 9 8 7`),
  QUADS.map((quad, at) => `4 ${quad.join(" ")}${at ? "" : " 1 0 0"}`),
).trim();
const SPLATS = randomSplats(3, { degree: 1 });
const comments = ["comment TextureFile a.png"];

/** `sealed` formats say where they end, so that any cut into their data can be told. */
const SAMPLES = [
  { kind: "OBJ", name: "a.obj", content: OBJ },
  { kind: "UTF-16 OBJ", name: "a.obj", content: utf16(boxObj(), "BE") },
  { kind: "MTL", name: "a.mtl", content: MTL, opened: "a.obj" },
  { kind: "PNG", name: "a.png", content: png([1, 2, 3, 4], [5, 6, 7, 8]), opened: "a.obj" },
  { kind: "text STL", name: "a.stl", content: textStl().replace(/ box\n$/, ""), sealed: true },
  { kind: "binary STL", name: "a.stl", content: binaryStl({ words: [0x8001] }), sealed: true },
  { kind: "text PLY", name: "a.ply", content: ply("ascii", RICH_PLY, { comments }).subarray(0, -1), sealed: true },
  { kind: "binary PLY", name: "a.ply", content: ply("binary_big_endian", RICH_PLY, { comments }), sealed: true },
  {
    kind: "3DS",
    name: "a.3ds",
    content: file3ds([MATERIAL, MESH], [nodeChunk("box", 0, { parent: 1 }), nodeChunk("b", 1)]),
    sealed: true,
  },
  { kind: "text FBX", name: "a.fbx", content: textFbx(richRecords()).trim(), sealed: true },
  { kind: "binary FBX", name: "a.fbx", content: binaryFbx(richRecords()), sealed: true },
  { kind: "packed FBX", name: "a.fbx", content: binaryFbx(richRecords(), true), sealed: true },
  { kind: "COLLADA", name: "a.dae", content: dae(), sealed: true },
  { kind: "binary USD", name: "a.usdc", content: usdc(), sealed: true },
  { kind: "USDZ", name: "a.usdz", content: usdz({ "a.usda": '#usda 1.0\ndef Cube "a" {}' }), sealed: true },
  { kind: "URDF", name: "a.urdf", content: ARM, sealed: true },
  { kind: "NeRF cameras", name: "transforms.json", content: JSON.stringify(TRANSFORMS), sealed: true },
  { kind: "cameras of splats", name: "cameras.json", content: JSON.stringify(RUN_CAMERAS), sealed: true },
  ...[colmapBinary(), colmapText()].flatMap((beside) =>
    Object.entries(beside).map(([name, content]) => ({
      kind: `COLMAP ${name}`,
      name,
      content,
      beside,
      sealed: name.endsWith("bin"),
    })),
  ),
  { kind: "OFF", name: "a.off", content: OFF, sealed: true },
  { kind: "G-code", name: "a.gcode", content: SLICED },
  { kind: "binary G-code", name: "a.bgcode", content: binaryGcode(SLICED), sealed: true },
  {
    kind: "binary G-code with no checksums",
    name: "a.bgcode",
    content: binaryGcode(SLICED, { checksum: 0 }),
    sealed: true,
  },
  { kind: "PLY of splats", name: "a.ply", content: trainedPly(SPLATS), sealed: true },
  { kind: "compressed PLY", name: "a.ply", content: compressedPly(SPLATS), sealed: true },
  { kind: "SPLAT", name: "a.splat", content: plainSplat(SPLATS) },
  { kind: "SPZ 1", name: "a.spz", content: bareSpz(SPLATS, 1), sealed: true },
  { kind: "SPZ 3", name: "a.spz", content: bareSpz(SPLATS, 3), sealed: true },
  { kind: "SPZ 4", name: "a.spz", content: bareSpz(SPLATS, 4), sealed: true },
  { kind: "SOG", name: "a.sog", content: sog(SPLATS, 2), sealed: true },
  { kind: "NumPy", name: "a.npy", content: npy(CORNERS.map((corner) => [...corner, 1])), sealed: true },
  { kind: "NumPy archive", name: "a.npz", content: npz({ v: CORNERS, f: npy(QUADS, "<i4") }), sealed: true },
  {
    kind: "KITTI",
    name: "a.bin",
    content: pack(
      "float",
      CORNERS.flatMap((corner) => [...corner, 1]),
    ),
  },
  { kind: "text VTK", name: "a.vtk", content: legacy(gridOf(1)) },
  { kind: "binary VTK", name: "a.vtk", content: legacy(gridOf(1), true) },
  { kind: "VTU in base64", name: "a.vtu", content: vtu(gridOf(1), "binary", true), sealed: true },
  { kind: "appended VTU", name: "a.vtu", content: vtu(gridOf(1), "appended") },
  { kind: "gzip", name: "a.ply.gz", content: gzipSync(boxPly("ascii")), sealed: true },
];

/** All that the renderer takes on trust. */
function isSound({ mesh, materials, world }) {
  const { positions, indices, attributes, count } = mesh.proxy;
  const fits = (attribute, size) =>
    !attribute ||
    (attribute.values.every(Number.isFinite) &&
      (attribute.indices ?? indices).length === indices.length &&
      (attribute.indices ?? indices).every((index) => size * (index + 1) <= attribute.values.length));
  const numbers = materials.flatMap(({ color, ambient, specular, emissive, shininess, opacity, texture }) =>
    [color, ambient, specular, emissive, shininess, opacity, texture?.transform ?? []].flat(),
  );
  return (
    indices.length % CORNER_COUNTS[mesh.primitive] === 0 &&
    [...numbers, ...world.matrix].every(Number.isFinite) &&
    fits({ values: positions }, 3) &&
    (mesh.splats?.select(1e-9) ?? []).every((index) =>
      mesh.splats.covariances.subarray(6 * index, 6 * index + 6).every(Number.isFinite),
    ) &&
    fits(attributes.normals, 3) &&
    fits(attributes.uvs, 2) &&
    fits(attributes.colors, 4) &&
    [attributes.materialIndices, attributes.diagonals, attributes.smoothingGroups, attributes.parts?.indices].every(
      (values) => (values?.length ?? count) === count,
    ) &&
    (attributes.materialIndices ?? []).every((index) => index < materials.length)
  );
}

describe.for(SAMPLES)("damaged $kind", ({ name, content, opened = name, sealed, beside }) => {
  const original = Buffer.from(content);

  /** Whether it was read. Either way, nothing but a sound scene or one line comes of it. */
  async function attempt(bytes) {
    const files = { "a.obj": OBJ, "a.mtl": MTL, "a.png": png([1, 2, 3, 255]), ...beside, [name]: bytes };
    const result = await read({ [opened]: undefined, ...files }).catch((error) => error);
    if (result instanceof Error) {
      expect(result).toBeInstanceOf(FormatError);
      expect(result.message).toMatch(new RegExp(`^${name}(:\\d+)?: .+$`));
      expect(opened, "a damaged neighbour is only a warning").toBe(name);
    } else expect(result.scene.objects.every(isSound)).toBe(true);
    return !(result instanceof Error);
  }

  it("is read when whole", async () => {
    expect(await attempt(original)).toBe(true);
  });

  it("is refused or read soundly when cut at any byte", async () => {
    for (let length = 0; length < original.length; length++) {
      const wasRead = await attempt(original.subarray(0, length));
      if (sealed) expect(wasRead, `cut to ${length} bytes`).toBe(false);
    }
  });

  it("is refused or read soundly when bytes are changed, added or removed", async () => {
    await forMutations(original, 500, attempt);
  });
});
