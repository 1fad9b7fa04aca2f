import { expect, it } from "vitest";
import { cube } from "../../src/mesh/shapes.js";
import { SceneObject } from "../../src/scene/object.js";
import { partsOf } from "../../src/scene/parts.js";
import { Scene } from "../../src/scene/scene.js";
import { pinAt, placeOf } from "../../src/viewer/features/pointer/pin.js";
import { shotOf } from "./views.js";

function twoCubes() {
  const scene = new Scene();
  const [, right] = [-2, 2].map((x) => scene.add(new SceneObject(cube(), undefined, { position: [x, 0, 0] })));
  return { scene, right, part: partsOf(scene)[1] };
}

const near = (point) => point.map((value) => expect.closeTo(value, 5));

it("keeps the presenter's mark on its part as the parts move apart, and hides it with the part", () => {
  const { scene, part } = twoCubes();
  const pin = pinAt(shotOf({ explode: 1 }, scene), [4.5, 0, 1], part);
  expect(placeOf(pin, shotOf({}, scene))).toEqual(near([2.5, 0, 1]));
  expect(placeOf(pin, shotOf({ explode: 2 }, scene))).toEqual(near([6.5, 0, 1]));
  expect(placeOf(pin, shotOf({ hide: ["2"] }, scene))).toBeUndefined();
});

it("carries the mark with an animated part", () => {
  const { scene, right, part } = twoCubes();
  const apply = (seconds, pose) => pose.transformOf(right).set({ rotation: [0, (seconds * Math.PI) / 2, 0] });
  scene.animations.push({ name: "turn", duration: 4, apply });
  const pin = pinAt(shotOf({ time: 1 }, scene), [3, 0.5, 0], part);
  expect(placeOf(pin, shotOf({ time: 2 }, scene))).toEqual(near([2, 0.5, -1]));
});
