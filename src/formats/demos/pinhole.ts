import { BLACK, WHITE } from "../../image/color.js";
import { toRadians } from "../../math/angle.js";
import { createMaterial } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { Camera } from "../../scene/camera.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";

const CORNERS = "+-+ +++ -++ --+ +-- ++- -+- ---";
/** Each is drawn from its first corner to its second, which decides Bresenham's ties. */
const EDGES = "01 12 23 30 45 56 67 47 04 15 26 37";
const HALF_SIDE = 100;
const DISTANCE = 500;
const FOCAL_LENGTH = 200;
const FILM = 200;
const DEGREES_A_SECOND = 30;

/** A tumbling wire cube as a pinhole camera sees it: the smallest scene that uses the whole pipeline. */
export function pinholeScene(): Scene {
  const characters = (text: string): string[] => [...text.replaceAll(" ", "")];
  const mesh = new Mesh({
    primitive: "lines",
    positions: characters(CORNERS).map((sign) => (sign === "+" ? HALF_SIDE : -HALF_SIDE)),
    indices: Uint32Array.from(characters(EDGES), Number),
  });

  const scene = new Scene();
  scene.provenance = { format: "demo" };
  scene.background = WHITE;
  scene.add(new Camera({ position: [0, 0, DISTANCE], fov: 2 * Math.atan(FILM / 2 / FOCAL_LENGTH) }));
  // The film's axes are x down, y to the right and z away from the eye: a mirror image of ours.
  const filmAxes = scene.add(new SceneNode({ scale: [1, 1, -1], rotation: [0, 0, toRadians(-90)] }));
  const cube = filmAxes.add(new SceneObject(mesh, createMaterial({ color: BLACK }), { order: "yxz" }));
  scene.animations.push({
    name: "tumble",
    duration: 360 / DEGREES_A_SECOND,
    apply: (seconds, pose) =>
      pose.transformOf(cube).set({ rotation: [toRadians(DEGREES_A_SECOND * seconds), toRadians(30), 0] }),
  });
  scene.pose(0);
  return scene;
}
