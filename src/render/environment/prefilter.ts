// Everything that is worked out once for an environment: its blurs, its brightest light, and where to aim paths.
import { type Color, luminance } from "../../image/color.js";
import type { HdrImage } from "../../image/hdr.js";
import { ENVIRONMENT_LEVELS, LIGHT_CELLS, MIRROR_ROUGHNESS } from "../../kernel/layout.js";
import { toRadians } from "../../math/angle.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { EnvironmentName } from "../../scene/environment.js";
import { type Steps, stretch } from "../../threads/steps.js";
import { paintDome } from "./built-in.js";
import type { FloatImage } from "./octahedral.js";
import { unwrapPanorama } from "./panorama.js";
import { PATCH, Pyramid } from "./pyramid.js";

export interface Prefiltered {
  /** The last is also the irradiance. */
  readonly levels: readonly FloatImage[];
  /** Running totals from 0 to 1, along a Morton curve. */
  readonly cellTotals: Float32Array;
  readonly mean: Color;
  /** Its brightest patch, as a directional light that can cast shadows. */
  readonly key: { readonly towards: Vec3; readonly irradiance: Color };
}

/** For each level after the first two, about one texel to its lobe's half width. */
const BLURRED_SIDES = [64, 40, 24, 16, 16];
/** The second level's lobe is about as wide as a texel of this level of the pyramid. */
const SHARP_LEVEL = 6;
const KEY_RADIUS = toRadians(28);

const roughnessOfLevel = (level: number): number =>
  MIRROR_ROUGHNESS + (1 - MIRROR_ROUGHNESS) * (level / (ENVIRONMENT_LEVELS - 1)) ** 2;

export function* prefilter(source: EnvironmentName | HdrImage): Steps<Prefiltered> {
  const image = typeof source === "string" ? paintDome(source) : yield* stretch(unwrapPanorama(source), 0, 0.5);
  const pyramid = new Pyramid(image);
  const levels = [image, pyramid.imageOf(SHARP_LEVEL)];
  for (const side of BLURRED_SIDES) {
    yield 0.5 + (0.5 * levels.length) / ENVIRONMENT_LEVELS;
    levels.push(pyramid.blurred(side, roughnessOfLevel(levels.length)));
  }
  const cells = pyramid.levels[Math.log2(LIGHT_CELLS)];
  const mean = vec3.scale(lightOf(pyramid.levels[0], 0), 1 / pyramid.levels[0][3]);
  return { levels, mean, cellTotals: totalsOf(image, cells, luminance(mean)), key: keyOf(pyramid.levels[4], mean) };
}

const lightOf = (patches: Float32Array, at: number): Color => [patches[at + 4], patches[at + 5], patches[at + 6]];

const evenBits = (code: number): number => (code === 0 ? 0 : (code & 1) | (evenBits(code >> 2) << 1));

/**
 * The root mean square of a cell's luminance: aiming by that leaves the least noise. Filtering spills an eighth of each
 * texel into the next, so those around the cell count too, or the rim of a sun would hardly ever be aimed at.
 */
function rootMeanSquare(image: FloatImage, column: number, row: number): number {
  const { texels } = image;
  const side = image.side / LIGHT_CELLS;
  const share = (along: number): number => (along < 0 || along === side ? 1 / 8 : along % (side - 1) === 0 ? 7 / 8 : 1);
  let sum = 0;
  for (let y = -1; y <= side; y++) {
    for (let x = -1; x <= side; x++) {
      const at = image.at(column * side + x, row * side + y);
      sum += share(x) * share(y) * luminance([texels[at], texels[at + 1], texels[at + 2]]) ** 2;
    }
  }
  return Math.sqrt(sum) / side;
}

/** Following the BSDF finds even light well enough, so cells are aimed at by how far they stand out from it. */
function totalsOf(image: FloatImage, cells: Float32Array, mean: number): Float32Array {
  const totals = new Float64Array(cells.length / PATCH + 1);
  for (let cell = 0; cell < LIGHT_CELLS ** 2; cell++) {
    const [column, row] = [evenBits(cell), evenBits(cell >> 1)];
    const at = PATCH * (row * LIGHT_CELLS + column);
    const light = rootMeanSquare(image, column, row) * cells[at + 3];
    totals[cell + 1] = totals[cell] + Math.max(light - 0.5 * mean * cells[at + 3], 0.05 * light, 1e-30);
  }
  return Float32Array.from(totals, (total) => total / totals[totals.length - 1]);
}

function keyOf(patches: Float32Array, mean: Color): Prefiltered["key"] {
  const all = Array.from({ length: patches.length / PATCH }, (_, patch) => {
    const at = PATCH * patch;
    const towards: Vec3 = [patches[at], patches[at + 1], patches[at + 2]];
    const excess = vec3.addScaled(lightOf(patches, at), mean, -0.5 * patches[at + 3]);
    // Light from below casts no shadow on a floor.
    return { towards, excess, weight: towards[1] > 0 ? Math.max(0, luminance(excess)) : 0 };
  });
  const around = (middle: Vec3) =>
    all.filter(({ towards, weight }) => weight > 0 && vec3.dot(towards, middle) > Math.cos(KEY_RADIUS));
  const strengths = all.map(({ towards }) => around(towards).reduce((sum, { weight }) => sum + weight, 0));
  const lamp = around(all[strengths.indexOf(Math.max(...strengths))].towards);
  return {
    towards: vec3.normalize(
      lamp.reduce((sum, { towards, weight }) => vec3.addScaled(sum, towards, weight), [0, 1e-30, 0] as Vec3),
    ),
    irradiance: lamp.reduce((sum, { excess }) => vec3.add(sum, excess), vec3.ZERO),
  };
}
