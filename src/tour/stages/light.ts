// How light makes a shape.
import { BLACK, gray } from "../../image/color.js";
import { knot, sphere } from "../../mesh/shapes.js";
import { Light } from "../../scene/light.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, paint, type Stage, showAsLamp } from "./props.js";

/** One light, so that each term of Phong's formula shows plainly. */
function sceneLitBy(light: Light): Scene {
  const scene = new Scene();
  scene.ambient = 0.13;
  scene.add(light);
  return scene;
}

const TERMS = [{ diffuse: 0, specular: BLACK }, { specular: BLACK }, { specular: gray(0.9), shininess: 24 }];

/** A knot that gains one term with each step. From the second, its lamp swings from side to side in front of it. */
export function lightTerms(step: number): Stage {
  const lamp = new Light({ position: [0, 0, 0] });
  const scene = sceneLitBy(lamp);
  const model = scene.add(new SceneObject(knot(96), paint(COLORS.red, TERMS[step])));
  if (step > 0) showAsLamp(lamp, 0.11);
  return {
    scene,
    play(pose, seconds) {
      const angle = 1.15 * Math.cos(0.6 * seconds);
      pose.transformOf(lamp).set({ position: [2.1 * Math.sin(angle), 0.4, 1.6 * Math.cos(angle)] });
      pose.transformOf(model).set({ rotation: [0, 0.3 * Math.sin(0.6 * seconds), 0.25 * seconds] });
    },
  };
}

/** So coarse that a highlight fits between its vertices. */
export function coarseBall(): Stage {
  const scene = sceneLitBy(new Light({ direction: [0.55, -0.6, -0.75] }));
  const ball = scene.add(new SceneObject(sphere(12), paint(COLORS.blue, { specular: gray(0.9), shininess: 30 })));
  return { scene, play: (pose, seconds) => pose.transformOf(ball).set({ rotation: [0.3, 0.45 * seconds, 0] }) };
}
