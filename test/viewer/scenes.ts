import { cube } from "../../src/mesh/shapes.js";
import { SceneObject } from "../../src/scene/object.js";
import { Scene } from "../../src/scene/scene.js";

/** A cube from -1 to 1, with an animation of each given name that lasts a second and moves nothing. */
export function cubeScene(...animations: string[]): Scene {
  const scene = new Scene();
  scene.add(new SceneObject(cube()));
  scene.animations.push(...animations.map((name) => ({ name, duration: 1, apply() {} })));
  return scene;
}

/** An OBJ box from the origin to a corner. `faces` leaves out the last of its six, of which the very last is the front. */
export function boxObj([x, y, z] = [20, 20, 20], faces = 6): string {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => `v ${at & 1 ? x : 0} ${at & 2 ? y : 0} ${at & 4 ? z : 0}`);
  const sides = ["1 3 4 2", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6", "5 6 8 7"].map((side) => `f ${side}`);
  return `${[...corners, ...sides.slice(0, faces)].join("\n")}\n`;
}
