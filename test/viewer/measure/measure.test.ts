import { describe, expect, it } from "vitest";
import * as mat4 from "../../../src/math/mat4.js";
import * as vec3 from "../../../src/math/vec3.js";
import { Mesh } from "../../../src/mesh/mesh.js";
import { Renderer } from "../../../src/render/renderer.js";
import { Comparison } from "../../../src/scene/comparison.js";
import { SceneObject } from "../../../src/scene/object.js";
import { absolutePositions } from "../../../src/scene/replica.js";
import { findingsIn, measureGuides } from "../../../src/viewer/features/measure/measurement.js";
import { movedSection } from "../../../src/viewer/features/section/controls.js";
import { sectionParser } from "../../../src/viewer/features/section/options.js";
import { box, prism, soup } from "../../support/solids.js";
import { open, until } from "../in-process.js";
import { measuring, sceneOf } from "./measuring.js";
import { ball, circle, drilled, loft, plate, square, tube } from "./shapes.js";

const FROM_ABOVE = { yaw: 0, pitch: 90, ortho: true };
const OBLIQUE = { yaw: 20, pitch: 40 };
const holed = (sides = 64) => sceneOf(loft(drilled(2.6), sides));
const cutAt = (axis: string, position: number) => ({ section: { axis, position } });
const ROUND = /Ø|radius/;

it("measures a small hole that a text STL has rounded off, far from zero", async () => {
  const turned = (point) => vec3.add(vec3.rotate(point, [1, 2, 3], 0.3), [1000, -2000, 500]);
  const mesh = loft(drilled(1.5), 24, (point) => turned(point).map((value) => Number(value.toPrecision(6))));
  const { click } = await measuring(sceneOf(mesh), { ...FROM_ABOVE, zoom: 4 });
  // The file keeps two decimals of x and y.
  expect(Number(/^hole Ø (\S+)/.exec(click(turned([0, 0, 6])))?.[1])).toBeCloseTo(3, 2);
});

describe("a 5.2 hole of 64 sides", () => {
  it.each([
    ["straight through it", FROM_ABOVE, [0, 0, 6], 6],
    ["on its rim", FROM_ABOVE, [3.2, 0, 6], 6],
    ["on its wall", OBLIQUE, [0, 0, 6], 6],
    ["from below", { yaw: 0, pitch: -60 }, [0, 0, 0], 0],
    ["on the edge of a cap across it", { ...FROM_ABOVE, ...cutAt("z", 2.5) }, [3.2, 0, 2.5], 2.5],
    ["on the edge of a cap along it", { yaw: 0, pitch: 0, ortho: true, ...cutAt("y", 0) }, [3.3, 0, 5], 6],
  ])("is measured by a click %s", async (_, settings, point, height) => {
    const { click } = await measuring(holed(), settings);
    expect(click(point)).toContain(`hole Ø 5.2\ncentre x 0  y 0  z ${height}\n`);
  });

  it.each([
    ["flat", 2],
    ["drilled", 0.5],
  ])("is measured by a click on its %s floor", async (_, tip) => {
    const blind = plate([circle(2.6, 6), circle(2.6, 2), circle(0, tip)], circle(0, 0));
    const { click } = await measuring(sceneOf(loft(blind, 64)), { ...FROM_ABOVE, zoom: 4 });
    expect(click([0.3, 0.3, 2])).toContain("hole Ø 5.2\ncentre x 0  y 0  z 6\n");
  });

  it("is measured with another part behind it, and is not once it is hidden", async () => {
    const under = loft([circle(0, -9), square(20, -9), square(20, -5), circle(0, -5)], 8);
    const { click, live } = await measuring(sceneOf(loft(drilled(2.6), 64), under), FROM_ABOVE);
    expect(click([0, 0, 6])).toContain("hole Ø 5.2");
    live.set({ hide: ["1"] });
    expect(click([0, 0, 6])).toMatch(/^wall 4\n/);
  });

  it("is measured when it is tilted, scaled, mirrored and far from the origin", async () => {
    const scene = sceneOf(loft(drilled(1.3), 64, ([x, y, z]) => [x + 3e6, y, z]));
    const turn = mat4.multiply(mat4.rotation("x", 0.4), mat4.rotation("y", 0.3), mat4.scaling([-2, 2, 2]));
    const top = [5e6, -2e6, 1e3] as const;
    scene.objects[0].transform.setMatrix(mat4.multiply(mat4.translation(top), turn, mat4.translation([-3e6, 0, -6])));
    const { click } = await measuring(scene, FROM_ABOVE);
    expect(click([...top])).toContain("hole Ø 5.2\ncentre x 5000000  y -2000000  z 1000\n");
  });

  it("is measured from the six digits of a text STL", async () => {
    const place = (point) =>
      vec3.add(vec3.rotate(point, [1, 0, 0], 0.3), [150, 120, 0]).map((value) => Number(value.toPrecision(6)));
    const { click } = await measuring(sceneOf(loft(drilled(2.6), 64, place)), FROM_ABOVE);
    expect(Number(/hole Ø (\S+)/.exec(click(place([0, 0, 6])))[1])).toBeCloseTo(5.2, 2);
  });
});

