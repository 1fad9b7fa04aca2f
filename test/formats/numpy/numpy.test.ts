import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { isModelFile } from "../../../src/formats/index.js";
import { fileInput } from "../../../src/hosts/inputs.js";
import { playInput } from "../../../src/hosts/listed-input.js";
import { legendOf } from "../../../src/scene/color-by.js";
import { itWith, runPython } from "../../support/programs.js";
import { scratchFolder } from "../../support/scratch.js";
import { pointsIn } from "../clouds.js";
import { read } from "../reading.js";
import { BOX, CORNERS, pack, QUADS, TRIANGLES } from "../samples.js";
import { npy, npyOf, npz } from "./samples.js";

const QUIET = { warn() {}, progress() {} };
const PLACES = Array.from({ length: 20 }, (_, at) => [at + 1, -at / 2 + 0, (at % 3) + 1]);
const PLAIN = PLACES.map((at) => ({ at }));
const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
const withColumns = (more) => PLACES.map((place, at) => [...place, ...more(at)]);
const pointsOf = async (bytes, name = "a.npy") => pointsIn((await read({ [name]: bytes })).mesh, 3);
const zeros = (...shape) => npyOf("'<f4'", shape, Buffer.alloc(shape.reduce((a, b) => a * b, 4)));

describe("an array of points", () => {
  it.for([
    ["(N, 3)", npy(PLACES)],
    ["(3, N)", npy(transposed(PLACES))],
    ["(1, N, 3)", npy([PLACES])],
    ["(1, 3, N)", npy([transposed(PLACES)], ">f8")],
    ["(N, 1, 3)", npy(PLACES.map((place) => [place]))],
    ["(N, 3) in Fortran's order", npyOf("'<f4'", [20, 3], pack("float", transposed(PLACES).flat()), true)],
    ["(N, 6) with normals", npy(withColumns((at) => [Math.cos(at), Math.sin(at), 0]))],
  ])("is read as %s", async ([, bytes]) => {
    expect(await pointsOf(bytes)).toEqual(PLAIN);
  });

  it.for([
    ["from 0 to 1", [1, 0, 0], [255, 0, 0]],
    ["from 0 to 255", [10, 20, 30], [10, 20, 30]],
    ["after normals", [0, -1, 0, 0.2, 0.4, 1], [51, 102, 255]],
  ])("has colours %s", async ([, columns, color]) => {
    expect(await pointsOf(npy(withColumns(() => columns)))).toEqual(PLACES.map((at) => ({ at, color })));
  });

  it("offers a fourth column to colour by", async () => {
    expect(await pointsOf(npy(withColumns((at) => [at - 5])))).toEqual(
      PLACES.map((at, index) => ({ at, intensity: index - 5 })),
    );
  });

  it.for([
    [zeros(100, 100), "its shape is (100, 100), but points were expected, as (N, 3)"],
    [zeros(50, 2), "its shape is (50, 2)"],
    [zeros(4, 4), "its shape is (4, 4)"],
    [zeros(30), "its shape is (30,)"],
    [npyOf("'|u1'", [20, 20, 3], Buffer.alloc(1200)), "its shape is (20, 20, 3)"],
    [npyOf("'|O'", [], Buffer.from("pickle")), "pickled Python objects, which are never run"],
    [npyOf("'<c8'", [1, 3], Buffer.alloc(24)), 'its type is "<c8"'],
    [npyOf("'<f8'", [1e15, 3], Buffer.alloc(24)), "cut short: the header states a shape of (1000000000000000, 3)"],
  ])("is refused with its cause (%#)", async ([bytes, cause]) => {
    await expect(read({ "a.npy": bytes })).rejects.toThrow(cause);
  });

  it("plays a batch as frames, in a view that fits them all", async () => {
    const path = join(scratchFolder(), "a.npy");
    writeFileSync(path, npy([0, 100, 200].map((shift) => PLACES.map(([x, y, z]) => [x + shift, y, z]))));
    const input = await playInput(fileInput(path), QUIET, { fps: 2 });
    expect(input.clips).toEqual([{ name: "frames", duration: 1.5, frames: 3 }]);
    expect((await input.sceneAt(1, QUIET)).objects[0].mesh.bounds.min[0]).toBe(201);
    expect([input.scene.up, input.scene.extent.box.max[0]]).toEqual(["z", expect.closeTo(220)]);
  });
});

it("gives all frames one colour scale, though the first is all alike", async () => {
  const path = join(scratchFolder(), "a.npy");
  writeFileSync(path, npy([0, 1, 2].map((frame) => withColumns((at) => [0.5 + frame * at]))));
  const input = await playInput(fileInput(path), QUIET);
  for (const scene of [input.scene, await input.sceneAt(2 / 30, QUIET)]) {
    expect(legendOf(scene, "intensity").whole).toEqual([0.5, 38.5]);
  }
});

