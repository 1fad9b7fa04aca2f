import { describe, expect, it } from "vitest";
import { loadScene } from "../../src/hosts/load-scene.js";
import { measureAssembly, measureInParallel } from "../../src/inspect/assembly/measure.js";
import { measureRows, measureSummary } from "../../src/inspect/assembly/report.js";
import { modelOf } from "../../src/inspect/shapes.js";
import * as mat4 from "../../src/math/mat4.js";
import * as vec3 from "../../src/math/vec3.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { sphere } from "../../src/mesh/shapes.js";
import { SceneObject } from "../../src/scene/object.js";
import { read } from "../formats/reading.js";
import { StepFile } from "../formats/step/samples.js";
import { hasShared, sharedPath } from "../support/paths.js";
import { sceneOf } from "../support/scene.js";
import { box, circle, mapped, prism, reversed, shifted, soup, tube } from "../support/solids.js";

const measureScene = (scene, density?) => measureSummary(measureAssembly(modelOf(scene)), undefined, density);
const measure = (...parts) => measureScene(sceneOf(...parts.map((triangles) => soup(triangles))));
const near = (values, digits = 3) =>
  Array.isArray(values) ? values.map((each) => near(each, digits)) : expect.closeTo(values, digits);
const CUBE = box([0, 0, 0], [10, 10, 10]);
const farOff = (point) => vec3.add(vec3.rotate(point, vec3.normalize([1, 2, 3]), 0.9), [1e5, -2e5, 3e4]);

describe("a part", () => {
  // A box of sides a, b and c has a moment of m (b² + c²) / 12 about its x.
  const BOX = {
    volume: near(48),
    area: 88,
    mass: near(120),
    inertia: near([
      [520, 0, 0],
      [0, 400, 0],
      [0, 0, 200],
    ]),
  };

  it.each([
    ["a box", box([1, 1, 1], [3, 5, 7])],
    ["a box that is inside out", reversed(box([1, 1, 1], [3, 5, 7]))],
  ])("gives %s its inertia by formula", (_, triangles) => {
    const { parts, minGap } = measureScene(sceneOf(soup(triangles)), 2.5);
    expect(parts).toMatchObject([{ ...BOX, name: "part 1", min: [1, 1, 1], max: [3, 5, 7], centroid: [2, 3, 4] }]);
    expect(minGap).toBeUndefined();
  });

  it("turns the inertia with the part, however far off it is", () => {
    const object = new SceneObject(soup(box([-1, -1, -1], [1, 1, 1])));
    const matrix = [mat4.translation([1e7, 0, 0]), mat4.rotation("z", Math.PI / 4), mat4.scaling([-1, 2, 3])];
    object.transform.setMatrix(mat4.multiply(...matrix));
    expect(measureScene(sceneOf(object), 2.5).parts).toMatchObject([
      {
        centroid: [1e7, 0, 0],
        inertia: near([
          [460, 60, 0],
          [60, 460, 0],
          [0, 0, 200],
        ]),
      },
    ]);
  });

  it("counts once the space where its shells overlap, and leaves out a cavity", () => {
    const twice = [...box([1, 1, 1], [3, 5, 3]), ...box([1, 1, 2], [3, 5, 7])];
    expect(measureScene(sceneOf(soup(twice)), 2.5).parts).toMatchObject([
      { inertia: BOX.inertia, centroid: near([2, 3, 4]) },
    ]);
    const hollow = measure([...CUBE, ...reversed(box([1, 1, 1], [3, 3, 3]))]);
    expect(hollow).toMatchObject({ parts: [{ centroid: near(Array(3).fill((5000 - 16) / 992)) }], clashes: [] });
  });

  it("that is open gets its sizes and holes, and the reason for the rest", () => {
    const { parts, holes } = measure(tube(10, 2.6, 4, 32).slice(1));
    expect(parts[0]).toMatchObject({ size: [20, 20, 4], volume: undefined, whyNoVolume: "it is not watertight" });
    expect(parts[0].centroid).toBeUndefined();
    expect(holes).toMatchObject([{ diameter: 5.2, depth: 4, through: true }]);
  });

  it("groups like holes in words, and calls a nut's outside no boss", () => {
    const washers = [0, 30, 60, 90].flatMap((x) => shifted(tube(10, 2.6, 4, 32), [x, 0, 0]));
    const rows = measureRows(
      measureAssembly(modelOf(sceneOf(soup(washers, shifted(prism(circle(2, 6), 0, 3), [0, 30, 0]))))),
      "mm",
    );
    expect(rows).toContainEqual(["hole", "4 x Ø5.2 through"]);
    expect(rows).toContainEqual(["hexagon", "3.464 across flats, 3 high"]);
  });
});