it.each([
  [5, "hole Ø 5.2  5 sides, fits Ø 4.207"],
  [9, "hole Ø 5.2  9 sides, fits Ø 4.886"],
  [6, "hexagon 4.503 across flats, 5.2 across corners"],
  [360, "hole Ø 5.2\n"],
])("measures a hole of %d sides", async (sides, reading) => {
  expect((await measuring(holed(sides), FROM_ABOVE)).click([0, 0, 6])).toContain(reading);
});

it("measures a hole whose rims have their vertices at different angles", async () => {
  const twisted = plate([circle(2.6, 6), circle(2.6, 0, Math.PI / 24)]);
  const { click } = await measuring(sceneOf(loft(twisted, 24)), OBLIQUE);
  expect(click([0, 0, 6])).toContain("hole Ø 5.2\ncentre x 0  y 0  z 6\n");
});

it("does not take a long rod for a cone because its triangles lean", async () => {
  const rod = [circle(0, 0), circle(5, 0), circle(5, 90, Math.PI / 14), circle(0, 90)];
  const { click } = await measuring(sceneOf(loft(rod, 14)), { yaw: 10, pitch: 30 });
  for (const height of [20, 50, 70])
    expect(click([0, -5, height])).toMatch(/^boss Ø 10 .*\ncentre x 0 {2}y 0 {2}z 90\n/);
});

it("gives a countersink both its diameters and its angle, and its bore its own", async () => {
  const sunk = plate([circle(5, 6), circle(2, 3), circle(2, 0)]);
  const { click } = await measuring(sceneOf(loft(sunk, 32)), { ...FROM_ABOVE, zoom: 3 });
  expect(click([3.5, 0, 4.5])).toContain("countersink Ø 10 to 4  90°\ncentre x 0  y 0  z 6\n");
  expect(click([0, 0, 3])).toContain("hole Ø 4\n");
});

describe("a counterbore of 8 round a hole of 4.5", () => {
  const bored = (depth) =>
    sceneOf(loft(plate([circle(4, 6), circle(4, depth), circle(2.25, depth), circle(2.25, 0)]), 64));

  it.each([
    ["from above", { ...FROM_ABOVE, zoom: 2 }, 3],
    ["from close by", { ...FROM_ABOVE, zoom: 4 }, 3],
    ["at a slant", { yaw: 0, pitch: 70, zoom: 3 }, 3],
    ["at a slant, over a thin floor", { yaw: 0, pitch: 75, zoom: 3 }, 0.5],
  ])("reads 8 on its floor %s, and 4.5 through its hole", async (_, settings, depth) => {
    const { click } = await measuring(bored(depth), settings);
    for (const x of [-3.3, -2.8, 2.8, 3.3]) expect(click([x, 0, depth])).toContain("hole Ø 8\ncentre x 0  y 0  z 6\n");
    expect(click([0, 0, depth])).toContain("hole Ø 4.5\n");
  });

  it("is not taken for a small hole whose rim is clicked in the floor of a wide cup", async () => {
    const cup = plate([circle(18, 6), circle(18, 3), circle(2.25, 3), circle(2.25, 0)]);
    const { click } = await measuring(sceneOf(loft(cup, 64)), FROM_ABOVE);
    expect(click([3.2, 0, 3])).toContain("hole Ø 4.5\n");
    expect(click([9, 0, 3])).toContain("hole Ø 36\n");
  });
});

