import { toRadians } from "../../math/angle.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { DEFAULT_FOV } from "../../scene/camera.js";
import { SceneNode } from "../../scene/node.js";
import type { Pose } from "../../scene/pose.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import type { FbxObject, FbxProperties } from "./document.js";
import { type FbxModel, setMatrix } from "./nodes.js";

export interface FbxCamera {
  readonly viewpoint: Viewpoint;
  /** Turns it towards its target, if it has one. */
  aim(pose: Pose): void;
}

const MM_PER_INCH = 25.4;

export function readCameras(models: ReadonlyMap<FbxObject, FbxModel>, up: Vec3): FbxCamera[] {
  return [...models.values()].flatMap(({ object, node: holder }) => {
    const [lens] = object.sources("NodeAttribute", "Camera");
    if (!lens) return [];
    // An FBX camera looks along its node's +x.
    const node = holder.add(new SceneNode({ rotation: [0, -Math.PI / 2, 0] }));
    const [target, upTarget] = ["LookAtProperty", "UpVectorProperty"].map((name) => {
      const source = object.incoming.find(({ property }) => property === name)?.source;
      return source && models.get(source)?.node;
    });
    const aim = (pose: Pose): void => {
      if (!target) return;
      const { position, inverse } = pose.worldOf(holder);
      const towards = (other: SceneNode): Vec3 => vec3.subtract(pose.worldOf(other).position, position);
      const back = vec3.normalize(vec3.scale(towards(target), -1));
      const right = vec3.normalize(vec3.cross(upTarget ? towards(upTarget) : up, back));
      if (vec3.length(right) === 0) return;
      const world = mat4.fromColumns(right, vec3.cross(back, right), back, position);
      setMatrix(pose.transformOf(node), mat4.multiply(inverse, world));
    };
    return { viewpoint: { name: object.name, node, fov: fovOf(lens.properties) }, aim };
  });
}

/** Programs disagree on which way `FieldOfView` is measured, but all give the film's size and the focal length. */
function fovOf(lens: FbxProperties): number {
  const [width, height, focalLength, degrees] = ["FilmWidth", "FilmHeight", "FocalLength", "FieldOfView"].map((name) =>
    lens.number(name, Number.NaN),
  );
  const fromFilm = 2 * Math.atan((Math.min(width, height) * MM_PER_INCH) / (2 * focalLength));
  return [fromFilm, toRadians(degrees)].find((fov) => fov > 1e-4 && fov < 3.14) ?? DEFAULT_FOV;
}
