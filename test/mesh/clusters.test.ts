import fc from "fast-check";
import { expect, it } from "vitest";
import { knot, Mesh } from "../../src/index.js";
import { buildClusters, CLUSTER_SIZE } from "../../src/mesh/clusters.js";
import { normalsOf } from "../../src/mesh/normals.js";
import { spatialOrder } from "../../src/mesh/spatial-order.js";

const clustersOf = (mesh) => buildClusters(mesh, spatialOrder(mesh), normalsOf(mesh));

it("keeps every triangle once, with its corners, colours, diagonals and material", () => {
  const corner = fc.tuple(fc.nat(599), fc.nat(2));
  const face = fc.record({
    corners: fc.tuple(corner, corner, corner),
    diagonals: fc.nat(7),
    material: fc.constantFrom(0, 1, 5000),
  });
  const keeps = (faces, spread) => {
    const column = (part) => Uint32Array.from(faces.flatMap(({ corners }) => corners.map((values) => values[part])));
    const mesh = new Mesh({
      positions: Array.from({ length: 1800 }, (_, at) => spread * Math.sin(at * at)),
      indices: column(0),
      colors: { values: new Uint8Array(12), indices: column(1) },
      diagonals: Uint8Array.from(faces, ({ diagonals }) => diagonals),
      materialIndices: Uint32Array.from(faces, ({ material }) => material),
    });
    const { firstPrimitives, firstVertices, materials, primitives, corners } = clustersOf(mesh);
    const found = materials.flatMap((material, cluster) => {
      const own = primitives.subarray(firstPrimitives[cluster], firstPrimitives[cluster + 1]);
      expect(own.length).toBeLessThanOrEqual(CLUSTER_SIZE);
      const describe = (at) => [mesh.indices[at], mesh.attributes.colors.indices[at]];
      return Array.from(own, (packed) => ({
        corners: [0, 8, 16].map((shift) => describe(corners[firstVertices[cluster] + ((packed >> shift) & 255)])),
        diagonals: packed >> 24,
        material,
      }));
    });
    expect(found.map((value) => JSON.stringify(value)).sort()).toEqual(
      faces.map((value) => JSON.stringify(value)).sort(),
    );
  };
  fc.assert(fc.property(fc.array(face, { minLength: 1, maxLength: 900, size: "max" }), fc.nat(1), keeps), {
    seed: 1,
    numRuns: 20,
  });
});

it("gathers neighbours, so that most vertices are shared within a cluster", () => {
  const mesh = knot(1000);
  expect(clustersOf(mesh).corners.length).toBeLessThan(mesh.count);
});

it.for(["points", "lines"])(
  "sorts shuffled %s along a line back into order, in patches over half full",
  (primitive) => {
    const [count, corners] = [10_000, primitive === "lines" ? 2 : 1];
    // 7919 is prime, so this visits every place once.
    const placeOf = (index) => (7919 * index) % count;
    const positions = Array.from({ length: corners * count }, (_, at) => [placeOf(Math.floor(at / corners)), 0, 0]);
    const { order, patchEnds } = spatialOrder(new Mesh({ primitive, positions }));
    expect(new Set(order).size).toBe(count);
    // A cell holds ten places, which stay in the order that they came in.
    expect(Math.max(...order.map((index, at) => Math.abs(placeOf(index) - at)))).toBeLessThan(10);
    const sizes = patchEnds.map((end, patch) => end - (patchEnds[patch - 1] ?? 0));
    expect(patchEnds.at(-1)).toBe(count);
    expect(sizes.every((size) => size > CLUSTER_SIZE / 2 && size <= CLUSTER_SIZE)).toBe(true);
  },
);
