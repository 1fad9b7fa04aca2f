// What several of the tour's stages are built from.
import { fromHex, gray } from "../../image/color.js";
import type { Vec3 } from "../../math/vec3.js";
import { createMaterial, type Material, type MaterialSettings, type Texture } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { cone, cube } from "../../mesh/shapes.js";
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

/** A board with this many squares along a side. */
export function checkers(pale: number, dark: number, squares: number): Texture {
  const data = Uint8Array.from([pale, dark, dark, pale].flatMap((hex) => [hex >> 16, hex >> 8, hex, 255]));
  return { image: { width: 2, height: 2, data }, transform: [squares / 2, 0, 0, 0, squares / 2, 0], nearest: true };
}

/** Eases from 0 to 1 as `value` goes from `from` to `to`. */
export function eased(value: number, from: number, to: number): number {
  const fraction = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return fraction * fraction * (3 - 2 * fraction);
}

/** Like a real camera, it looks down its own -z. The point that it sees from is at its origin. */
export function cameraModel(place: NodeSettings): SceneNode {
  const [model, material] = [new SceneNode(place), paint(COLORS.yellow)];
  model.add(new SceneObject(cube(), material, { position: [0, 0, 0.5], scale: [0.4, 0.45, 0.6] }));
  model.add(new SceneObject(cone(12), material, { position: [0, 0, -0.2], rotation: [Math.PI / 2, 0, 0], scale: 0.4 }));
  return model;
}
