// How light makes a shape.
import { BLACK, gray } from "../../image/color.js";
import { knot, sphere } from "../../mesh/shapes.js";
import { Light } from "../../scene/light.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, NOTHING, paint, type Stage } from "./props.js";

/** One light, so that each term of Phong's formula shows plainly. */
function litScene(): Scene {
  const scene = new Scene();
  scene.ambient = 0.13;
  scene.add(new Light({ direction: [0.55, -0.6, -0.75] }));
  return scene;
}

/** A knot that gains one term with each step. */
export function lightTerms(): Stage {
  const [scene, mesh] = [litScene(), knot(96)];
  const terms = [{ diffuse: 0, specular: BLACK }, { specular: BLACK }, { specular: gray(0.9), shininess: 24 }];
  const knots = terms.map((settings) => scene.add(new SceneObject(mesh, paint(COLORS.red, settings))));
  return {
    scene,
    play(pose, seconds, step) {
      for (const [index, object] of knots.entries()) {
        pose.setMesh(object, index === Math.floor(step) ? mesh : NOTHING);
        pose.transformOf(object).set({ rotation: [0, 0.7 * Math.sin(0.6 * seconds), 0.25 * seconds] });
      }
    },
  };
}

/** So coarse that a highlight fits between its vertices. */
export function coarseBall(): Stage {
  const scene = litScene();
  const ball = scene.add(new SceneObject(sphere(12), paint(COLORS.blue, { specular: gray(0.9), shininess: 30 })));
  return { scene, play: (pose, seconds) => pose.transformOf(ball).set({ rotation: [0.3, 0.45 * seconds, 0] }) };
}
