import { linearToByte } from "../image/color.js";
import type { Bitmap } from "../image/framebuffer.js";
import { gradient } from "../image/gradient.js";
import * as mat4 from "../math/mat4.js";
import type { Axis } from "../math/vec3.js";
import { createMaterial, VERTEX_COLORED } from "../mesh/material.js";
import { Mesh } from "../mesh/mesh.js";
import { Camera } from "./camera.js";
import { colorChoices, type Legend, noSuchProperty } from "./color-by.js";
import { SceneObject } from "./object.js";
import { absolutePositions, replicate } from "./replica.js";
import { Scene } from "./scene.js";

/** Lightness rises all the way, so order survives colour blindness; it starts well above a terminal's black. */
const colorAt = gradient(0x5a3fb8, 0x2f7fc8, 0x1fb2a6, 0x86d156, 0xfde335);
const STEPS = 256;

const clamp = (fraction: number): number => Math.min(1, Math.max(0, fraction));

/**
 * A copy of a scene, coloured by `height` along `up` or by one of its meshes' properties, and lit from around the camera.
 * It follows the original's animations; the colours are those of the pose that it was made in.
 */
export function colorBy(source: Scene, property: string, up: Axis = source.up): { scene: Scene; legend: Legend } {
  const { objects } = source;
  const choices = colorChoices(source);
  if (!choices.includes(property)) throw new Error(noSuchProperty(property, choices));
  // A property that a file itself calls "height" wins: in a survey it is the height above ground.
  const stored = objects.map(({ mesh }) => mesh.attributes.properties?.get(property));
  const values = stored.some(Boolean) ? stored : objects.map((object) => heights(object, up));
  const [min, max] = rangeOf(objects, values);

  const ramp = rampImage();
  const rampMaterial = createMaterial({ ...VERTEX_COLORED, texture: { image: ramp, wrap: ["clamp", "clamp"] } });
  const scene = stageLike(source);
  const playIn = replicate(source, scene, ({ mesh, materials, name }, index) => {
    const given = values[index];
    if (!given) return new SceneObject(mesh, materials, { name });
    const stepAt = (vertex: number): number => (STEPS - 1) * clamp((given[vertex] - min) / (max - min) || 0);
    const material = mesh.primitive === "triangles" ? rampMaterial : VERTEX_COLORED;
    return new SceneObject(painted(mesh, stepAt, ramp), material, { name });
  });
  for (const [index, { name, duration }] of source.animations.entries()) {
    scene.animations.push({ name, duration, apply: (seconds, pose) => playIn(pose, seconds, index) });
  }
  return { scene, legend: { label: property, min, max, colorAt } };
}

function heights({ mesh, world }: SceneObject, up: Axis): Float64Array {
  const toWorld = mat4.multiply(world.matrix, mat4.translation(mesh.origin));
  const [x, y, z, offset] = mat4.row(toWorld, "xyz".indexOf(up));
  const { positions } = mesh;
  return new Float64Array(mesh.vertexCount).map(
    (_, at) => x * positions[3 * at] + y * positions[3 * at + 1] + z * positions[3 * at + 2] + offset,
  );
}

function rangeOf(objects: SceneObject[], values: (ArrayLike<number> | undefined)[]): [min: number, max: number] {
  let [min, max] = [Infinity, -Infinity];
  for (const [index, given = []] of values.entries()) {
    const { used } = objects[index].mesh;
    for (let vertex = 0; vertex < given.length; vertex++) {
      if (used[vertex] === 0 || !Number.isFinite(given[vertex])) continue;
      min = Math.min(min, given[vertex]);
      max = Math.max(max, given[vertex]);
    }
  }
  return min <= max ? [min, max] : [0, 0];
}

function rampImage(): Bitmap {
  const pixels = Array.from({ length: STEPS }, (_, step) => [...colorAt(step / (STEPS - 1)).map(linearToByte), 255]);
  return { width: STEPS, height: 1, data: Uint8Array.from(pixels.flat()) };
}

/** Triangles look the ramp up as a texture, since blending corner colours would skip the colours between. */
function painted(mesh: Mesh, stepAt: (vertex: number) => number, ramp: Bitmap): Mesh {
  const { primitive, indices, vertexCount } = mesh;
  const { uvs, colors, materialIndices, ...kept } = mesh.attributes;
  const shape = { ...kept, primitive, indices, positions: absolutePositions(mesh) };
  if (primitive === "triangles") {
    const values = new Float32Array(2 * vertexCount);
    for (let vertex = 0; vertex < vertexCount; vertex++) values[2 * vertex] = (stepAt(vertex) + 0.5) / STEPS;
    return new Mesh({ ...shape, uvs: { values } });
  }
  const palette = new Uint32Array(ramp.data.buffer);
  const pixels = new Uint32Array(vertexCount).map((_, vertex) => palette[Math.round(stepAt(vertex))]);
  return new Mesh({ ...shape, colors: { values: new Uint8Array(pixels.buffer) } });
}

/** An empty scene with another's settings and cameras. */
function stageLike({ up, background, staged, mode, provenance, cameras }: Scene): Scene {
  const scene = Object.assign(new Scene(), { up, background, staged, mode, provenance });
  for (const { world, target, fov, orthographic } of cameras) {
    const cameraUp = mat4.column(world.matrix, 1);
    scene.add(new Camera({ position: world.position, target, up: cameraUp, fov, orthographic }));
  }
  return scene;
}
