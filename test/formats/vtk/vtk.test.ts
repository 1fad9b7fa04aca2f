import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { playInput } from "../../../src/hosts/listed-input.js";
import { Camera } from "../../../src/index.js";
import { capsOf } from "../../../src/inspect/section/caps.js";
import { colorChoices, legendOf } from "../../../src/scene/color-by.js";
import { IN_PLACE } from "../../../src/scene/pose.js";
import { drawOnce } from "../../render/stage.js";
import { itWith, runPython } from "../../support/programs.js";
import { scratchFolder } from "../../support/scratch.js";
import { read } from "../reading.js";
import { CORNERS, lines, QUADS } from "../samples.js";
import { gridOf, heatAt, legacy, vtu } from "./samples.js";

const QUIET = { warn() {}, progress() {} };
const SOLID = { min: [0, 0, 0], max: [2, 3, 4], area: 52, volume: 24 };
const GRID = gridOf(2);
const header = (dataset) => ["# vtk DataFile Version 5.1", "a title", "ASCII", `DATASET ${dataset}`];
const picked =
  (type, ...lists) =>
  (brick) =>
    lists.map((list) => [type, ...Array.from(list, (at) => brick[at])]);

/** Each tetrahedron with a point in the middle of each edge. */
function quadratic({ points, cells }) {
  const all = [...points];
  const middle = (a, b) => {
    const place = points[a].map((value, axis) => (value + points[b][axis]) / 2);
    return all.findIndex((other) => String(other) === String(place)) + 1 || all.push(place);
  };
  const edges = ["01", "12", "20", "03", "13", "23"];
  return {
    points: all,
    cells: cells.map(([, ...own]) => [24, ...own, ...edges.map(([a, b]) => middle(own[a], own[b]) - 1)]),
  };
}

const GRIDS = Object.entries({
  tetrahedra: GRID,
  "quadratic tetrahedra": quadratic(GRID),
  voxels: gridOf(3, picked(11, "01234567")),
  hexahedra: gridOf(3, picked(12, "01324576")),
  "inside-out hexahedra": gridOf(2, picked(12, "45760132")),
  wedges: gridOf(2, picked(13, "013457", "032476")),
  "hexahedra collapsed to wedges": gridOf(2, picked(12, "01334577", "03224766")),
  pyramids: gridOf(1, picked(14, "01327", "04517", "02647")),
  polyhedra: gridOf(2, (brick) => [
    [42, 6, ...QUADS.flatMap((quad, at) => [4, ...(at % 2 ? quad : quad.toReversed()).map((corner) => brick[corner])])],
  ]),
});

/** A mesh's area, and its volume by the way that its triangles face. */
function measured(mesh) {
  let [area, volume] = [0, 0];
  for (let at = 0; at < mesh.indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => mesh.vertex(mesh.indices[at + corner]));
    const normal = [0, 1, 2].map((axis) => {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      return (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    });
    area += Math.hypot(...normal) / 2;
    volume += normal.reduce((sum, value, axis) => sum + value * a[axis], 0) / 6;
  }
  return { area, volume };
}

describe.for(GRIDS)("a grid of %s", ([, grid]) => {
  it("shows its outer faces alone, facing out", async () => {
    const { mesh } = await read({ "a.vtk": legacy(grid) });
    expect(measured(mesh)).toEqual({ area: expect.closeTo(52, 4), volume: expect.closeTo(24, 4) });
  });

  it("has a linear field that is linear across a section", async () => {
    const { scene } = await read({ "a.vtk": legacy(grid) });
    scene.objects[0].transform.set({ position: [10, 0, 0] });
    const [{ mesh }, ...others] = capsOf(scene, IN_PLACE, [0, 0.6, 0.8, -2.1]);
    expect([others, measured(mesh).area]).toEqual([[], expect.closeTo(6 / 0.8, 4)]);
    for (const [vertex, heat] of mesh.attributes.properties.get("heat").entries()) {
      const [x, y, z] = mesh.vertex(vertex);
      expect(heat).toBeCloseTo(heatAt([x - 10, y, z]), 4);
    }
  });
});

it.for([
  ["a.vtk", legacy(GRID, true)],
  ["a.vtk", Buffer.from(legacy(GRID).toString().replaceAll("\n", "\r\n"))],
  ...["ascii", "binary", "appended"].map((format) => ["a.vtu", vtu(GRID, format)]),
  ...["binary", "appended"].map((format) => ["a.vtu", vtu(GRID, format, true)]),
])("reads each encoding of %s (%#)", async ([name, bytes]) => {
  const { facts, mesh, warnings } = await read({ [name]: bytes });
  expect([facts, warnings]).toMatchObject([{ ...SOLID, triangles: 48 }, []]);
  expect(mesh.attributes.properties.get("heat")[5]).toBeCloseTo(heatAt(mesh.vertex(5)));
});