describe("a hole and a boss keep their names", () => {
  const rings = plate([circle(8, 6), circle(8, 14), circle(3, 14), circle(3, 0)]);
  const triangles = (): number[][] => {
    const positions = absolutePositions(loft(rings, 32));
    return Array.from({ length: positions.length / 9 }, (_, at) => [...positions.subarray(9 * at, 9 * at + 9)]);
  };
  const flipped = (triangle: number[]) => [...triangle.slice(0, 3), ...triangle.slice(6), ...triangle.slice(3, 6)];
  const meshOf = (some: number[][]) => new Mesh({ positions: Float64Array.from(some.flat()) });
  const mirrored = (scene) => {
    scene.objects[0].transform.setMatrix(mat4.scaling([-1, 1, 1]));
    return scene;
  };
  const split = (all: number[][]) => {
    const scene = sceneOf(meshOf(all.slice(0, -64)), meshOf(all.slice(-64)));
    scene.objects[1].partOf = scene.objects[0];
    return scene;
  };

  it.each([
    ["inside out", () => sceneOf(meshOf(triangles().map(flipped)))],
    ["mirrored", () => mirrored(sceneOf(meshOf(triangles())))],
    ["inside out and mirrored", () => mirrored(sceneOf(meshOf(triangles().map(flipped))))],
    ["wound both ways", () => sceneOf(meshOf(triangles().map((each, at) => (at % 3 ? flipped(each) : each))))],
    ["two-sided", () => sceneOf(meshOf([...triangles().map(flipped), ...triangles()]))],
    ["inside out and split by material", () => split(triangles().map(flipped))],
    ["open", () => sceneOf(meshOf(triangles().slice(1)))],
    ["inside out and open", () => sceneOf(meshOf(triangles().slice(1).map(flipped)))],
  ])("in a mesh that is %s", async (_, make) => {
    const { click } = await measuring(make(), { yaw: 0, pitch: 35 });
    expect(click([0, -8, 10])).toContain("boss Ø 16\n");
    expect(click([0, 0, 14])).toContain("hole Ø 6\n");
  });

  it.each([false, true])("in a cavity, with the whole inside out: %s", async (isInsideOut) => {
    const block = [circle(0, 0), square(20, 0), square(20, 6), circle(0, 6)];
    const cavity = [circle(0, 5), circle(6, 5), circle(6, 1), circle(0, 1)];
    const meshes = [block, cavity].map((each) => loft(isInsideOut ? each.toReversed() : each, 32));
    const scene = sceneOf(meshOf(meshes.map((mesh) => [...absolutePositions(mesh)])));
    const { click } = await measuring(scene, { ...FROM_ABOVE, ...cutAt("z", 3) });
    expect(click([1, 1, 1])).toContain("hole Ø 12\n");
  });
});

