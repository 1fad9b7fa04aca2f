import { expect, it } from "vitest";
import { findBulges } from "../../../src/formats/step/bulges.js";
import { sew } from "../../../src/formats/step/sew.js";
import { describeScene, Mesh, Scene, SceneObject } from "../../../src/index.js";

const { PI, cos, sin } = Math;

/** Faces with vertices of their own, as OpenCascade gives them. Each is a list of points with normals, and triangles. */
function facetsOf(...given) {
  const [vertices, indices, faces] = [[], [], []];
  for (const [face, [own, triangles]] of given.entries()) {
    indices.push(...triangles.flat().map((vertex) => vertices.length + vertex));
    faces.push(...triangles.map(() => face));
    vertices.push(...own);
  }
  return {
    positions: Float64Array.from(vertices.flatMap((vertex) => vertex.slice(0, 3))),
    normals: Float32Array.from(vertices.flatMap((vertex) => vertex.slice(3))),
    indices: Uint32Array.from(indices),
    faces: Uint32Array.from(faces),
  };
}

const range = (length) => Array.from({ length }, (_, at) => at);

/** Two rings, 8 apart, of a cone whose radius goes from 10 to `top`. */
function side(sides, sweep, top) {
  const rings = range(sides + 1).flatMap((at) => {
    const [x, y] = [cos((sweep * at) / sides), sin((sweep * at) / sides)];
    const normal = [8 * x, 8 * y, 10 - top].map((part) => part / Math.hypot(8, 10 - top));
    return [
      [10 * x, 10 * y, 0, ...normal],
      [top * x, top * y, 8, ...normal],
    ];
  });
  return [
    rings,
    range(sides).flatMap((at) => [
      [2 * at, 2 * at + 2, 2 * at + 1],
      [2 * at + 1, 2 * at + 2, 2 * at + 3],
    ]),
  ];
}

function disc(sides, z, up) {
  const rim = range(sides).map((at) => [
    10 * cos((2 * PI * at) / sides),
    10 * up * sin((2 * PI * at) / sides),
    z,
    0,
    0,
    up,
  ]);
  return [rim, range(sides - 2).map((at) => [0, at + 1, at + 2])];
}

it.for([10, 6])("finds half a cone that ends in a radius of %d from two rings, and not a barrel", (top) => {
  const facets = facetsOf(side(21, PI, top));
  const { positions, indices } = facets;
  const { bulges } = findBulges(facets);
  for (const [corner, from] of indices.entries()) {
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    const [x, y, z] = range(3).map(
      (k) => (positions[3 * from + k] + positions[3 * to + k]) / 2 + bulges[3 * corner + k],
    );
    expect(Math.hypot(x, y)).toBeCloseTo(10 + ((top - 10) * z) / 8, 3);
  }
});

it("sews faces whose rims have different vertices into a solid with the true volume", () => {
  const facets = facetsOf(side(42, 2 * PI, 10), disc(31, 0, -1), disc(55, 8, 1));
  const sewn = sew(facets, findBulges(facets));
  const { bulges, loose } = findBulges(sewn);
  const scene = new Scene();
  scene.add(new SceneObject(new Mesh({ positions: sewn.positions, indices: sewn.indices, bulges })));
  expect(loose).toEqual([]);
  expect(describeScene(scene).volume / (800 * PI)).toBeCloseTo(1, 4);
});

it("leaves a lone face as it is", () => {
  const facets = facetsOf(disc(31, 0, 1));
  expect(sew(facets, findBulges(facets))).toBeUndefined();
});