it("offers vectors by length and by component, and gives each cell's faces its own value", async () => {
  const { scene, mesh } = await read({ "a.vtu": vtu(gridOf(2, picked(12, "01324576"))) });
  expect(colorChoices(scene)).toEqual(["height", "heat", "flow", "flow_x", "flow_y", "flow_z", "number"]);
  const at = (name, vertex) => mesh.attributes.properties.get(name)[vertex];
  for (let first = 0; first < mesh.indices.length; first += 3) {
    const corners = [...mesh.indices.subarray(first, first + 3)];
    const [x, y, z] = [0, 1, 2].map((axis) => corners.reduce((sum, vertex) => sum + mesh.vertex(vertex)[axis], 0) / 3);
    expect(corners.map((vertex) => at("number", vertex))).toEqual(Array(3).fill((x > 1) + 2 * (y > 1.5) + 4 * (z > 2)));
    expect(at("flow", corners[0])).toBeCloseTo(Math.hypot(...mesh.vertex(corners[0])));
  }
});

it("draws the values inside a section, on a scale that takes them in", async () => {
  const core = GRID.points.map((_, point) => (point === 13 ? 9.5 : 0.5));
  const { scene } = await read({
    "a.vtk": `${legacy(GRID)}SCALARS core float\nLOOKUP_TABLE default\n${core.join(" ")}\n`,
  });
  expect(legendOf(scene, "core")).toMatchObject({ min: 0.5, max: 9.5 });
  const camera = new Camera({ position: [1, 1.5, 7], target: [1, 1.5, 0] });
  const picture = drawOnce(scene, camera, [65, 65], { colorBy: "core", clipPlanes: [[0, 0, -1, 2]], mode: "unlit" });
  const [[red, , blue], [edgeRed, , edgeBlue]] = [picture.pixelAt(32, 32), picture.pixelAt(24, 32)];
  expect([red > 2 * blue, edgeBlue > edgeRed]).toEqual([true, true]);
});

it("bends a Lagrange cell of the second order, and says that it cannot bend a higher one", async () => {
  const points = [
    [0, 0, 0],
    [2, 0, 0],
    [0, 2, 0],
    [1, -1, 0],
    [1, 1, 0],
    [0, 1, 0],
  ];
  const second = await read({ "a.vtk": legacy({ points, cells: [[69, 0, 1, 2, 3, 4, 5]] }) });
  expect([second.facts.min, second.warnings]).toEqual([[0, -1, 0], []]);
  const third = await read({ "a.vtk": legacy({ points, cells: [[69, 0, 1, 2, 3, 3, 4, 4, 5, 5, 4]] }) });
  expect([third.facts.area, third.warnings]).toEqual([2, [expect.stringContaining("cell 0 is of a high order")]]);
});

it("leaves out the triangles that label a solid's boundary", async () => {
  const { facts } = await read({ "a.vtk": legacy({ ...GRID, cells: [[5, 0, 1, 4], ...GRID.cells] }) });
  expect(facts).toMatchObject({ ...SOLID, triangles: 48 });
});

it("reads a surface's four kinds of cell, in the order of their values", async () => {
  const list = (keyword, ...own) => [
    `${keyword} 2 ${own.length}`,
    "OFFSETS vtktypeint64",
    `0 ${own.length}`,
    "CONNECTIVITY vtktypeint64",
    own.join(" "),
  ];
  const { scene, facts } = await read({
    "a.vtk": lines(
      header("POLYDATA"),
      ["FIELD FieldData 2", "Note 1 2 string", "a%20b", "", "TIME 1 1 double", "0.5"],
      ["POINTS 8 float", CORNERS.flat().join(" "), "METADATA", "COMPONENT_NAMES", "", "", "z", "INFORMATION 0", ""],
      list("TRIANGLE_STRIPS", 4, 5, 6, 7),
      list("POLYGONS", ...QUADS[0]),
      list("LINES", 0, 4, 5),
      list("VERTICES", 7),
      [
        "CELL_DATA 4",
        "SCALARS my%20kind int 1",
        "LOOKUP_TABLE default",
        "1 2 3 4",
        "COLOR_SCALARS paint 3",
        "1 0 0 ".repeat(4),
      ],
    ),
  });
  expect(facts).toMatchObject({ triangles: 4, lines: 2, points: 1, area: 12 });
  const kinds = scene.objects.map(({ mesh }) => [...new Set(mesh.attributes.properties.get("my kind"))]);
  expect(kinds).toEqual([[3, 4], [2], [1]]);
  expect([...scene.objects[0].mesh.attributes.colors.values.subarray(0, 4)]).toEqual([255, 0, 0, 255]);
});

it.for([
  [...header("STRUCTURED_GRID"), "DIMENSIONS 2 2 2", "POINTS 8 float", CORNERS.flat().join(" ")],
  [
    ...header("RECTILINEAR_GRID"),
    "DIMENSIONS 3 2 2",
    "X_COORDINATES 3 float",
    "0 0.5 2",
    "Y_COORDINATES 2 int",
    "0 3",
    "Z_COORDINATES 2 float",
    "0 4",
  ],
])("reads a structured grid (%#)", async (rows) => {
  expect((await read({ "a.vtk": lines(rows) })).facts).toMatchObject(SOLID);
});

