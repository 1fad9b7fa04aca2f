import { SceneObject } from "../../src/scene/object.js";
import { Scene } from "../../src/scene/scene.js";
import { soup } from "./solids.js";

/** A scene with a named part for each list of triangles. */
export function assembly(parts: Record<string, number[][][]>): Scene {
  const scene = new Scene();
  for (const [name, triangles] of Object.entries(parts))
    scene.add(new SceneObject(soup(triangles), undefined, { name }));
  return scene;
}
