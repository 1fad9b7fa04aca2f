import fc from "fast-check";
import loadManifold from "manifold-3d";
import { describe, expect, it } from "vitest";
import { checkInstances } from "../../src/inspect/check/index.js";
import { describeRows, describeScene } from "../../src/inspect/info/describe.js";
import { Budget } from "../../src/inspect/volume/budget.js";
import { unionOfOverlapping } from "../../src/inspect/volume/overlap.js";
import * as mat4 from "../../src/math/mat4.js";
import { geometryOf } from "../../src/mesh/geometry.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { cone, cylinder, knot, sphere, torus } from "../../src/mesh/shapes.js";
import { facesOf, findTopology } from "../../src/mesh/topology/index.js";
import { findShells } from "../../src/mesh/topology/shells.js";
import { instancesOf } from "../../src/scene/instances.js";
import { SceneNode } from "../../src/scene/node.js";
import { SceneObject } from "../../src/scene/object.js";
import { findFaultyEdges } from "../support/faults.js";
import { sceneOf } from "../support/scene.js";

const RUNS = 100;
const holds = (property) => fc.assert(property, { seed: 1, numRuns: RUNS });

/** Six quadrilaterals that face outwards: the low and the high side along x, then y, then z. */
const quadsOf = (min, max) =>
  [0, 1, 2].flatMap((axis) =>
    [min, max].map((side) => {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const quad = [
        [min, min],
        [max, min],
        [max, max],
        [min, max],
      ].map(([a, b]) => Object.assign([], { [axis]: side[axis], [u]: a[u], [v]: b[v] }));
      return side === max ? quad : quad.toReversed();
    }),
  );
/** Reversing a quadrilateral makes its fan take the other diagonal. */
const fans = (polygons) =>
  polygons.flatMap((polygon) => polygon.slice(2).map((last, at) => [polygon[0], polygon[at + 1], last]));
const reversed = (polygons) => polygons.map((polygon) => polygon.toReversed());
const box = (min, max) => fans(quadsOf(min, max));
const cube = (at, side = 1) =>
  box(
    at,
    at.map((value) => value + side),
  );
const moved = (polygons, move) => polygons.map((polygon) => polygon.map(move));
const ASLANT = mat4.multiply(mat4.rotation("x", 0.4), mat4.rotation("y", 0.7), mat4.rotation("z", 1.1));
const aslant = (polygons) => moved(polygons, (point) => mat4.transformPoint(ASLANT, point));
/** With no vertex shared, as in STL. */
const soup = (...parts) => new Mesh({ positions: parts.flat(3) });
const trianglesOf = (mesh) =>
  Array.from({ length: mesh.count }, (_, at) => [0, 1, 2].map((corner) => mesh.vertex(mesh.indices[3 * at + corner])));

const measure = (...objects) => describeScene(sceneOf(...objects));
function expectVolume(expected, ...objects) {
  const { watertight, volume, whyNoVolume } = measure(...objects);
  expect([watertight, whyNoVolume]).toEqual([true, undefined]);
  expect(volume / expected).toBeCloseTo(1, 5);
}

