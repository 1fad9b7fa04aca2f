import { expect, it } from "vitest";
import { TOPOLOGIES, topologyIndices } from "../../src/mesh/topologies.js";

const triangles = (...args) => [...topologyIndices(...args)].join("").match(/.../g)?.join(" ") ?? "";

it("takes each three vertices as a triangle, and leaves a remainder out", () => {
  expect(triangles("triangles", 8)).toBe("012 345");
});

it("turns every other triangle of a strip over", () => {
  expect(triangles("strip", 6)).toBe("012 213 234 435");
});

it("wraps a loop round, and turns over only what is flipped", () => {
  expect(triangles("loop", 4)).toBe("012 123 230 301");
  expect(triangles("loop", 4, [1, 3])).toBe("012 213 230 031");
});

it("flips a strip's triangles against their own direction", () => {
  expect(triangles("strip", 4, [0, 1])).toBe("102 123");
});

it.each(TOPOLOGIES)("makes nothing of two vertices as %s", (topology) => {
  expect(triangles(topology, 2)).toBe("");
});
