import { toRadians } from "../../math/angle.js";
import * as vec3 from "../../math/vec3.js";
import { Camera } from "../../scene/camera.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import type { Chunk } from "./chunks.js";

/** In millimetres. A lens is given by its focal length for 35 mm film. */
const FILM_HEIGHT = 24;

/** A camera is its position, its target, its bank in degrees and its lens. Undefined if those make no view. */
export function readViewpoint(chunk: Chunk, name: string): Viewpoint | undefined {
  const [position, target] = [chunk.vector("a camera"), chunk.vector("a camera's target")];
  const [bank, lens] = [chunk.float(), chunk.float()];
  if (!(lens > 0.1 && lens < 1e5) || !Number.isFinite(bank) || vec3.equals(position, target)) return undefined;
  const up = vec3.rotate(vec3.AXES.z, vec3.normalize(vec3.subtract(target, position)), toRadians(bank));
  return { name, node: new Camera({ position, target, up }), fov: 2 * Math.atan(FILM_HEIGHT / (2 * lens)) };
}