describe("boxes on a grid, against a count of cells", () => {
  const range = (size) => fc.uniqueArray(fc.nat(size), { minLength: 2, maxLength: 2 }).map((two) => two.sort());
  const gridBox = (size) =>
    fc.tuple(range(size), range(size), range(size)).map((ranges) => [0, 1].map((end) => ranges.map((two) => two[end])));
  const boxes = fc.integer({ min: 2, max: 5 }).chain((size) => fc.array(gridBox(size), { minLength: 1, maxLength: 8 }));
  const CELLS = Array.from({ length: 343 }, (_, at) => [at % 7, Math.floor(at / 7) % 7, Math.floor(at / 49)]);
  const has = (cell, [min, max]) => cell.every((value, axis) => value >= min[axis] && value < max[axis]);
  const cellsIn = (boxes) => CELLS.filter((cell) => boxes.some((each) => has(cell, each))).length;
  const shuffled = (triangles) => fc.shuffledSubarray(triangles, { minLength: triangles.length });

  it("counts overlaps once in one mesh, in any order and at any angle", () => {
    const cases = boxes.chain((all) => fc.tuple(fc.constant(all), shuffled(all.flatMap((each) => box(...each)))));
    holds(
      fc.property(cases, fc.boolean(), ([all, triangles], turns) =>
        expectVolume(cellsIn(all), soup(turns ? aslant(triangles) : triangles)),
      ),
    );
  });

  it("counts overlaps once among instances, mirrored or not, under a transform", () => {
    const unit = soup(cube([0, 0, 0]));
    holds(
      fc.property(boxes, fc.nat(255), fc.boolean(), (all, mirrors, turns) => {
        const group = new SceneNode(
          turns ? { rotation: [0.3, 0.2, 0.1], scale: [2, -1, 3], position: [1e5, 0, 0] } : {},
        );
        for (const [at, [min, max]] of all.entries()) {
          const [position, far] = (mirrors >> at) & 1 ? [max, min] : [min, max];
          group.add(
            new SceneObject(unit, undefined, { position, scale: far.map((end, axis) => end - position[axis]) }),
          );
        }
        expectVolume(cellsIn(all) * (turns ? 6 : 1), group);
      }),
    );
  });

  it("takes away cavities, unless another body fills them", () => {
    const hollows = fc.array(gridBox(4), { minLength: 1, maxLength: 3 });
    holds(
      fc.property(hollows, fc.array(gridBox(6), { maxLength: 2 }), (inner, solids) => {
        const cavities = inner.map((ends) => ends.map((end) => end.map((value) => value + 1)));
        const outer = inner.map(([min, max]) => [min, max.map((value) => value + 2)]);
        const isSolid = (cell) =>
          solids.some((each) => has(cell, each)) ||
          outer.some((each, at) => has(cell, each) && !has(cell, cavities[at]));
        const bodies = outer.map((each, at) => soup(box(...each), reversed(box(...cavities[at]))));
        expectVolume(CELLS.filter(isSolid).length, ...bodies, ...solids.map((each) => soup(box(...each))));
      }),
    );
  });

  it("counts a box that is inside out or two-sided like any other, unless it lies within another", () => {
    const isWithin = (inner, [min, max]) =>
      inner[0].every((low, axis) => low >= min[axis] && inner[1][axis] <= max[axis]);
    const exposed = boxes.map((all) =>
      all.filter((inner) => !all.some((outer) => outer !== inner && isWithin(inner, outer))),
    );
    holds(
      fc.property(exposed, fc.nat(255), fc.boolean(), (all, chosen, keepsFronts) => {
        fc.pre(all.length > 0);
        const stored = all.flatMap((each, at) =>
          (chosen >> at) & 1 ? [keepsFronts ? box(...each) : [], reversed(box(...each))] : [box(...each)],
        );
        expectVolume(cellsIn(all), soup(...stored));
      }),
    );
  });

  const BLOCK = CELLS.filter((cell) => Math.max(...cell) < 3);
  const voxels = fc.oneof(fc.subarray(BLOCK, { minLength: 1 }), fc.subarray(BLOCK, { minLength: 24 }));

  it("adds up cubes that share faces and edges, each cut its own way, with a void among them left empty", () => {
    holds(
      fc.property(voxels, fc.nat(2 ** 27), fc.boolean(), (cells, cuts, turns) => {
        const quads = cells.flatMap((cell, at) =>
          quadsOf(
            cell,
            cell.map((value) => value + 1),
          ).map(([a, b, c, d]) => ((cuts >> at) & 1 ? [a, b, c, d] : [b, c, d, a])),
        );
        expectVolume(cells.length, soup(fans(turns ? aslant(quads) : quads)));
      }),
    );
  });

  it("adds up cubes in a layer whichever are inside out or two-sided", () => {
    const layer = BLOCK.filter(([, , z]) => z === 0);
    const kinds = fc.array(fc.nat(3), { minLength: 9, maxLength: 9 }).filter((all) => all.some(Boolean));
    holds(
      fc.property(kinds, (all) => {
        const cubes = layer.map((cell) => cube(cell));
        const stored = cubes.flatMap((each, at) => [all[at] & 1 ? each : [], all[at] & 2 ? reversed(each) : []]);
        expectVolume(all.filter(Boolean).length, soup(...stored));
      }),
    );
  });

  it("gives the right volume or none where faces of overlapping boxes are repeated at random", () => {
    holds(
      fc.property(boxes, fc.array(fc.tuple(fc.nat(), fc.boolean()), { maxLength: 6 }), (all, repeats) => {
        const triangles = all.flatMap((each) => box(...each));
        const copies = repeats.map(([at, flips]) => triangles[at % triangles.length][flips ? "toReversed" : "slice"]());
        const { watertight, volume, whyNoVolume } = measure(soup(triangles, copies));
        expect(watertight).toBe(true);
        if (volume === undefined) expect(whyNoVolume).toMatch(/share edges/);
        else expect(volume).toBeCloseTo(cellsIn(all), 4);
      }),
    );
  });
});

