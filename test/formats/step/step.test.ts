import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { tessellate } from "../../../src/formats/step/tessellate.js";
import { checkInstances } from "../../../src/inspect/check/index.js";
import { instancesOf } from "../../../src/scene/instances.js";
import { partsOf } from "../../../src/scene/parts.js";
import { readFromMemory } from "../../support/memory-files.js";
import { forMutations, unlessRefused } from "../damaging.js";
import { read } from "../reading.js";
import { StepFile, sheetIges, washerStep } from "./samples.js";

/** On this thread, so that OpenCascade starts only once. */
const tessellated = (format, content, warn = () => {}) =>
  tessellate(format, { name: "a", bytes: Buffer.from(content) }, warn);

it("reads an assembly with its names at every depth, its places, and the colours of bodies and faces", async () => {
  const file = new StepFile();
  const [plain, painted] = [file.washer(), file.washer()];
  file.paint(painted.solid, "1.,0.,0.");
  file.paint(painted.top, "0.,0.,1.");
  const [shim, spacer] = [
    file.product("Jo''s shim", plain.solid),
    file.product("Scheibe \\X2\\00D8\\X0\\5", painted.solid),
  ];
  const [top, arm, stack] = ["top", "arm", "stack"].map((name) => file.product(name));
  file.place(top, spacer, 0, 0);
  file.place(top, arm, 100, 0);
  file.place(arm, stack, 0, 10);
  file.place(arm, shim, 0, 50);
  file.place(stack, spacer, 0, 0);
  file.place(stack, shim, 0, 4);
  const { scene, facts, materials, mesh, warnings } = await read({ "a.step": String(file) });
  const rows = partsOf(scene).map(({ assemblies, name, pieces }) => [
    [...assemblies.map((node) => node.name), name].join("/"),
    Math.round(pieces[0].object.worldBounds.min[2]) + 0,
  ]);
  expect(rows).toEqual([
    ["top/Scheibe Ø5", 0],
    ["top/arm/stack/Scheibe Ø5", 10],
    ["top/arm/stack/Jo's shim", 14],
    ["top/arm/Jo's shim", 50],
  ]);
  expect(facts).toMatchObject({ format: "STEP", unit: "mm", up: "z", objects: 4 });
  expect(warnings).toEqual([]);
  for (let triangle = 0; triangle < mesh.count; triangle++) {
    const isOnTop = [0, 1, 2].every((corner) => mesh.vertex(mesh.indices[3 * triangle + corner])[2] > 3.9);
    expect(materials[mesh.attributes.materialIndices[triangle]].color).toEqual(isOnTop ? [0, 0, 1] : [1, 0, 0]);
  }
});

it.for([1, 25.4])("puts at least 36 sides exactly on a hole, in units of %d mm", async (unit) => {
  const { root } = await tessellated("step", washerStep({ inches: unit > 1 }));
  const { positions } = root.children[0].body.data;
  const points = Array.from({ length: positions.length / 3 }, (_, at) => [...positions.subarray(3 * at, 3 * at + 2)]);
  const onHole = points.filter((point) => Math.hypot(...point) < 5 * unit);
  for (const point of onHole) expect(2 * Math.hypot(...point)).toBeCloseTo(5.2 * unit, 6);
  expect(new Set(onHole.map(([x, y]) => Math.atan2(y, x).toFixed(3))).size).toBeGreaterThanOrEqual(36);
});

const colorsOf = (scene) =>
  scene.objects.map(({ materials }) => materials.map(({ color }) => color.join("")).join(" "));

it.for(["washer", "triangulatedCube"])("gives instances of one %s their own colours", async (kind) => {
  const file = new StepFile();
  const { solid } = file[kind]();
  const [top, pair, part] = [file.product("top"), file.product("pair"), file.product("part", solid)];
  const [, right] = [0, 50].map((x) => file.place(top, pair, x, 0));
  const [, upper] = [0, 10].map((z) => file.place(pair, part, 0, z));
  const red = file.paint(solid, "1.,0.,0.");
  file.paint(solid, "0.,0.,1.", red, right, upper);
  file.paint(solid, "0.,1.,0.", red, upper);
  expect(colorsOf((await read({ "a.step": String(file) })).scene)).toEqual(["100", "010", "100", "001"]);
});

