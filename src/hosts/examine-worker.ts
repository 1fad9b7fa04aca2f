// The thread that looks at every triangle of a large scene for the viewer, so that keys and frames go on meanwhile.
import { isDeepStrictEqual } from "node:util";
import { parentPort, workerData } from "node:worker_threads";
import { CLAY, type Material, VERTEX_COLORED } from "../mesh/material.js";
import { Mesh } from "../mesh/mesh.js";
import { describeScene } from "../scene/describe.js";
import { SceneObject } from "../scene/object.js";
import { absolutePositions } from "../scene/replica.js";
import { Scene } from "../scene/scene.js";
import { findFaultyEdges } from "../scene/surface.js";
import { type Examination, remembering } from "../viewer/groundwork/examine.js";

const { question, up, provenance, animations, objects } = workerData as Examination;

const meshOf = remembering((shape: Examination["objects"][number]["shape"]) => {
  const { primitive, indices } = shape;
  const properties = new Map(shape.properties.map((name) => [name, []]));
  return new Mesh({ primitive, indices, positions: absolutePositions(shape as unknown as Mesh), properties });
});
// The built-in materials are not counted as the file's, and are told by identity, which copying loses.
const materialsOf = remembering((copies: readonly Material[]) =>
  copies.map((copy) => [CLAY, VERTEX_COLORED].find((builtIn) => isDeepStrictEqual(builtIn, copy)) ?? copy),
);

const scene = Object.assign(new Scene(), { up, provenance });
scene.animations.push(...animations.map((animation) => ({ ...animation, apply() {} })));
for (const { shape, materials, matrix } of objects) {
  scene.add(new SceneObject(meshOf(shape), materialsOf(materials))).transform.setMatrix(matrix);
}
parentPort?.postMessage(question === "description" ? describeScene(scene) : findFaultyEdges(scene));
