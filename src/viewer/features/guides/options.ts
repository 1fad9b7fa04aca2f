import { type Color, fromHex, gray, linearToSrgb, luminance, srgbToLinear } from "../../../image/color.js";
import type { Axis, SignedAxis, Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { AXIS_NAMES } from "../../../math/vec3.js";
import type { Guide } from "../../../render/options.js";
import type { Viewport } from "../../../scene/camera.js";
import { roundStep } from "../../../scene/digits.js";
import { type Orbit, orbitAxes, orbitCamera } from "../../../scene/orbit.js";
import type { Extent } from "../../../scene/scene.js";
import { offUnlessGiven, onOrOff, option } from "../../options/option.js";
import { AXIS_COLORS } from "../../text/legend.js";
import type { Feature } from "../../view/feature.js";
import { extentOf } from "../../view/looks.js";

const options = {
  grid: option({ flag: onOrOff("Draw a ground grid"), initial: offUnlessGiven, keptOnTab: true }),
  axes: option({ flag: onOrOff("Draw an axis marker"), initial: offUnlessGiven, keptOnTab: true }),
};

export const guides: Feature<typeof options> = {
  options,
  guides: (shot, viewport, behind) => [
    ...(shot.view.grid ? groundGrid(extentOf(shot), shot.view.orbit.up, behind) : []),
    ...(shot.view.axes ? axisMarker(shot.view.orbit, viewport) : []),
  ],
};

/** The side of a grid square. They are few enough to tell apart in a small window. */
export const gridStep = ({ sphere }: Extent): number => roundStep(0.75 * sphere.radius);

/** Lines at whole steps of the world's coordinates, under the model's lowest point. */
function groundGrid(extent: Extent, up: SignedAxis, behind: Color | undefined): Guide[] {
  const { center, radius } = extent.sphere;
  const step = gridStep(extent);
  // Just under the model, so that the lines do not show through a flat base, but above the floor for shadows.
  const lowest = up.startsWith("-") ? extent.box.max : extent.box.min;
  const ground = vec3.scale(vec3.AXES[up], vec3.dot(lowest, vec3.AXES[up]) - radius / 2e3);
  const [u, v] = AXIS_NAMES.filter((axis) => !up.endsWith(axis)).map((axis) => vec3.AXES[axis]);
  const [middleU, middleV] = [u, v].map((axis) => Math.round(vec3.dot(center, axis) / step));
  const at = (i: number, j: number): Vec3 =>
    vec3.addScaled(vec3.addScaled(ground, u, (middleU + i) * step), v, (middleV + j) * step);
  const reach = Math.ceil(radius / step);
  const points: Vec3[] = [];
  for (let line = -reach; line <= reach; line++) {
    points.push(at(line, -reach), at(line, reach), at(-reach, line), at(reach, line));
  }
  return [{ points, color: faintAgainst(behind) }];
}

function faintAgainst(behind: Color | undefined): Color {
  if (!behind) return fromHex(0x707070);
  const level = linearToSrgb(luminance(behind));
  return gray(srgbToLinear(level < 0.5 ? level + 0.2 : level - 0.2));
}

/** The pixel `length` arms along a world axis from the centre of the marker, which is at the bottom left. */
export function markerPoint(orbit: Orbit, viewport: Viewport, axis: Axis, length: number): [x: number, y: number] {
  const { width, height, pixelAspect = 1 } = viewport;
  const arm = Math.min(width * pixelAspect, height) / 9;
  const margin = 1.6 * arm;
  const { right, up } = orbitAxes(orbit);
  const along = vec3.scale(vec3.AXES[axis], arm * length);
  return [(margin + vec3.dot(along, right)) / pixelAspect, height - margin - vec3.dot(along, up)];
}

function axisMarker(orbit: Orbit, viewport: Viewport): Guide[] {
  const camera = orbitCamera(orbit);
  const { back } = orbitAxes(orbit);
  const farthestFirst = AXIS_NAMES.toSorted((a, b) => vec3.dot(back, vec3.subtract(vec3.AXES[a], vec3.AXES[b])));
  return farthestFirst.map((axis) => ({
    points: [0, 1].map((length) =>
      camera.unproject([...markerPoint(orbit, viewport, axis, length), camera.distance], viewport),
    ),
    color: fromHex(AXIS_COLORS[axis]),
    onTop: true,
  }));
}
