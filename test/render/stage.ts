import { afterAll } from "vitest";
import { Camera, createMaterial, Framebuffer, Mesh, Renderer, SceneObject } from "../../src/index.js";
import { sceneOf as plainScene } from "../support/scene.js";

export const renderer = new Renderer();
afterAll(() => renderer.dispose());

export const matte = (color = [1, 1, 1], more = {}) => createMaterial({ color, specular: [0, 0, 0], ...more });
export const glowing = (color = [1, 1, 1], more = {}) => createMaterial({ color, unlit: true, ...more });

export const sceneOf = (...nodes) => Object.assign(plainScene(...nodes), { staged: true, ambient: 0 });

export const triangles = (corners, material = glowing()) =>
  new SceneObject(new Mesh({ positions: corners.flat() }), material);

/** A rectangle at height z that faces +z, with a texture's top left corner at its own. */
export function card([left, bottom, right, top], z, material) {
  const positions = [left, bottom, z, right, bottom, z, right, top, z, left, top, z];
  const uvs = { values: Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0) };
  const indices = Uint32Array.of(0, 1, 2, 0, 2, 3);
  return new SceneObject(new Mesh({ positions, indices, uvs, diagonals: Uint8Array.of(4, 1) }), material);
}

/** Sees x from 0 to `width` and y from 0 down to -`height`, so that a unit is a pixel. */
export function pixelCamera(width, height) {
  const distance = Math.min(width, height) / 2;
  const target = [width / 2, -height / 2, 0];
  const position = [target[0], target[1], distance];
  return new Camera({ position, target, fov: Math.PI / 2, orthographic: true, near: -100 });
}

export function draw(scene, camera, [width, height], options = {}) {
  const picture = new Framebuffer(width, height);
  renderer.render(scene, camera, picture, { aa: 1, shadows: false, threads: 1, ...options });
  return picture;
}

/** Draws a scene that is not needed again. */
export function drawOnce(scene, ...rest) {
  const picture = draw(scene, ...rest);
  renderer.forget(scene);
  return picture;
}

export const coverage = ({ pixels }) => Uint8Array.from(pixels, (pixel) => (pixel >>> 24 > 0 ? 1 : 0));
export const covered = (picture) => coverage(picture).reduce((sum, one) => sum + one, 0);

/** How many pixels differ by more than `tolerance` in some channel. */
export function differing(a, b, tolerance = 0) {
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2, 3].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > tolerance)) count++;
  }
  return count;
}

export const asText = (picture) =>
  Array.from({ length: picture.height }, (_, y) =>
    Array.from({ length: picture.width }, (_, x) => (picture.pixelAt(x, y)[3] ? "#" : ".")).join(""),
  );
