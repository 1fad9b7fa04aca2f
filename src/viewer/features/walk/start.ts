import { toRadians } from "../../../math/angle.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { eyeOf, type Orbit, orbitAxes, seenFrom } from "../../../scene/orbit.js";
import type { Extent } from "../../../scene/scene.js";
import { CELLS, type Survey } from "./survey.js";

const FOV = toRadians(60);
const PITCH = toRadians(8);
const STRIDES_ACROSS = 40;
/** The walker circles a point this many strides ahead. The near plane is at a thousandth of that. */
const PIVOT = 0.5;
/** In cells. More room than this round the walker is no better. */
const ENOUGH_ROOM = 4;

/** A walker who faces the way the camera did. A camera that is already among the walls or hills stays where it is. */
export function startWalking(orbit: Orbit, survey: Survey, { sphere }: Extent): Orbit {
  const { up, yaw, radius } = orbit;
  const stride = (survey.isObject ? 3 * sphere.radius : survey.span) / STRIDES_ACROSS;
  const walker: Orbit = {
    target: orbit.target,
    up,
    yaw,
    pitch: PITCH,
    radius,
    zoom: 1,
    fov: FOV,
    orthographic: false,
    stride,
  };
  const eye = eyeOf(orbit);
  const height = vec3.dot(eye, vec3.AXES[up]);
  if (!orbit.orthographic && survey.covers(eye) && height > survey.groundUnder(eye) && height < survey.top) {
    const pitch = Math.max(-1, Math.min(1, Math.asin(Math.sin(orbit.pitch))));
    return seenFrom({ ...walker, pitch }, eye, PIVOT * stride);
  }
  const outside = vec3.addScaled(sphere.center, orbitAxes(walker).back, 2 * sphere.radius);
  return seenFrom(walker, (survey.isObject ? undefined : clearing(survey, walker)) ?? outside, PIVOT * stride);
}

/** A place with room round it, and most of the scene ahead. */
function clearing(survey: Survey, walker: Orbit): Vec3 | undefined {
  const places = Array.from({ length: CELLS ** 2 }, (_, at) => {
    const [column, row] = [at % CELLS, Math.floor(at / CELLS)];
    return { column, row, ...survey.standIn(column, row) };
  });
  const [clear, blocked] = [true, false].map((wanted) => places.filter(({ isClear }) => isClear === wanted));
  const middle = (CELLS - 1) / 2;
  const [wantedColumn, wantedRow] = [Math.sin, Math.cos].map((part) => middle + 0.35 * CELLS * part(walker.yaw));
  let [best, most]: [Vec3 | undefined, number] = [undefined, -Infinity];
  for (const { column, row, eye } of clear) {
    const room = blocked.reduce(
      (least, it) => Math.min(least, Math.hypot(it.column - column, it.row - row)),
      ENOUGH_ROOM,
    );
    const score = room - 0.25 * Math.hypot(column - wantedColumn, row - wantedRow);
    if (score > most) [best, most] = [eye, score];
  }
  return best;
}
