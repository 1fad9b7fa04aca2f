// What a lone model casts its shadow on.
import { fromHex, gray } from "../../image/color.js";
import * as mat4 from "../../math/mat4.js";
import type { SignedAxis, Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { createMaterial } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import type { Extent } from "../../scene/scene.js";

const SIDES = 96;
/** In radii of the model. The gap keeps the floor from showing through a flat model. */
const RADIUS = 1.25;
const GAP = 1e-3;

/** A disc in y = 0, which cannot be seen from below and so never hides the model. */
export function createFloor(): SceneObject<Mesh> {
  const rim = (side: number): Vec3 => vec3.rotate(vec3.AXES.x, vec3.AXES.y, (2 * Math.PI * (side % SIDES)) / SIDES);
  const positions = Array.from({ length: SIDES }, (_, side) => [...vec3.ZERO, ...rim(side), ...rim(side + 1)]).flat();
  const material = createMaterial({ color: fromHex(0x8d939e), specular: gray(0), doubleSided: false });
  return new SceneObject(new Mesh({ positions, creaseAngle: 0 }), material);
}

/** The point below the middle of the model that is level with its lowest point. */
export function footOf({ box, sphere }: Extent, up: SignedAxis): Vec3 {
  const axis = vec3.AXES[up];
  const lowest = up.startsWith("-") ? box.max : box.min;
  return vec3.addScaled(sphere.center, axis, vec3.dot(axis, vec3.subtract(lowest, sphere.center)));
}

export function placeFloor(floor: SceneObject, extent: Extent, up: SignedAxis): void {
  const { radius } = extent.sphere;
  const y = vec3.scale(vec3.AXES[up], RADIUS * radius);
  const x = vec3.perpendicular(y);
  const center = vec3.addScaled(footOf(extent, up), vec3.AXES[up], -GAP * radius);
  floor.transform.setMatrix(mat4.fromColumns(vec3.scale(x, RADIUS * radius), y, vec3.cross(x, y), center));
}
