// The environments that are made by code: a dome whose colour changes with height, and round, soft-edged lamps on it.

import type { Color } from "../../image/color.js";
import { toRadians } from "../../math/angle.js";
import { smoothStep } from "../../math/smooth-step.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { EnvironmentName } from "../../scene/environment.js";
import { directionAt, FloatImage } from "./octahedral.js";

interface Lamp {
  readonly towards: Vec3;
  /** Degrees from its middle to where it has faded out. */
  readonly radius: number;
  /** About what a white matte surface that faces it sends back. */
  readonly color: Color;
}

interface Dome {
  readonly zenith: Color;
  readonly horizon: Color;
  readonly ground: Color;
  readonly lamps: readonly Lamp[];
}

const SIDE = 128;
/** A lamp is at full strength out to this fraction of its radius. */
const CORE = 0.7;

const DOMES: Readonly<Record<EnvironmentName, Dome>> = {
  // It turns with the camera, which looks along -z: a key, a fill, a lamp overhead and two rims.
  studio: {
    zenith: [0.3, 0.32, 0.36],
    horizon: [0.3, 0.305, 0.32],
    ground: [0.17, 0.16, 0.145],
    lamps: [
      { towards: [-0.6, 0.58, 0.55], radius: 22, color: [0.74, 0.7, 0.63] },
      { towards: [0.82, 0.05, 0.57], radius: 30, color: [0.19, 0.21, 0.25] },
      { towards: [0.15, 1, -0.1], radius: 18, color: [0.14, 0.14, 0.14] },
      { towards: [0.72, 0.3, -0.62], radius: 17, color: [0.34, 0.37, 0.42] },
      { towards: [-0.8, 0.05, -0.6], radius: 14, color: [0.12, 0.115, 0.11] },
    ],
  },
  daylight: {
    zenith: [0.14, 0.26, 0.56],
    horizon: [0.55, 0.65, 0.76],
    ground: [0.16, 0.14, 0.11],
    lamps: [{ towards: [-0.35, 0.75, 0.56], radius: 4, color: [1.02, 0.92, 0.74] }],
  },
  sunset: {
    zenith: [0.1, 0.14, 0.32],
    horizon: [0.62, 0.36, 0.3],
    ground: [0.07, 0.05, 0.045],
    lamps: [
      { towards: [-0.62, 0.2, 0.76], radius: 5, color: [1.15, 0.62, 0.24] },
      { towards: [-0.62, 0.22, 0.76], radius: 38, color: [0.22, 0.11, 0.04] },
    ],
  },
  overcast: { zenith: [1.2, 1.22, 1.26], horizon: [0.62, 0.63, 0.66], ground: [0.2, 0.19, 0.17], lamps: [] },
};

export function paintDome(name: EnvironmentName): FloatImage {
  const { zenith, horizon, ground } = DOMES[name];
  const lamps = DOMES[name].lamps.map(({ towards, radius, color }) => {
    const [outer, inner] = [1, CORE].map((fraction) => Math.cos(toRadians(fraction * radius)));
    // Its solid angle is 2 pi (1 - cos), and a matte surface divides by pi.
    return { towards: vec3.normalize(towards), outer, inner, radiance: vec3.scale(color, 1 / (2 - outer - inner)) };
  });
  const image = new FloatImage(SIDE);
  const { texels } = image;
  const direction = new Float64Array(3);
  for (let texel = 0; texel < SIDE * SIDE; texel++) {
    const x = texel % SIDE;
    const y = Math.floor(texel / SIDE);
    const at = image.at(x, y);
    directionAt((x + 0.5) / SIDE, (y + 0.5) / SIDE, direction);
    const raised = Math.sqrt(Math.max(0, direction[1]));
    const sunk = smoothStep(0, -0.12, direction[1]);
    for (let channel = 0; channel < 3; channel++) {
      texels[at + channel] = horizon[channel] * (1 - raised - sunk) + zenith[channel] * raised + ground[channel] * sunk;
    }
    for (const { towards, outer, inner, radiance } of lamps) {
      const cosine = towards[0] * direction[0] + towards[1] * direction[1] + towards[2] * direction[2];
      for (let channel = 0; cosine > outer && channel < 3; channel++) {
        texels[at + channel] += radiance[channel] * smoothStep(outer, inner, cosine);
      }
    }
  }
  return image.foldBorder();
}