describe("repeated faces", () => {
  const CUBE = cube([0, 0, 0], 2);
  const repeats = fc.array(fc.tuple(fc.nat(), fc.boolean()), { maxLength: 30 });
  const withRepeats = (triangles, chosen) =>
    soup(
      triangles,
      chosen.map(([at, flips]) => triangles[at % triangles.length][flips ? "toReversed" : "slice"]()),
    );

  it("change nothing about a hollow cube, and make no faulty edge", () => {
    holds(
      fc.property(repeats, (chosen) => {
        const mesh = withRepeats([...cube([-1, -1, -1], 4), ...reversed(CUBE)], chosen);
        expectVolume(56, mesh);
        expect(findFaultyEdges(sceneOf(mesh))).toEqual({ open: [], nonManifold: [] });
      }),
    );
  });

  it("never close a hole", () => {
    holds(
      fc.property(repeats, (chosen) => {
        const scene = sceneOf(withRepeats(CUBE.slice(2), chosen));
        expect([describeScene(scene).watertight, findFaultyEdges(scene).open.length]).toEqual([false, 8]);
      }),
    );
  });

  const QUADS = quadsOf([0, 0, 0], [2, 2, 2]);
  const twoSided = (polygons) => soup(fans(aslant([...polygons, ...reversed(polygons)])));
  const ring = (z) => Array.from({ length: 7 }, (_, at) => [Math.cos(at * 0.8976), Math.sin(at * 0.8976), z]);
  const [bottom, top] = [ring(0), ring(1)];
  const PRISM = [
    top,
    bottom.toReversed(),
    ...top.map((_, at) => [bottom.at(at - 1), bottom[at], top[at], top.at(at - 1)]),
  ];
  const BENT = moved(QUADS, ([x, y, z]) => [x, y, z + 0.02 * x * y * z]);

  it.for([
    ["a cube", QUADS],
    ["a prism", PRISM],
    ["a cube with a bent top", BENT.toReversed()],
  ])("are known in %s whose backs are cut along other diagonals", ([, polygons]) => {
    expectVolume(measure(soup(fans(polygons))).volume, twoSided(polygons));
    for (const missing of [0, 2]) expect(measure(twoSided(polygons.toSpliced(missing, 1))).watertight).toBe(false);
    expect(measure(twoSided([polygons[1]])).watertight).toBe(false);
  });

  it("do not close an open box that is placed twice, even where rounding sets the two apart", () => {
    const open = soup(CUBE.slice(2));
    const twice = (position) => [open, new SceneObject(open, undefined, { position })];
    for (const shift of [0, 1e-7]) expect(measure(...twice([shift, shift, 0])).watertight).toBe(false);
    const bowl = soup(trianglesOf(sphere(16)).slice(40));
    expect(measure(bowl, new SceneObject(bowl, undefined, { scale: 1 + 1e-7 })).watertight).toBe(false);
  });
});