it("reads triangles, strips and fans, with their units, places and colours", async () => {
  const file = new StepFile({ inches: true });
  const { top, solid } = file.triangulatedCube();
  file.paint(solid, "1.,0.,0.");
  file.paint(top, "0.,0.,1.");
  const [pair, cube] = [file.product("pair"), file.product("cube", solid)];
  for (const x of [0, 2]) file.place(pair, cube, x, x / 2);
  const { facts, scene, warnings } = await read({ "a.step": String(file) });
  expect(facts).toMatchObject({ triangles: 24, watertight: true, parts: [{ name: "cube" }, { name: "cube" }] });
  expect(facts.max.map((value) => value.toFixed(3))).toEqual(["76.200", "25.400", "50.800"]);
  expect(facts.volume).toBeCloseTo(2 * 25.4 ** 3, 1);
  expect(colorsOf(scene)).toEqual(["001 100", "001 100"]);
  expect(checkInstances(instancesOf(scene), { up: "z" }).flippedTriangles.count).toBe(0);
  expect(warnings).toEqual([]);
});

it("reads triangles that are in no product, and names a face whose points are missing", async () => {
  const file = new StepFile();
  const { top } = file.triangulatedCube();
  expect((await read({ "a.step": String(file) })).facts.volume).toBeCloseTo(1, 6);
  await expect(tessellated("step", String(file).replace("(5,6,7,8)", "(5,6,7,9)"))).rejects.toThrow(
    `a: ${top} uses a point that the file does not have`,
  );
});

it("reads parts that are triangles beside parts that are exact", async () => {
  const file = new StepFile();
  const top = file.product("top");
  file.place(top, file.product("washer", file.washer().solid), 0, 0);
  file.place(top, file.product("cube", file.triangulatedCube().solid), 0, 9);
  const { facts } = await read({ "a.step": String(file) });
  expect(facts).toMatchObject({ max: [10, 10, 10], parts: [{ name: "washer" }, { name: "cube" }] });
});

it("opens a .stpZ that is a ZIP archive", async () => {
  const { facts } = await read({ "a.stpZ": zipSync({ "a.stp": Buffer.from(washerStep()) }) });
  expect(facts).toMatchObject({ format: "STEP", size: [20, 20, 4] });
  await expect(read({ "a.stpZ": zipSync({}) })).rejects.toThrow(/^a.stpZ: /);
});

it("reads IGES in millimetres, known by its content", async () => {
  const { facts } = await read({ stdin: sheetIges().replaceAll("\n", "\r\n") });
  expect(facts).toMatchObject({ format: "IGES", up: "z", min: [0, 0, 0], max: [50.8, 76.2, 0] });
});

it("names the files that hold an assembly's parts", async () => {
  const file = new StepFile();
  file.product("top");
  file.add("DOCUMENT_FILE('arm.stp','','',$,'',$)");
  await expect(read({ "a.stp": String(file) })).rejects.toThrow(/^a.stp: its parts are in other files \(arm.stp\)/);
});

it("refuses an assembly that holds itself, or a billion parts, before tessellating it", async () => {
  const assemblyOf = (isCircular) => {
    const file = new StepFile();
    const levels = [...Array.from({ length: 30 }, () => file.product("level")), file.product("w", file.washer().solid)];
    for (const [at, level] of levels.slice(1).entries()) for (const z of [0, 5]) file.place(levels[at], level, 0, z);
    if (isCircular) file.place(levels[5], levels[2], 0, 0);
    return String(file);
  };
  await expect(tessellated("step", assemblyOf(true))).rejects.toThrow("a: level contains itself");
  await expect(tessellated("step", assemblyOf(false))).rejects.toThrow("nodes is over the limit");
});

it("says that the syntax is wrong", async () => {
  const lines = washerStep().split("\n");
  const said = [];
  await tessellated("step", lines.with(19, lines[19].replace("=", " ")).join("\n"), (line) => said.push(line)).catch(
    ({ message }) => said.push(message),
  );
  expect(said).toEqual([expect.stringMatching(/^a: the syntax is wrong/)]);
});

it("stops as soon as the observer throws", async () => {
  let calls = 0;
  const progress = () => {
    if (++calls === 3) throw new Error("cancelled");
  };
  await expect(readFromMemory({ "a.step": washerStep() }, { progress })).rejects.toThrow(/^cancelled$/);
  expect(calls).toBe(3);
});

describe.for([
  { format: "step", content: washerStep(), spare: 1 },
  { format: "iges", content: sheetIges(), spare: 0 },
])("damaged $format", ({ format, content, spare }) => {
  it("is refused when cut at any byte", async () => {
    for (let length = 0; length < content.length - spare; length++) {
      const name = `a.${format}`;
      expect(await unlessRefused(name, read({ [name]: content.slice(0, length) })), `${length}`).toBeUndefined();
    }
  });

  it("is refused or read soundly when bytes are changed, added or removed", async () => {
    const isSound = ({ body, children }) =>
      children.every(isSound) && (!body || body.data.indices.every((index) => 3 * index < body.data.positions.length));
    await forMutations(content, 60, async (bytes) => {
      const result = await unlessRefused("a", tessellated(format, bytes));
      if (result?.root) expect(isSound(result.root)).toBe(true);
    });
  });
});
