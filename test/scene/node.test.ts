import fc from "fast-check";
import { expect, it } from "vitest";
import * as mat4 from "../../src/math/mat4.js";
import * as vec3 from "../../src/math/vec3.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { Light } from "../../src/scene/light.js";
import { SceneNode } from "../../src/scene/node.js";
import { SceneObject } from "../../src/scene/object.js";
import { direction, expectClose, SEEDED, transformParts } from "../support/geometry.js";

it("places a child within its parent, with an inverse and normals that agree", () => {
  const check = (outer, inner, tangent) => {
    const parent = new SceneNode(outer);
    const child = parent.add(new SceneNode()).add(new SceneNode(inner));
    const { matrix, inverse, normalMatrix } = child.world;
    expectClose(matrix, mat4.multiply(parent.transform.matrix, child.transform.matrix));
    expectClose(mat4.multiply(matrix, inverse), mat4.IDENTITY, 1e-8);
    const normal = mat4.transformDirection(normalMatrix, vec3.perpendicular(tangent));
    expect(vec3.cosine(normal, mat4.transformDirection(matrix, tangent))).toBeCloseTo(0, 8);
  };
  fc.assert(fc.property(transformParts, transformParts, direction, check), SEEDED);
});

it("recomputes a placement and its box only when the object or an ancestor has moved", () => {
  const root = new SceneNode();
  const sibling = root.add(new SceneNode());
  const mesh = new Mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
  const object = root.add(new SceneNode()).add(new SceneObject(mesh, undefined, { position: [1, 0, 0] }));
  const { world, worldBounds } = object;
  sibling.transform.set({ position: [9, 9, 9] });
  object.add(new SceneNode({ position: [9, 9, 9] }));
  expect(object.world).toBe(world);
  expect(object.worldBounds).toBe(worldBounds);

  root.transform.set({ position: [0, 5, 0] });
  expect(object.worldBounds).toEqual({ min: [1, 5, 0], max: [2, 6, 0] });
  object.mesh = mesh.deformed([0, 0, 0, 3, 0, 0, 0, 1, 0]);
  expect(object.worldBounds.max).toEqual([4, 6, 0]);
});

it("follows a new parent and leaves the old one", () => {
  const [first, second] = [new SceneNode({ position: [1, 0, 0] }), new SceneNode({ position: [2, 0, 0] })];
  const child = first.add(new SceneNode({ position: [0, 1, 0] }));
  expect(child.world.position).toEqual([1, 1, 0]);
  second.add(child);
  expect([child.world.position, first.children.size]).toEqual([[2, 1, 0], 0]);
  child.detach();
  expect(child.world.position).toEqual([0, 1, 0]);
});

it("refuses a cycle and leaves the tree as it was", () => {
  const root = new SceneNode();
  const leaf = root.add(new SceneNode()).add(new SceneNode());
  expect(() => leaf.add(root)).toThrow("a node cannot contain itself");
  expect(root.subtree()).toHaveLength(3);
});

it("carries lights with their parent", () => {
  const arm = new SceneNode({ position: [0, 0, 7], rotation: [0, 0, Math.PI / 2] });
  expectClose(arm.add(new Light({ position: [2, 0, 0] })).source, [0, 2, 7, 1]);
  expectClose(arm.add(new Light({ direction: [-2, 0, 0] })).source, [0, 1, 0, 0]);
});