it("draws particles as points, though their list of no cells has an offset", async () => {
  const array = (name, type, values) => `<DataArray Name="${name}" type="${type}" format="ascii">${values}</DataArray>`;
  const text = `<VTKFile type="UnstructuredGrid"><UnstructuredGrid><Piece NumberOfPoints="2" NumberOfCells="0">
    <Points>${array("Points", "Float32", "0 0 0 1 2 3")}</Points>
    <Cells>${array("connectivity", "Int32", "")}${array("offsets", "Int32", "0")}${array("types", "UInt8", "")}</Cells>
    </Piece></UnstructuredGrid></VTKFile>`;
  expect((await read({ "a.vtu": text })).facts).toMatchObject({ points: 2, max: [1, 2, 3] });
});

it("plays a series in the order of its times, with the parts of each step together", async () => {
  const moved = (by) => vtu({ ...GRID, points: GRID.points.map(([x, y, z]) => [x + by, y, z]) });
  const sets = [
    [2.5, "c"],
    [0.5, "a"],
    [0.5, "b"],
  ].map(([time, name]) => `<DataSet timestep="${time}" file="run/${name}.vtu"/>`);
  const { scene, facts } = await read({
    "a.pvd": `<?xml version="1.0"?>\n<!-- a > b -->\n<VTKFile type="Collection"><Collection>${sets.join("")}</Collection></VTKFile>`,
    "run/a.vtu": moved(0),
    "run/b.vtu": moved(5),
    "run/c.vtu": moved(20),
  });
  expect([scene.frames.length, facts.max[0]]).toEqual([2, 7]);
  expect((await scene.frames.read(1, QUIET)).extent.box.min[0]).toBe(20);
});

it.for([
  ["a.vtk", lines(header("STRUCTURED_POINTS")), "this is an image volume"],
  ["a.vti", '<VTKFile type="ImageData"><ImageData/></VTKFile>', "this is an image volume"],
  ["a.vtk", lines(header("POLYDATA"), "POINTS 900000000 float", "0"), "cut short: 2,700,000,000 numbers were expected"],
  ["a.vtk", legacy({ ...GRID, cells: [[10, 0, 1, 2, 27]] }), "cell 0 uses a point beyond the file's 27"],
  ["a.vtk", legacy({ ...GRID, cells: [[12, 0, 1, 2, 3]] }), "cell 0 has too few points"],
  ["a.vtu", vtu(GRID, "binary", true).toString().replace("ZLib", "LZMA"), "save it with ZLib"],
  ["a.pvd", '<VTKFile><DataSet file="a.pvd"/></VTKFile>', "nested more than 3 deep"],
])("refuses %s with its cause (%#)", async ([name, content, cause]) => {
  await expect(read({ [name]: content })).rejects.toThrow(cause);
});

itWith("meshio")("reads what meshio writes", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "given.vtk"), legacy(gridOf(12)));
  runPython(
    `import meshio
m = meshio.read("given.vtk")
for binary in True, False:
    for version in "4.2", "5.1": meshio.vtk.write(f"{binary}{version}.vtk", m, fmt_version=version, binary=binary)
    for packing in None, "zlib": meshio.vtu.write(f"{binary}{packing}.vtu", m, binary=binary, compression=packing)
meshio.write("faces.vtu", meshio.Mesh(${JSON.stringify(CORNERS)}, [("polyhedron8", [${JSON.stringify(QUADS)}])]))`,
    folder,
  );
  const names = readdirSync(folder);
  expect(names).toHaveLength(10);
  for (const name of names)
    expect((await read({ [name]: readFileSync(join(folder, name)) })).facts, name).toMatchObject(SOLID);
});

it("reads data that is packed by LZ4", async () => {
  const [packed, plain] = [await read({ "a.vtu": vtu(GRID, "appended", "LZ4") }), await read({ "a.vtu": vtu(GRID) })];
  expect(packed.facts).toEqual(plain.facts);
});

it("says which point has no place, and names the files of a series", async () => {
  const step = vtu({ ...GRID, points: GRID.points.with(0, [Number.NaN, 0, 0]) });
  const series = '<VTKFile><DataSet timestep="0" file="a.vtu"/><DataSet timestep="1" file="b.vtu"/></VTKFile>';
  const { warnings, mentioned } = await read({ "a.pvd": series, "a.vtu": step });
  expect(warnings).toEqual([expect.stringContaining("a.vtu: point 0 has a coordinate that is not a finite number")]);
  expect(mentioned).toEqual(["a.vtu", "b.vtu"]);
});

it("reads the first step of a series once as it opens", async () => {
  const series = '<VTKFile><DataSet timestep="0" file="a.vtu"/><DataSet timestep="1" file="b.vtu"/></VTKFile>';
  const { scene, opened } = await read({ "a.pvd": series, "a.vtu": vtu(GRID), "b.vtu": vtu(GRID) });
  const input = await playInput({ open: async () => scene }, QUIET);
  expect([input.scene.up, opened]).toEqual(["z", ["a.pvd", "a.vtu", "b.vtu"]]);
});