describe("shells within shells", () => {
  const [outer, middle, inner] = [cube([0, 0, 0], 10), cube([1, 1, 1], 8), cube([3, 3, 3], 4)];

  it.for([
    ["a cavity", 488, [outer, reversed(middle)]],
    ["a solid within a solid", 1000, [outer, middle]],
    ["a solid in a cavity", 552, [outer, reversed(middle), inner]],
    ["an inside-out solid in a cavity", 552, [outer, reversed(middle), reversed(inner)]],
    ["a cavity in a model that is all inside out", 488, [reversed(outer), middle]],
    ["an inside-out body that sticks out", 1032, [outer, reversed(cube([3, 3, 8], 4))]],
    ["an inside-out body beside a larger one", 1064, [outer, reversed(cube([20, 0, 0], 4))]],
    ["a cavity that reaches the skin", 936, [outer, reversed(cube([3, 3, 6], 4))]],
    ["two cavities that overlap", 1000 - 120, [outer, reversed(inner), reversed(cube([5, 5, 5], 4))]],
    ["a wall across a room", 2000, [outer, cube([10, 0, 0], 10).slice(2)]],
  ])("gives %s the volume %d", ([, volume, shells]) => {
    expectVolume(volume, soup(...shells));
    expectVolume(volume, soup(...shells.map(aslant)));
  });

  it("finds a cavity that is a mesh of its own, but none in the hole of a ring", () => {
    expectVolume(488, soup(outer), soup(reversed(middle)));
    const pin = reversed(cube([-0.05, -0.05, -0.05], 0.1));
    expectVolume(measure(torus()).volume + 0.001, soup(trianglesOf(torus()), pin));
  });
});

describe("curved bodies", () => {
  it("have the volume that Manifold gives their union", async () => {
    const library = await loadManifold();
    library.setup();
    const { Manifold } = library;
    const ring = Manifold.revolve(library.CrossSection.circle(0.3, 12).translate([1, 0]), 20);
    const kinds = [Manifold.sphere(1, 16), Manifold.cylinder(2, 0.7, 0.2, 30), ring];
    const three = (most) => fc.tuple(fc.nat(most), fc.nat(most), fc.nat(most));
    const body = fc.tuple(fc.constantFrom(...kinds), three(23), three(6)).map(([kind, turns, place]) => {
      return kind.rotate(turns.map((turn) => 15 * turn)).translate(place.map((value) => value / 4));
    });
    const meshOf = (solid) =>
      new Mesh({ positions: solid.getMesh().vertProperties, indices: solid.getMesh().triVerts });
    fc.assert(
      fc.property(fc.array(body, { minLength: 2, maxLength: 4 }), (bodies) => {
        expectVolume(Manifold.union(bodies).volume(), ...bodies.map(meshOf));
      }),
      { seed: 1, numRuns: RUNS / 4 },
    );
  });

  /** One shell: a square tube along a path on the grid, cut into rings at each of so many steps between its turns. */
  function tube(path, steps) {
    const heading = (at) => path[at + 1]?.map((value, axis) => Math.sign(value - path[at][axis]));
    const joints = path.map(([x, y], at) => {
      const [before, after] = [at > 0 ? heading(at - 1) : heading(0), heading(at) ?? heading(at - 1)];
      const weight = before.join() === after.join() ? 0.25 : 0.5;
      const [leftX, leftY] = [-weight * (before[1] + after[1]), weight * (before[0] + after[0])];
      const corner = (side, z) => [x + side * leftX, y + side * leftY, z];
      return [corner(-1, 0), corner(1, 0), corner(1, 1), corner(-1, 1)];
    });
    const rings = Array.from({ length: steps * (path.length - 1) + 1 }, (_, at) => {
      const [from, to] = [joints[Math.floor(at / steps)], joints[Math.ceil(at / steps)]];
      return from.map((point, n) => point.map((value, axis) => value + ((at % steps) / steps) * (to[n][axis] - value)));
    });
    const walls = rings
      .slice(1)
      .flatMap((next, at) => next.map((_, n) => [rings[at].at(n - 1), rings[at][n], next[n], next.at(n - 1)]));
    return fans([rings[0].toReversed(), rings.at(-1), ...walls]);
  }

  it.for([1, 149])("count once where a shell passes through itself, in %d steps", (steps) => {
    const loop = (end) => [
      [0, 0],
      [6, 0],
      [6, 3],
      [3, 3],
      [3, end],
    ];
    expectVolume(14, soup(aslant(tube(loop(1), steps))));
    expectVolume(17 - 1, soup(aslant(tube(loop(-2), steps))));
    expectVolume(15 - 0.5, soup(tube(loop(0), steps)));
  });

  it("count both lobes of a shell that turns itself inside out", () => {
    // The top is mirrored, so the section shrinks to a line half way up.
    expectVolume(4, soup(moved(cube([-1, -1, -1], 2), ([x, y, z]) => [x * -z, y, z])));
  });
});

