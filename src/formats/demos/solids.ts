import { fromHex, gray } from "../../image/color.js";
import { toRadians } from "../../math/angle.js";
import { createMaterial, type Material } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { cube, knot, sphere, torus } from "../../mesh/shapes.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";

/** Mid tones, which read on dark and light terminals. Like hues are on opposite faces, so they never meet. */
const FACE_COLORS = [0x3d8bfd, 0x22c3d6, 0xffc233, 0x4cc964, 0xff5a52, 0xc46bf0];

const glossy = (hex: number): Material => createMaterial({ color: fromHex(hex), specular: gray(0.5), shininess: 48 });

export function cubeScene(): Scene {
  const { positions, indices, attributes } = cube();
  const materialIndices = Uint32Array.from({ length: 12 }, (_, triangle) => triangle >> 1);
  const materials = FACE_COLORS.map((hex) => createMaterial({ color: fromHex(hex), shininess: 16 }));
  return sceneOf(new SceneObject(new Mesh({ ...attributes, positions, indices, materialIndices }), materials));
}

/** A beach ball, since a plain sphere would not be seen to turn. */
export function sphereScene(): Scene {
  const { positions, indices, attributes, count } = sphere();
  const materials = [0xff5a52, 0xffc233, 0x3d8bfd, 0xff5a52, 0xffc233, 0x3d8bfd].map(glossy);
  const materialIndices = Uint32Array.from({ length: count }, (_, triangle) => {
    const middle = (axis: number): number =>
      indices.subarray(3 * triangle, 3 * triangle + 3).reduce((sum, vertex) => sum + positions[3 * vertex + axis], 0);
    return materials.length * (0.5 + Math.atan2(middle(0), middle(2)) / (2 * Math.PI));
  });
  const mesh = new Mesh({ ...attributes, positions, indices, materialIndices });
  return sceneOf(new SceneObject(mesh, materials, { rotation: [toRadians(20), 0, toRadians(-20)] }));
}

export function torusScene(): Scene {
  return sceneOf(new SceneObject(torus(64), glossy(0xff6f91), { rotation: [toRadians(45), 0, 0] }));
}

export function knotScene(): Scene {
  return sceneOf(new SceneObject(knot(), glossy(0x22c3b6)));
}

function sceneOf(object: SceneObject): Scene {
  const scene = new Scene();
  scene.provenance = { format: "demo" };
  scene.add(object);
  return scene;
}