describe("an exploded view", () => {
  const beside = () => loft(drilled(4), 32, ([x, y, z]) => [x + 40, y, z]);
  const asObjects = () => sceneOf(loft(drilled(2.6), 32), beside());
  const asOneMesh = () => {
    const [first, second] = [loft(drilled(2.6), 32), beside()].map(absolutePositions);
    const indices = Uint32Array.from({ length: (2 * first.length) / 9 }, (_, at) => Number(9 * at >= first.length));
    return sceneOf(new Mesh({ positions: [...first, ...second], parts: { names: ["a", "b"], indices } }));
  };
  const lineOf = (live) =>
    measureGuides({ ...live.shot, onAnalysis: undefined })[0]
      .points.slice(-2)
      .map((point) => point.map((value) => Math.round(value) + 0));

  it.each([asObjects, asOneMesh])("reads as the assembled model, and keeps its marks on the parts", async (make) => {
    const { click, read, live } = await measuring(make(), { ...FROM_ABOVE, explode: 1 });
    expect(click([60, 0, 6])).toContain("hole Ø 8\ncentre x 40  y 0  z 6\n");
    expect(click([-39, -19, 6], [79, 19, 6])).toBe("measure 89.443\nΔx 80  Δy 40  Δz 0");
    expect(click([-20, 0, 6], [60, 0, 6])).toBe("measure 40  axis to axis\nΔx 40  Δy 0  Δz 0");
    for (const [explode, left, right] of [
      [1, -20, 60],
      [2, -40, 80],
      [0, 0, 40],
    ]) {
      live.set({ explode });
      expect(read()).toBe("measure 40  axis to axis\nΔx 40  Δy 0  Δz 0");
      expect(lineOf(live)).toEqual([
        [left, 0, 6],
        [right, 0, 6],
      ]);
    }
  });

  it("measures a hole in a cap, and a wall whose faces are different parts", async () => {
    const cut = await measuring(asObjects(), { ...FROM_ABOVE, explode: 1, ...cutAt("z", 2.5) });
    expect(cut.click([60, 0, 2.5])).toContain("hole Ø 8\ncentre x 40  y 0  z 2.5\n");
    const faces = [
      [circle(0, 0), square(20, 0)],
      [square(20, 6), circle(0, 6)],
    ].map((rings) => loft(rings, 8));
    const { click } = await measuring(sceneOf(...faces), { ...OBLIQUE, explode: 2 });
    expect(click([3, 5, 12])).toMatch(/^wall 6\n/);
  });
});

it("measures a boss from its side and from its top", async () => {
  const bossed = plate([circle(4, 6), circle(4, 14), circle(0, 14)], circle(0, 0));
  const { click } = await measuring(sceneOf(loft(bossed, 32)), { yaw: 0, pitch: 35 });
  for (const point of [
    [0, -4, 10],
    [0, 0, 14],
  ])
    expect(click(point)).toContain("boss Ø 8\ncentre x 0  y 0  z 14\n");
});

it("gives the radius of a slot's end and of a fillet", async () => {
  const spread = (radius, z, x, y) => (angle) => {
    const [u, v] = circle(radius, z, Math.PI / 32)(angle);
    return [u + x * Math.sign(u), v + y * Math.sign(v), z];
  };
  const rings = [
    spread(3, 0, 8, 0),
    spread(5, 0, 15, 10),
    spread(5, 6, 15, 10),
    spread(3, 6, 8, 0),
    spread(3, 0, 8, 0),
  ];
  const { click } = await measuring(sceneOf(loft(rings, 32)), FROM_ABOVE);
  expect(click([10, 0, 6])).toContain("radius 3\ncentre x 8  y 0  z 6\n");
  expect(click([18.2, 13.2, 6])).toContain("radius 5\ncentre x 15  y 10  z 6\n");
  expect(click([0, 9, 6])).toMatch(/^wall 6\n/);
});