describe("an archive of arrays", () => {
  it("takes colours and values by their names, and passes over settings", async () => {
    const bytes = npz({
      config: npyOf("'|O'", [], Buffer.from("pickle")),
      normals: PLACES,
      rgb: npy(
        PLACES.map(() => [1, 0, 1]),
        "|u1",
      ),
      loss: PLACES.map((_, at) => at / 4),
      points: PLACES,
      history: [1, 2, 3],
    });
    expect(await pointsOf(bytes, "a.npz")).toEqual(
      PLACES.map((at, index) => ({ at, color: [1, 0, 1], loss: index / 4 })),
    );
  });

  it("joins x, y and z, and flattens a map of points with its picture", async () => {
    const [x, y, z] = transposed(PLACES);
    expect(await pointsOf(npz({ z, y, x }), "a.npz")).toEqual(PLAIN);
    const asMap = (rows) => [0, 5, 10, 15].map((first) => rows.slice(first, first + 5));
    const bytes = npz({ pts3d: asMap(PLACES), colors: asMap(PLACES), conf: asMap(x) });
    expect((await pointsOf(bytes, "a.npz"))[6]).toEqual({ at: [7, -3, 1], color: [7, 0, 1], conf: 7 });
  });

  it.for([
    { vertices: CORNERS, faces: npy(TRIANGLES, "<i4") },
    { v: transposed(CORNERS.concat(CORNERS, CORNERS)), f: npy(QUADS, "<i4") },
    { arr_0: CORNERS, arr_1: npy(TRIANGLES, "<i4") },
  ])("makes a mesh of vertices and faces (%#)", async (arrays) => {
    expect((await read({ "a.npz": npz(arrays) })).facts).toMatchObject(BOX);
  });

  it("shares faces between frames", async () => {
    const doubled = CORNERS.map((corner) => corner.map((value) => 2 * value));
    const { scene } = await read({ "a.npz": npz({ verts: [CORNERS, doubled], faces: npy(TRIANGLES, "<i4") }) });
    expect((await scene.frames.read(1, QUIET)).objects[0].mesh).toMatchObject({
      count: 12,
      bounds: { max: [4, 6, 8] },
    });
  });

  it.for([
    [{ pred: PLACES, truth: PLACES }, 'any of "pred" (20, 3), "truth" (20, 3) could be the points'],
    [{ v: CORNERS, f: npy([[1, 2, 8]], "<i4") }, "face 0 uses vertex 8, but there are 8"],
    [{ a: [1, 2], b: [3] }, 'it holds "a" (2,), "b" (1,), but points were expected'],
  ])("is refused with its cause (%#)", async ([arrays, cause]) => {
    await expect(read({ "a.npz": npz(arrays) })).rejects.toThrow(cause);
  });
});

describe("a lidar scan", () => {
  const scan = (...more) => pack("float", withColumns(() => [0.5, ...more]).flat());

  it.for([
    ["a.bin", scan()],
    ["a.pcd.bin", scan(7)],
    ["a.bin", scan(0, 3)],
  ])("is read from %s (%#)", async ([name, bytes]) => {
    expect(await pointsOf(bytes, name)).toEqual(PLACES.map((at) => ({ at, intensity: 0.5 })));
  });

  it("is never listed in a folder, nor seen in other data", async () => {
    expect(await isModelFile("a.bin", async () => scan())).toBe(false);
    await expect(read({ "a.bin": pack("uint", [1, 2, 3, 4, 5, 6, 7, 8]) })).rejects.toThrow("but this is none");
  });
});

itWith("meshio")("reads what NumPy itself writes", async () => {
  const folder = scratchFolder();
  runPython(
    `import numpy as np
p = np.array(${JSON.stringify(PLACES)})
np.save("half", p.astype("f2"))
np.save("turned", p.T)
np.save("records", np.rec.fromarrays([["a"] * 20, *p.T], names="name,x,y,z"))
np.save("nested", np.array([(q,) for q in p], dtype=[("xyz", ">f8", (3,))]))
np.savez_compressed("packed", p, meta={"a": 1}, note="text")
np.savez("box", vertices=${JSON.stringify(CORNERS)}, faces=${JSON.stringify(TRIANGLES)})`,
    folder,
  );
  const bytesOf = (name) => readFileSync(join(folder, name));
  for (const name of ["half.npy", "turned.npy", "records.npy", "nested.npy", "packed.npz"]) {
    expect(await pointsOf(bytesOf(name), name), name).toEqual(PLAIN);
  }
  expect((await read({ "box.npz": bytesOf("box.npz") })).facts).toMatchObject(BOX);
});
