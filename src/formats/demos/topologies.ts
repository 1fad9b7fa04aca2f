import { fromHex } from "../../image/color.js";
import type { Vec3 } from "../../math/vec3.js";
import { createMaterial } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { type Topology, topologyIndices } from "../../mesh/topologies.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";

const around = (turns: number, radius: number, y: number): Vec3 => [
  radius * Math.sin(2 * Math.PI * turns),
  y,
  radius * Math.cos(2 * Math.PI * turns),
];

/** From the top: a crown of separate triangles, an open strip that climbs, and a loop that closes on itself. */
export function topologiesScene(): Scene {
  const crown = Array.from({ length: 8 }, (_, tooth) => [
    around(tooth / 8, 0.7, 0.55),
    around((tooth + 0.8) / 8, 0.7, 0.55),
    around((tooth + 0.4) / 8, 0.8, 1.05),
  ]).flat();
  const ribbon = Array.from({ length: 24 }, (_, at) => around(at / 22, 1, at / 46 - (at % 2 ? 0.42 : 0.06)));
  const band = Array.from({ length: 16 }, (_, at) => around(at / 16, 0.8, at % 2 ? -1.05 : -0.6));
  const everyOther = Array.from({ length: 8 }, (_, pair) => 2 * pair + 1);

  const scene = new Scene();
  scene.provenance = { format: "demo" };
  scene.add(twoToned("triangles", crown, [0xffc233, 0xff8a3d]));
  scene.add(twoToned("strip", ribbon, [0x22c3d6, 0x3d7bfd]));
  scene.add(twoToned("loop", band, [0xff6f91, 0xb45fe8], everyOther));
  return scene;
}

/** Neighbours differ in colour, so that each triangle shows in every mode. */
function twoToned(topology: Topology, vertices: Vec3[], colors: number[], flips?: number[]): SceneObject {
  const indices = topologyIndices(topology, vertices.length, flips);
  const materialIndices = Uint32Array.from({ length: indices.length / 3 }, (_, triangle) => triangle % 2);
  const mesh = new Mesh({ positions: vertices.flat(), indices, materialIndices, creaseAngle: 0 });
  const materials = colors.map((hex) => createMaterial({ color: fromHex(hex) }));
  return new SceneObject(mesh, materials, { name: topology });
}
