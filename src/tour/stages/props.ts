// What several of the tour's stages are built from.
import { fromHex, gray } from "../../image/color.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import { createMaterial, type Material, type MaterialSettings, type Texture } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { cone, cube, sphere } from "../../mesh/shapes.js";
import { Label } from "../../scene/label.js";
import type { Light } from "../../scene/light.js";
import { type NodeSettings, SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";

/** A scene, and how it moves. `seconds` counts from when it comes on, and `step` is 1.5 halfway through its second step. */
export interface Stage {
  readonly scene: Scene;
  play?(pose: Pose, seconds: number, step: number): void;
}

export const COLORS = {
  red: 0xff5a52,
  orange: 0xff8a3d,
  yellow: 0xffc233,
  green: 0x4cc964,
  teal: 0x22c3d6,
  blue: 0x3d8bfd,
  purple: 0xc46bf0,
  gray: 0x6f748c,
} as const;

/** In place of an object's mesh, this hides it. */
export const NOTHING: Mesh = new Mesh({ positions: [] });

export const paint = (hex: number, settings: MaterialSettings = {}): Material =>
  createMaterial({ color: fromHex(hex), specular: gray(0.35), shininess: 40, ...settings });

/** Each two points are the ends of a line. */
export const lines = (ends: readonly Vec3[], hex: number): SceneObject =>
  new SceneObject(new Mesh({ primitive: "lines", positions: ends }), paint(hex, { unlit: true }));

/** Between two opposite corners, facing +z. */
export function rectangle([left, bottom]: Vec2, [right, top]: Vec2, hex: number): SceneObject<Mesh> {
  const [xs, ys] = [[left, right].sort((a, b) => a - b), [bottom, top].sort((a, b) => a - b)];
  const positions = ys.flatMap((y) => xs.map((x): Vec3 => [x, y, 0]));
  return new SceneObject(new Mesh({ positions, indices: [0, 1, 3, 3, 2, 0] }), paint(hex, { unlit: true }));
}

/** A bulb and its name, which go where a light goes. The bulb is just above it, so that it shades nothing below. */
export function showAsLamp(light: Light, radius: number): void {
  const bulb = paint(0xfff3c4, { unlit: true });
  light.add(new SceneObject(sphere(12), bulb, { position: [0, 1.6 * radius, 0], scale: radius }));
  light.add(new Label("lamp", { position: [0, -1.2 * radius, 0] }));
}

/** A board with this many squares along a side. */
export function checkers(pale: number, dark: number, squares: number): Texture {
  const data = Uint8Array.from([pale, dark, dark, pale].flatMap((hex) => [hex >> 16, hex >> 8, hex, 255]));
  return { image: { width: 2, height: 2, data }, transform: [squares / 2, 0, 0, 0, squares / 2, 0], nearest: true };
}

/** Like a real camera, it looks down its own -z. The point that it sees from is at its origin. */
export function cameraModel(place: NodeSettings): SceneNode {
  const [model, material] = [new SceneNode(place), paint(COLORS.yellow)];
  model.add(new SceneObject(cube(), material, { position: [0, 0, 0.5], scale: [0.4, 0.45, 0.6] }));
  model.add(new SceneObject(cone(12), material, { position: [0, 0, -0.2], rotation: [Math.PI / 2, 0, 0], scale: 0.4 }));
  return model;
}