it.each([
  ["a box", () => loft([circle(0, 0), square(9, 0), square(9, 9), circle(0, 9)], 32)],
  ["a hexagonal bar", () => loft([circle(0, 0), circle(9, 0), circle(9, 9), circle(0, 9)], 6)],
  ["a ball of 8 sides", () => loft(ball(9, 4), 8)],
  ["a ball of 32 sides", () => loft(ball(9, 16), 32)],
  ["a ball of 50 sides", () => loft(ball(9, 25), 50)],
  ["an oval tube", () => loft(tube(9, 6, 9), 64, ([x, y, z]) => [1.3 * x, y, z])],
  ["a coarse oval tube", () => loft(tube(9, 6, 9), 18, ([x, y, z]) => [1.3 * x, y, z])],
])("gives %s no diameter anywhere", async (_, make) => {
  for (const view of [OBLIQUE, FROM_ABOVE]) {
    const readings = (await measuring(sceneOf(make()), view)).everyReading();
    expect(readings.join()).toMatch(/wall|hexagon/);
    expect(readings.filter((reading) => ROUND.test(reading))).toEqual([]);
  }
});

describe("a 2.4 wall", () => {
  const box = [square(7.6, 0), square(10, 0), square(10, 20), square(7.6, 20), square(7.6, 0)];
  it.each([
    ["flat", () => loft(box, 8)],
    ["of a tube", () => loft(tube(10, 7.6, 20), 24)],
    ["of a tube that is inside out", () => loft(tube(10, 7.6, 20).reverse(), 24)],
  ])("%s reads 2.4 on its face and on a cap", async (_, make) => {
    expect((await measuring(sceneOf(make()), OBLIQUE)).click([1, -10, 10])).toMatch(/^wall 2\.4$/m);
    const cut = await measuring(sceneOf(make()), { ...OBLIQUE, ...cutAt("z", 12.5) });
    expect(cut.click([1, -8.8, 12.5])).toMatch(/^wall 2\.4$/m);
  });
});

describe("two clicks", () => {
  it("on a cap have no distance across it", async () => {
    const { click } = await measuring(holed(8), { ...OBLIQUE, ...cutAt("z", 2.5) });
    expect(click([-12, -6, 2.5], [11, 5, 2.5])).toMatch(/^measure 2\d\.\d+\n.*Δz 0$/);
  });

  it("snap to the centres of holes, and to corners", async () => {
    const beside = loft(drilled(4), 32, ([x, y, z]) => [x + 40, y, z]);
    const { click } = await measuring(sceneOf(loft(drilled(2.6), 8), beside), FROM_ABOVE);
    expect(click([1, 1, 6], [42, 0, 6])).toBe("measure 40  axis to axis\nΔx 40  Δy 0  Δz 0");
    expect(click([-19, -19, 6], [0, 0, 6])).toBe("measure 28.284\nΔx 20  Δy 20  Δz 0");
  });

  describe("measure as a drawing does", () => {
    const holedBar = (x, top) => loft(drilled(2.6), 32, ([along, y, z]) => [along + x, y, (z * top) / 6]);

    it("from axis to axis, though the holes start at different heights", async () => {
      const { click } = await measuring(sceneOf(holedBar(0, 6), holedBar(50, 9)), FROM_ABOVE);
      expect(click([0, 0, 6], [50, 0, 9])).toBe("measure 50  axis to axis\nΔx 50  Δy 0  Δz 0");
    });

    it.each([
      ["an edge, from inside it", FROM_ABOVE, [19, 7, 6], "edge"],
      ["an edge, from outside it", FROM_ABOVE, [21, -8, 6], "edge"],
      ["a face", { yaw: 60, pitch: 30 }, [20, 8, 3], "face"],
    ])("from a hole to %s", async (_, settings, point, kind) => {
      const { click } = await measuring(holed(32), settings);
      const reading = `measure 20  axis to ${kind}\nΔx 20  Δy 0  Δz 0`;
      expect([click([0, 0, 6], point), click(point, [0, 0, 6])]).toEqual([reading, reading]);
    });

    it("between parallel faces, and between parallel edges", async () => {
      const steps = sceneOf(soup(box([0, 0, 0], [40, 40, 4])), soup(box([40, 0, 0], [80, 40, 11.5])));
      const { click } = await measuring(steps, FROM_ABOVE);
      expect(click([20, 15, 4], [60, 25, 11.5])).toBe("measure 7.5  face to face\nΔx 0  Δy 0  Δz 7.5");
      expect(click([15, 1, 4], [25, 39, 4])).toBe("measure 40  edge to edge\nΔx 0  Δy 40  Δz 0");
    });

    it("the angle between faces that are not parallel", async () => {
      const outline = [
        [0, 0],
        [40, 0],
        [40 + 20 * Math.sqrt(3), 20],
        [0, 60],
      ];
      const { click } = await measuring(sceneOf(soup(prism(outline, 0, 40))), { yaw: 15, pitch: 0 });
      expect(click([20, 0, 20], [40 + 10 * Math.sqrt(3), 10, 20])).toMatch(/^angle 150° {2}or 30°\n/);
    });
  });

  it("do not count one that found nothing", async () => {
    const { clickCells } = await measuring(holed(), FROM_ABOVE);
    expect(clickCells([0, 0])).toContain("nothing there");
    expect(clickCells([0, 0], [40, 11])).toContain("hole Ø 5.2");
  });
});

