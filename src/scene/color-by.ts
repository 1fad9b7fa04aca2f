import { blendColors, type Color, fromHex, linearToByte } from "../image/color.js";
import type { Bitmap } from "../image/framebuffer.js";
import * as mat4 from "../math/mat4.js";
import type { Axis } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { createMaterial, VERTEX_COLORED } from "../mesh/material.js";
import { Mesh } from "../mesh/mesh.js";
import { Camera } from "./camera.js";
import { SceneObject } from "./object.js";
import { Scene } from "./scene.js";

export interface Legend {
  readonly label: string;
  readonly min: number;
  readonly max: number;
  /** The colour at a share of the way from `min` to `max`. */
  colorAt(fraction: number): Color;
}

/** Lightness rises all the way, so order survives colour blindness; it starts well above a terminal's black. */
const STOPS = [0x5a3fb8, 0x2f7fc8, 0x1fb2a6, 0x86d156, 0xfde335].map(fromHex);
const STEPS = 256;

function colorAt(fraction: number): Color {
  const along = Math.min(1, Math.max(0, fraction)) * (STOPS.length - 1);
  const stop = Math.min(Math.floor(along), STOPS.length - 2);
  return blendColors(STOPS[stop + 1], STOPS[stop], along - stop);
}

/**
 * A copy of a scene, coloured by `height` along `up` or by one of its meshes' properties, and lit from around the camera.
 * It follows the original's animations; the colours are those of the pose that it was made in.
 */
export function colorBy(source: Scene, property: string, up: Axis = source.up): { scene: Scene; legend: Legend } {
  const { objects } = source;
  const names = new Set(objects.flatMap(({ mesh }) => [...(mesh.attributes.properties?.keys() ?? [])]));
  if (property !== "height" && !names.has(property)) {
    const known = [...new Set(["height", ...names])].join(", ");
    throw new Error(`no property "${property}" to colour by; there ${names.size > 0 ? "are" : "is only"}: ${known}`);
  }
  // A property that a file itself calls "height" wins: in a survey it is the height above ground.
  const valuesOf = (object: SceneObject): ArrayLike<number> | undefined =>
    names.has(property) ? object.mesh.attributes.properties?.get(property) : heights(object, up);
  const values = objects.map(valuesOf);
  const [min, max] = rangeOf(objects, values);

  const ramp = rampImage();
  const rampMaterial = createMaterial({ ...VERTEX_COLORED, texture: { image: ramp, wrap: ["clamp", "clamp"] } });
  const copies = objects.map(({ mesh, materials, name }, index) => {
    const given = values[index];
    const step = (vertex: number): number => ((STEPS - 1) * ((given?.[vertex] ?? 0) - min)) / (max - min) || 0;
    if (!given) return new SceneObject(mesh, materials, { name });
    return new SceneObject(painted(mesh, step, ramp), mesh.primitive === "triangles" ? rampMaterial : VERTEX_COLORED, {
      name,
    });
  });
  return { scene: follow(source, copies), legend: { label: property, min, max, colorAt } };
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
  const clamped = (vertex: number): number => Math.min(STEPS - 1, Math.max(0, stepAt(vertex)));
  if (primitive === "triangles") {
    const values = new Float32Array(2 * vertexCount);
    for (let vertex = 0; vertex < vertexCount; vertex++) values[2 * vertex] = (clamped(vertex) + 0.5) / STEPS;
    return new Mesh({ ...shape, uvs: { values } });
  }
  const palette = new Uint32Array(ramp.data.buffer);
  const pixels = new Uint32Array(vertexCount).map((_, vertex) => palette[Math.round(clamped(vertex))]);
  return new Mesh({ ...shape, colors: { values: new Uint8Array(pixels.buffer) } });
}

function absolutePositions({ positions, origin }: Mesh): Float64Array {
  return new Float64Array(positions).map((value, at) => value + origin[at % 3]);
}

/** A scene of `copies`, each of which goes wherever its counterpart among the source's objects goes. */
function follow(source: Scene, copies: SceneObject[]): Scene {
  const scene = new Scene();
  const { up, background, staged, provenance, objects } = source;
  Object.assign(scene, { up, background, staged, provenance });
  for (const copy of copies) scene.add(copy);
  for (const { world, target, fov, orthographic } of source.cameras) {
    const cameraUp = mat4.transformDirection(world.matrix, vec3.AXES.y);
    scene.add(new Camera({ position: world.position, target, up: cameraUp, fov, orthographic }));
  }

  const copied = objects.map(({ mesh }) => mesh);
  const catchUp = (): void => {
    for (const [index, { mesh, world }] of objects.entries()) {
      const copy = copies[index];
      copy.transform.setMatrix(world.matrix);
      if (mesh !== copied[index])
        copy.mesh = copy.mesh.deformed(absolutePositions(mesh), mesh.attributes.normals?.values);
      copied[index] = mesh;
    }
  };
  for (const [index, { name, duration }] of source.animations.entries()) {
    const apply = (seconds: number): void => {
      source.pose(seconds, index);
      catchUp();
    };
    scene.animations.push({ name, duration, apply });
  }
  catchUp();
  return scene;
}