describe("seams", () => {
  /** Each side is cut into a grid of its own, so that its vertices lie on its neighbours' edges. */
  const tiled = (quads, counts) =>
    quads.flatMap(([a, b, , d], side) => {
      const count = counts[side];
      const at = (i, j) => a.map((value, axis) => value + (i * (b[axis] - value) + j * (d[axis] - value)) / count);
      return Array.from({ length: count ** 2 }, (_, tile) => {
        const [i, j] = [tile % count, Math.floor(tile / count)];
        return [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)];
      });
    });
  const QUADS = quadsOf([0, 0, 0], [20, 16, 10]);
  const counts = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 6, maxLength: 6 });
  const saved = (polygons) =>
    moved(aslant(polygons), (point) => point.map((value) => Number((value + 50).toPrecision(6))));

  it("close at T-junctions, in six digits, within a mesh or between meshes", () => {
    holds(
      fc.property(counts, fc.nat(), (each, split) => {
        const triangles = fans(saved(tiled(QUADS, each)));
        const at = split % triangles.length;
        const scene = sceneOf(...[triangles.slice(0, at), triangles.slice(at)].map((part) => soup(part)));
        expect(describeScene(scene).volume / 3200).toBeCloseTo(1, 4);
        expect(findFaultyEdges(scene)).toEqual({ open: [], nonManifold: [] });
        expect(measure(soup(triangles.toSpliced(at, 1))).watertight).toBe(false);
      }),
    );
  });

  it("do not mind a triangle of no area, whether or not it fills a T-junction", () => {
    const [[a, b, c], ...rest] = box([0, 0, 0], [20, 16, 10]);
    const middle = a.map((value, axis) => (value + b[axis]) / 2);
    const halves = [
      [a, middle, c],
      [middle, b, c],
    ];
    expectVolume(3200, soup(rest, halves, [[a, b, middle]]));
    expectVolume(3200, soup(rest, [[a, b, c]], [[a, b, middle]]));
  });

  it.for([sphere, cylinder, cone, torus, knot])("close at the poles and the joins of shape %#", (shape) => {
    expect(findFaultyEdges(sceneOf(shape()))).toEqual({ open: [], nonManifold: [] });
  });

  it.for([0, 1e2, 1e4, 1e6, 1e9])("stay open under a lid that is a hair too high, with a part %d away", (far) => {
    const lid = moved(cube([0, 0, 0]).slice(10), ([x, y, z]) => [x, y, z + 0.0002]);
    expect(measure(soup(cube([0, 0, 0]).slice(0, 10), lid, cube([far + 2, 0, 0]))).watertight).toBe(false);
  });

  it.for([1e3, 1e6, 1e9])("and volumes are the same with a part %d away", (far) => {
    expectVolume(2, soup(aslant(cube([0, 0, 0])), cube([far, far, far])));
  });

  it("close a solid that is split among meshes, far from zero and mirrored", () => {
    const settings = { rotation: [0.3, 0.2, 0.1], position: [1e6, 0, 0], scale: [-1, 1, 1] };
    const whole = cube([0.1, 0.2, 0.3], 1.1);
    const parts = [whole.slice(0, 3), whole.slice(3)].map((part) => new SceneObject(soup(part), undefined, settings));
    expectVolume(1.1 ** 3, ...parts);
    expect(measure(parts[1])).toMatchObject({ watertight: false, whyNoVolume: "it is not watertight" });
  });

  it("close a solid that is half a mesh and its mirror image", () => {
    const half = soup(cube([0, 0, 0]).slice(2));
    expectVolume(2, half, new SceneObject(half, undefined, { scale: [-1, 1, 1] }));
  });
});