it("measures only the input whose pane is clicked, and shows that in every pane", async () => {
  const scene = new Comparison();
  for (const radius of [2.6, 4]) scene.members.push(scene.add(new SceneObject(loft(drilled(radius), 64))));
  const { clickCells, live } = await measuring(scene, { ...FROM_ABOVE, sideBySide: true });
  expect(clickCells([20, 11])).toContain("hole Ø 5.2\n");
  expect(clickCells([60, 11])).toContain("hole Ø 8\n");
  const shot = { ...live.shot, onAnalysis: undefined };
  for (const member of [0, 1]) expect(findingsIn({ ...shot, view: { ...shot.view, member } })).toBe(findingsIn(shot));
  clickCells([20, 11], [60, 11]);
  expect(findingsIn({ ...shot, view: live.view }).map(({ rim }) => rim.radius)).toEqual(
    [2.6, 4].map((radius) => expect.closeTo(radius)),
  );
});

it("measures from the keyboard, and cuts where a typed coordinate says", async () => {
  const sources = [{ name: "plate", open: async () => holed() }];
  const { seen, type, state } = open(new Renderer(), sources, {}, { up: "z", spin: 0, ...FROM_ABOVE });
  await until(() => seen.text.includes("plate") && state.live);
  type("e");
  await until(() => seen.text.includes("arrows and Enter"));
  const { yaw } = state.live.view.orbit;
  type("\r");
  await until(() => seen.text.includes("hole Ø 5.2"));
  type("ee\x1b[1;2C\x1b[C\r");
  await until(() => seen.text.includes("wall 6") && !seen.text.includes("hole"));
  expect(state.live.view.orbit.yaw).toBe(yaw);
  type("y1.2.\r");
  await until(() => seen.text.includes("type 12.5"));
  type("\x7f5\r");
  await until(() => seen.text.includes("section z = 1.25") && !seen.text.includes("Section at"));
  type("yx-3\r");
  await until(() => seen.text.includes("section x = -3"));
});

it("reads a section's coordinate, and steps it to round ones", () => {
  expect(["z=-12.5", "z:0.25", "z", "z=", "z=a"].map(sectionParser.read)).toEqual([
    { axis: "z", position: -12.5 },
    { axis: "z", fraction: 0.25 },
    { axis: "z", fraction: 0.5 },
    undefined,
    undefined,
  ]);
  const box = { min: [0, 0, -0.33], max: [1, 1, 2.71] };
  const stepped = (position, way, strength = 1) => movedSection({ axis: "z", position }, box, way, strength).position;
  expect([stepped(1.19, 1), stepped(1.19, -1), stepped(0.2, 1), stepped(0.3, -1)]).toEqual([1.2, 1.1, 0.3, 0.2]);
  expect([stepped(2.7, 1), stepped(2.71, -1), stepped(0.3, 1, 0.27)]).toEqual([2.71, 2.7, 0.32]);
});
