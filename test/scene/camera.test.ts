import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as mat4 from "../../src/math/mat4.js";
import * as vec3 from "../../src/math/vec3.js";
import * as vec4 from "../../src/math/vec4.js";
import { Camera } from "../../src/scene/camera.js";
import { between, direction, expectClose, point, SEEDED } from "../support/geometry.js";

const SQUARE = { width: 100, height: 100 };
const side = fc.integer({ min: 1, max: 2000 });
const viewport = fc.record({ width: side, height: side, pixelAspect: between(0.4, 2) });

describe.each([false, true])("orthographic: %s", (orthographic) => {
  const camera = (settings) => new Camera({ position: [0, 0, 1], fov: Math.PI / 2, orthographic, ...settings });

  it("spreads the field of view over the narrower side, with row 0 at the top", () => {
    expectClose(camera().project([1, 1, 0], { width: 200, height: 100 }), [150, 0, 1]);
    expectClose(camera().project([1, 1, 0], { width: 100, height: 200 }), [100, 50, 1]);
    expectClose(camera().project([1, 1, 0], { width: 200, height: 100, pixelAspect: 0.5 }), [200, 0, 1]);
  });

  it("maps the near and far planes to depths -1 and 1, and has an inverse that undoes it", () => {
    const { matrix, inverse } = camera({ near: 2, far: 50 }).projection({ width: 3, height: 2 });
    const depthAt = (distance) => vec4.toPoint(mat4.transform(matrix, [0, 0, -distance, 1]))[2];
    expectClose([depthAt(2), depthAt(50)], [-1, 1]);
    expectClose(mat4.multiply(inverse, matrix), mat4.IDENTITY);
  });

  it("unprojects what it projected", () => {
    const check = (target, back, picture, offset) => {
      const looking = camera({ position: vec3.addScaled(target, vec3.normalize(back), 30), target });
      const seen = vec3.add(target, offset);
      expectClose(looking.unproject(looking.project(seen, picture), picture), seen, 1e-8);
    };
    fc.assert(fc.property(point, direction, viewport, point, check), SEEDED);
  });

  it("shrinks what is farther only in perspective", () => {
    expect(camera().project([1, 0, -1], SQUARE)[0]).toBeCloseTo(orthographic ? 100 : 75, 9);
  });
});

it("keeps its projection while only its direction changes", () => {
  const camera = new Camera({ position: [0, 0, 5] });
  const projection = camera.projection(SQUARE);
  expect(camera.lookAt([5, 0, 0], [0, 0, 0]).projection(SQUARE)).toBe(projection);
  expect(camera.projection({ width: 200, height: 100 }).matrix[0]).toBeCloseTo(projection.matrix[0] / 2, 9);
});

it.each([5, -5])("has +x on its right when it looks along its own up axis from y = %d", (y) => {
  expectClose(mat4.column(new Camera({ position: [0, y, 0] }).world.matrix, 0), [1, 0, 0]);
});

it("looks down -z when it stands on its target", () => {
  expectClose(new Camera({ position: [1, 1, 1], target: [1, 1, 1] }).target, [1, 1, 0]);
});
