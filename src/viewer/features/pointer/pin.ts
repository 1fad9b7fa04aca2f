// A place on a part, which goes with the part when that is animated or moved apart from the others.

import * as mat4 from "../../../math/mat4.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { jointsOf } from "../../../scene/joint.js";
import { type Part, partsOf } from "../../../scene/parts.js";
import type { Pose } from "../../../scene/pose.js";
import type { Shot } from "../../view/feature.js";
import { layoutOf, poseOf } from "../../view/looks.js";
import type { Pin } from "./options.js";

/** `point` is in the world, as the shot shows it. */
export function pinAt(shot: Shot, point: Vec3, part: Part | undefined): Pin {
  if (!part) return { position: point };
  const position = vec3.subtract(point, layoutOf(shot)?.get(part.index)?.offset ?? vec3.ZERO);
  const pin = { position, part: part.index };
  const mayMove = shot.scene.animations.length + jointsOf(shot.scene).length > 0;
  return mayMove ? { ...pin, anchor: anchorAt(position, part, poseOf(shot)) } : pin;
}

/** Where it is in the world now. Undefined while its part is hidden. */
export function placeOf({ position, part = -1, anchor }: Pin, shot: Shot): Vec3 | undefined {
  const { hidden, offset = vec3.ZERO } = layoutOf(shot)?.get(part) ?? {};
  if (hidden) return undefined;
  const object = anchor && partsOf(shot.scene)[part]?.pieces[anchor.piece]?.object;
  if (!anchor || !object) return vec3.add(position, offset);
  const pose = poseOf(shot);
  const { proxy } = pose.meshOf(object);
  if (anchor.vertex >= proxy.vertexCount) return undefined;
  const local = vec3.add(proxy.vertex(anchor.vertex), anchor.fromVertex);
  return vec3.add(mat4.transformPoint(pose.worldOf(object).matrix, local), offset);
}

/** The nearest vertex, since a skin or a morph moves each in its own way. */
function anchorAt(position: Vec3, { pieces }: Part, pose: Pose): Pin["anchor"] {
  let [nearest, least]: [Pin["anchor"], number] = [undefined, Infinity];
  for (const [piece, { object }] of pieces.entries()) {
    const [{ proxy }, { matrix, inverse }] = [pose.meshOf(object), pose.worldOf(object)];
    const local = mat4.transformPoint(inverse, position);
    for (let vertex = 0; vertex < proxy.vertexCount; vertex++) {
      const distance = vec3.distance(mat4.transformPoint(matrix, proxy.vertex(vertex)), position);
      if (distance >= least) continue;
      [nearest, least] = [{ piece, vertex, fromVertex: vec3.subtract(local, proxy.vertex(vertex)) }, distance];
    }
  }
  return nearest;
}