describe("where there is no right number", () => {
  const rowOf = (...objects) => Object.fromEntries(describeRows(measure(...objects)));

  it.for([1e5, 1e7, 1e9])("says so if a part %d away has cost a pose its precision", (far) => {
    const positions = [aslant(cube([0, 0, 0])), cube([far, far, far])].flat(3);
    const { watertight, volume, whyNoVolume } = measure(new Mesh({ positions }).deformed(positions));
    expect([watertight === false, volume]).toEqual([false, undefined]);
    expect(whyNoVolume).toMatch(/too small for their distance/);
  });

  it("says that a surface has only one side", () => {
    // The projective plane, in its fewest triangles.
    const points = [0, 1, 2, 3, 4, 5].flatMap((at) => [at, at ** 2, at ** 3]);
    const indices = Uint32Array.from([..."012023034045051124235341452513"], Number);
    expect(rowOf(new Mesh({ positions: points, indices }))).toMatchObject({
      watertight: "yes",
      volume: "unknown: its surface has only one side",
    });
  });
});

it("has the same cavities as the print check", () => {
  const [outer, inner] = [cube([0, 0, 0], 9), cube([2, 2, 2], 5)];
  for (const [shells, cavities, volume] of [
    [[outer, reversed(inner)], 1, 729 - 125],
    [[reversed(outer), inner], 1, 729 - 125],
    [[outer, inner], 0, 729],
    [[outer, reversed(inner), cube([4, 4, 4])], 1, 729 - 124],
    [[outer, reversed(cube([2, 2, 8], 5))], 0, 729 + 100],
  ]) {
    expect(checkInstances(instancesOf(sceneOf(soup(...shells))), { up: "z" }).cavities).toBe(cavities);
    expectVolume(volume, soup(...shells));
  }
});

it("stops at a number of steps that is linear in the triangles", () => {
  const shells = [cube([0, 0, 0], 2), cube([1, 1, 1], 2)].flatMap((triangles) =>
    findShells(findTopology(facesOf(geometryOf(soup(triangles)))).patches).map((shell) => ({
      shell,
      isSimple: true,
      matrix: mat4.IDENTITY,
    })),
  );
  const budget = new Budget(24);
  expect(unionOfOverlapping(shells, budget).volume).toBeGreaterThan(0);
  budget.spend(3e8);
  expect(() => Array.from({ length: 100 }, () => unionOfOverlapping(shells, budget))).toThrow("too many places");
});

describe("the print check", () => {
  it("gives the rim of a hole in world space, also across meshes", () => {
    const walls = box([0, 0, 0], [2, 3, 4]).toSpliced(8, 2);
    const raise = (triangles) => new SceneObject(soup(triangles), undefined, { position: [0, 0, 10] });
    for (const parts of [[walls], [walls.slice(0, 5), walls.slice(5)]]) {
      const { open } = findFaultyEdges(sceneOf(...parts.map(raise)));
      expect(open.map(String).sort()).toEqual(["0,0,10", "0,3,10", "2,0,10", "2,3,10"].flatMap((end) => [end, end]));
    }
  });

  it("points out an edge that two boxes share", () => {
    const { open, nonManifold } = findFaultyEdges(sceneOf(soup(cube([0, 0, 0]), cube([1, 1, 0]))));
    expect([open, nonManifold.map(String).sort()]).toEqual([[], ["1,1,0", "1,1,1"]]);
  });
});
