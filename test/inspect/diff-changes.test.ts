import { describe, expect, it } from "vitest";
import { findAlignment } from "../../src/inspect/diff/align.js";
import { modelOf, movedModel } from "../../src/inspect/shapes.js";
import { sizeOf } from "../../src/math/bounds.js";
import * as vec3 from "../../src/math/vec3.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { read } from "../formats/reading.js";
import { StepFile } from "../formats/step/samples.js";
import { assembly } from "../support/assembly.js";
import { diffOf } from "../support/diff.js";
import { sceneOf } from "../support/scene.js";
import { box, circle, filletedRing, lathe, mapped, prism, shifted, tube } from "../support/solids.js";
import { boxesObj } from "../viewer/parts/models.js";

const factsOf = (old, current) => diffOf(old, current).facts;
const diff = (...scenes) => factsOf(modelOf(scenes[0]), modelOf(scenes[1]));
const near = (...values) => values.map((value) => expect.closeTo(value, 0.5));

it("judges a file's rounding by all of its groups, and not by one whose sizes are round", async () => {
  const withPin = async (width) => {
    const pin = ["pin", [12.1234567, 0, 0], [width, 1, 1]];
    return (await read({ "a.obj": boxesObj([["base", [0, 0, 0], [10, 10, 10]], pin]) })).scene;
  };
  const { changes } = diff(await withPin(1), await withPin(1.001));
  expect(changes).toMatchObject([{ part: "pin", kind: "added", distance: expect.closeTo(0.001, 5) }]);
});

/** A row of squares, 20 across and 4 thick, each with a hole of its own diameter. */
function plate(...diameters) {
  const rim = circle(1, 32).map(([x, y]) =>
    [x, y].map((of) => +((10 * of) / Math.max(Math.abs(x), Math.abs(y))).toFixed(9)),
  );
  return diameters.flatMap((diameter, index) => {
    const hole = circle(diameter / 2, 32);
    const triangles = hole.flatMap((_, at) => {
      const next = (at + 1) % 32;
      const quad = ([from, fromZ], [to, toZ]) => [
        [
          [...from[at], fromZ],
          [...from[next], fromZ],
          [...to[next], toZ],
        ],
        [
          [...from[at], fromZ],
          [...to[next], toZ],
          [...to[at], toZ],
        ],
      ];
      const side = rim[at][0] === rim[next][0] ? rim[at][0] : 0;
      const isShared = (side > 0 && index < diameters.length - 1) || (side < 0 && index > 0);
      const wall = isShared ? [] : quad([rim, 0], [rim, 4]);
      return [...wall, ...quad([rim, 4], [hole, 4]), ...quad([hole, 4], [hole, 0]), ...quad([hole, 0], [rim, 0])];
    });
    return shifted(triangles, [20 * index, 0, 0]);
  });
}

it("lists each edited hole as one change, with its place and size", () => {
  const { changes } = diff(assembly({ plate: plate(5, 3, 8, 4) }), assembly({ plate: plate(5.2, 3, 6, 4) }));
  expect(changes).toMatchObject([
    { part: "plate", kind: "added", min: near(36, -4, 0), max: near(44, 4, 4), distance: expect.closeTo(1, 2) },
    {
      part: "plate",
      kind: "removed",
      min: near(-2.6, -2.6, 0),
      max: near(2.6, 2.6, 4),
      distance: expect.closeTo(0.1, 3),
    },
  ]);
});

it("gives like changes one size", () => {
  const [old, current] = [plate(5, 5, 5, 5), plate(6.5, 6.5, 6.5, 6.5)].map((each) => assembly({ plate: each }));
  expect(diff(old, current).changes.map(sizeOf)).toEqual(
    Array(4).fill([6.5, 6.5, 4].map((side) => expect.closeTo(side, 3))),
  );
});

/** A disc 10 thick, with a hole from the top that is so wide and so deep. */
const drilled = (diameter, depth, thickness = 10) => {
  const hole = [
    [diameter / 2, thickness],
    [diameter / 2, thickness - depth],
    [0, thickness - depth],
  ];
  const profile =
    depth < thickness
      ? [[0, 0], [20, 0], [20, thickness], ...hole]
      : [[diameter / 2, 0], [20, 0], [20, thickness], hole[0]];
  return lathe(profile, 32);
};

/** A bush with a chamfer at each end of its bore, the upper of which is `mouth` across. */
function chamfered(bore, sides, mouth = 12) {
  // biome-ignore format: one profile
  const profile = [[bore / 2, 1], [6, 0], [15, 0], [15, 20], [mouth / 2, 20], [bore / 2, 25 - mouth / 2]];
  return lathe(profile, sides);
}
const filleted = (bore, sides) => lathe(filletedRing(bore / 2, 20, sides / 4), sides);
const nut = (acrossFlats) => tube(10, acrossFlats / Math.sqrt(3), 5, 6);
/** With a small and finely cut bore, askew and far from zero, in the six digits of a text STL. */
const roundedOff = (bore) =>
  mapped(tube(10, bore / 2, 5, 128), (point) =>
    vec3.add(vec3.rotate(point, [1, 2, 3], 1), [150, 120, 100]).map((value) => Number(value.toPrecision(6))),
  );

