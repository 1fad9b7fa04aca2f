// A few things on a floor, to which each effect is added in turn.
import { drawPattern } from "../../formats/scene-file/patterns.js";
import { toRadians } from "../../math/angle.js";
import { cube, plane, sphere, torus } from "../../mesh/shapes.js";
import { Camera } from "../../scene/camera.js";
import { Light } from "../../scene/light.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, checkers, paint, type Stage, showAsLamp } from "./props.js";

export function stillLife(extras: { mirror?: boolean; movingLight?: boolean; glass?: boolean }): Stage {
  const scene = new Scene();
  scene.staged = true;
  scene.ambient = 0.2;
  scene.add(new Camera({ position: [0, 3, 8.2], target: [0, 0.85, 0], fov: toRadians(34) }));
  const light = scene.add(new Light({ position: [-4, 5, 2.5], color: "#fff3e0" }));
  if (extras.movingLight) showAsLamp(light, 0.16);
  const floor = paint(0xffffff, { texture: checkers(0xa0aaf0, 0x585caf, 8), specular: 0, ambient: 0.5 });
  scene.add(new SceneObject(plane(), floor, { rotation: [0, Math.PI / 4, 0], scale: 6 }));
  const bricks = paint(0xffffff, { texture: drawPattern("bricks"), specular: 0, ambient: 2 });
  const block = scene.add(new SceneObject(cube(), bricks, { position: [-1.6, 0.85, 0.2], scale: 0.85 }));
  const ring = scene.add(new SceneObject(torus(32), paint(COLORS.yellow), { position: [1.7, 1, 0.2], scale: 0.95 }));
  if (extras.mirror) {
    const place = { position: [0, 1.35, -1.9], rotation: [toRadians(96), 0, 0] } as const;
    const glass = paint(0x9fd8ff, { reflect: 0.93, specular: 0 });
    scene.add(new SceneObject(plane(), glass, { ...place, scale: [2.9, 1, 1.35] }));
    const frame = paint(COLORS.teal, { ambient: 2 });
    scene.add(new SceneObject(cube(), frame, { ...place, position: [0, 1.35, -2], scale: [3.05, 0.08, 1.5] }));
  }
  const clear = paint(0xcfeeff, { opacity: 0.06, ior: 1.2, specular: 1, shininess: 90 });
  const ball = extras.glass ? scene.add(new SceneObject(sphere(), clear, { scale: 0.9 })) : undefined;
  return {
    scene,
    play(pose, seconds) {
      const sway = Math.sin(seconds);
      pose.transformOf(block).set({ rotation: [0, 0.5 + seconds / 4, 0] });
      pose.transformOf(ring).set({ rotation: [Math.PI / 2, 0.7 * sway, 0] });
      if (extras.movingLight) pose.transformOf(light).set({ position: [-3.3 * Math.cos(seconds), 2.8, 0.9] });
      if (ball) pose.transformOf(ball).set({ position: [1.3 * sway, 0.9, 2.15] });
    },
  };
}