describe.each([
  ["as they are", (point) => point],
  ["turned and far off", farOff],
])("two parts, %s,", (_, move) => {
  const between = (...parts) => measure(...parts.map((triangles) => mapped(triangles, move)));

  it.each([
    ["overlap by 2", shifted(CUBE, [8, 0, 0]), 200, [9, 5, 5]],
    ["overlap at a corner", shifted(CUBE, [8, 7, 6]), 24, [9, 8.5, 8]],
    ["are on one spot", CUBE, 1000, [5, 5, 5]],
    ["are one inside the other", box([1, 1, 1], [3, 3, 3]), 8, [2, 2, 2]],
    ["cross where one has two shells", [...box([8, 1, 1], [12, 5, 2]), ...box([8, 3, 1], [12, 7, 2])], 12, [9, 4, 1.5]],
  ])("clash if they %s", (_, other, volume, center) => {
    expect(between(CUBE, other)).toMatchObject({
      clashes: [{ parts: ["part 1", "part 2"], volume: near(volume, 2), center: near([...move(center)], 2) }],
      minGap: 0,
    });
  });

  it.each([
    ["face to face", CUBE, shifted(CUBE, [10, 3, 0]), 0],
    ["a little apart", CUBE, shifted(CUBE, [10.3, 3, 0]), 0.3],
    ["corner to corner", CUBE, shifted(CUBE, [11, 12, 12]), 3],
    ["edge across edge", box([-9, 0, 0], [9, 1, 1]), box([0, -9, 1.5], [1, 9, 2]), 0.5],
    ["in a cavity", [...CUBE, ...reversed(box([1, 1, 1], [9, 9, 9]))], box([3, 3, 3], [7, 7, 7]), 2],
    ["a pin that fills its hole", tube(10, 3, 5, 24), prism(circle(3, 24), -2, 8), 0],
  ])("have a gap and no clash when %s", (_, one, other, gap) => {
    expect(between(one, other)).toMatchObject({ clashes: [], minGap: near(gap) });
  });
});

it("takes the shells of a file with no parts for bodies, and a mesh's groups for parts", () => {
  const positions = [CUBE, shifted(CUBE, [8, 0, 0])].flat(3);
  expect(measureScene(sceneOf(new Mesh({ positions }))).clashes).toMatchObject([
    { parts: ["body 1", "body 2"], volume: 200 },
  ]);
  const parts = { names: ["lid", "tub"], indices: Uint32Array.from({ length: 24 }, (_, at) => at / 12) };
  expect(measureScene(sceneOf(new Mesh({ positions, parts })))).toMatchObject({
    parts: [
      { name: "lid", volume: near(1000) },
      { name: "tub", min: [8, 0, 0] },
    ],
    clashes: [{ parts: ["lid", "tub"], volume: 200 }],
  });
});

it("sees an open part go through another, and says why that has no volume", () => {
  const open = shifted(CUBE.slice(1), [8, 7, 6]);
  expect(measure(CUBE, open).clashes).toMatchObject([{ volume: undefined, whyNoVolume: "a part is not watertight" }]);
  expect(measure(CUBE, shifted(open, [2, 0, 0]))).toMatchObject({ clashes: [], minGap: 0 });
});

it("finds the closest of many parts", () => {
  const row = Array.from({ length: 40 }, (_, at) => shifted(CUBE, [12 * at - Number(at > 25), 0, 0]));
  expect(measure(...row)).toMatchObject({ minGap: 1, closest: { parts: ["part 26", "part 27"] } });
});

it("finds the same on two threads", async () => {
  const [ball, block] = [sphere(160), soup(box([0, 0, 0], [1, 1, 1]))];
  const balls = [0, 3, 6, 9, 12].map((x) => new SceneObject(ball, undefined, { position: [x, 0, 0] }));
  const shapes = modelOf(sceneOf(...balls, block, soup(shifted(tube(10, 3, 4, 12), [0, 30, 0]))));
  expect(await measureInParallel(shapes)).toEqual(measureAssembly(shapes));
});

describe("in STEP", () => {
  async function ringsOf(...radii) {
    const file = new StepFile();
    for (const [at, [outer, inner]] of radii.entries()) file.product(`ring ${at}`, file.washer(outer, inner).solid);
    return measureScene((await read({ "a.step": String(file) })).scene);
  }

  it("a ring has its true inertia", async () => {
    const [{ volume, inertia }] = (await ringsOf([10, 2])).parts;
    expect(inertia[2][2] / ((volume * (100 + 4)) / 2)).toBeCloseTo(1, 3);
  });

  it("a bush and its bore are compared by their true surfaces", async () => {
    expect(await ringsOf([200, 30], [30, 5])).toMatchObject({ clashes: [], minGap: 0 });
    expect(await ringsOf([200, 30], [29.9, 5])).toMatchObject({ clashes: [], minGap: near(0.1) });
    const { clashes } = await ringsOf([200, 30], [30.5, 5]);
    expect(clashes[0].volume / (4 * Math.PI * (30.5 ** 2 - 30 ** 2))).toBeCloseTo(1, 2);
  });

  it.skipIf(!hasShared)("the standard assembly has its holes, and its parts only touch", async () => {
    const { parts, holes, clashes, minGap } = measureScene(await loadScene(sharedPath("samples/step/as1-oc-214.stp")));
    expect([parts.length, clashes, minGap]).toEqual([18, [], 0]);
    // Six in the plate, four in each of two brackets, and one in each of eight nuts.
    expect(holes).toMatchObject(Array(22).fill({ diameter: near(10), through: true }));
  });
});