it.each([
  ["hexagon 5.5 across flats to 5.7 across flats", nut(5.5), nut(5.7)],
  ["hole Ø3 to Ø3.4", roundedOff(3), roundedOff(3.4)],
  ["hole Ø10 to Ø10.04", chamfered(10, 32), chamfered(10.04, 32)],
  ["hole Ø10 to Ø10.1", chamfered(10, 32), chamfered(10.1, 48)],
  ["hole Ø10 with its countersink from Ø12 and Ø12 to Ø12 and Ø13", chamfered(10, 32), chamfered(10, 32, 13)],
  ["hole Ø22 to Ø22.02", filleted(22, 24), filleted(22.02, 24)],
  ["hole Ø22 to Ø22.1", filleted(22, 24), filleted(22.1, 32)],
  ["hole Ø5 to Ø5.2", plate(5, 3), plate(5.2, 3)],
  ["hole Ø5 from 4 deep to 6 deep", drilled(5, 4), drilled(5, 6)],
  ["hole Ø5 to Ø6 and from 4 deep to through", drilled(5, 4), drilled(6, 10)],
  ["new hole Ø5", prism(circle(20, 32), 0, 10), drilled(5, 10)],
  ["hole Ø5 filled", drilled(5, 4), prism(circle(20, 32), 0, 10)],
  ["added", plate(5), mapped(plate(5), ([x, y, z]) => [x, y, 1.5 * z])],
])("says %s", (description, old, current) => {
  expect(diff(assembly({ old }), assembly({ current })).changes).toMatchObject([{ description }]);
});

it("gives the volumes of STEP's true surfaces, and not those of its facets", { timeout: 60_000 }, async () => {
  const washer = async (bore) => {
    const file = new StepFile();
    file.product("washer", file.washer(10, bore).solid);
    return (await read({ "a.step": String(file) })).scene;
  };
  expect(diff(await washer(2), await washer(3))).toMatchObject({
    oldVolume: expect.closeTo(384 * Math.PI, 0.5),
    volumeChange: expect.closeTo(-20 * Math.PI, 1),
  });
});

describe("parts", () => {
  const [here, there] = [box([0, 0, 0], [4, 5, 6]), box([10, 0, 0], [14, 5, 6])];

  it("are matched by name, though two that are alike have changed places", () => {
    const facts = diff(assembly({ left: here, right: there }), assembly({ right: here, left: there }));
    expect(facts.movedParts).toBe(2);
    expect(facts.changes.map(({ part, kind }) => `${part} ${kind}`).sort()).toEqual(["left moved", "right moved"]);
  });

  it("are unchanged when they are only renamed or reordered", () => {
    expect(diff(assembly({ a: here, b: there }), assembly({ c: there, a: here }))).toMatchObject({
      changed: false,
      changes: [],
    });
  });

  it("are told apart within one mesh, also where they are open", () => {
    const grouped = (height) => {
      const [open, closed] = [box([0, 0, 0], [4, 5, height]), there];
      const isTop = (triangle) => triangle.every(([, , z]) => z === height);
      const indices = Uint32Array.from([...open.map((triangle) => Number(isTop(triangle))), ...closed.map(() => 2)]);
      return sceneOf(
        new Mesh({ positions: [open, closed].flat(3), parts: { names: ["cup", "lid", "block"], indices } }),
      );
    };
    const [old, current] = [modelOf(grouped(6)), modelOf(grouped(8))];
    const { facts, after, parts } = diffOf(old, current);
    expect(facts).toMatchObject({ volumeChange: 40, changes: [{ kind: "added", distance: 2 }] });
    const counts = parts.map((_, part) => after.flatMap((each) => [...each.parts]).filter((of) => of === part).length);
    expect(counts.slice(1)).toEqual([2, 12]);
  });
});

describe("alignment", () => {
  it.each([
    ["shifted", (point) => vec3.add(point, [3, -70, 0.5])],
    ["turned and moved far off", (point) => vec3.add(vec3.rotate(point, vec3.normalize([1, 2, 3]), 2.5), [900, 0, 40])],
  ])("leaves only the edited hole of a plate that is %s", (_, move) => {
    const [old, current] = [plate(5, 3, 8), mapped(plate(5.2, 3, 8), move)].map((each) => modelOf(assembly({ each })));
    const { changes } = factsOf(old, movedModel(current, findAlignment(old, current)));
    expect(changes).toMatchObject([{ min: near(-2.6, -2.6, 0), distance: expect.closeTo(0.1, 3) }]);
  });

  it("does not move a box that has only grown", () => {
    const [old, current] = [5, 6].map((height) => modelOf(assembly({ box: box([0, 0, 0], [20, 10, height]) })));
    expect(findAlignment(old, current).slice(12, 15)).toEqual([0, 0, 0]);
  });
});
