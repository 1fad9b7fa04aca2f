import { Mesh } from "../../src/mesh/mesh.js";
import { SceneObject } from "../../src/scene/object.js";
import { Scene } from "../../src/scene/scene.js";

/** A bare mesh gets an object of its own. */
export function sceneOf(...parts) {
  const scene = new Scene();
  for (const part of parts) scene.add(part instanceof Mesh ? new SceneObject(part) : part);
  return scene;
}
