// Splats as plain objects: { center, scale, rotation: [w, x, y, z], color, opacity, harmonics: [[r, g, b], ...] }.
import { SplatBuilder } from "../../src/mesh/splat-builder.js";
import { SplatSet } from "../../src/mesh/splat-set.js";
import { COLOR_ONE, HARMONIC_COUNTS } from "../../src/mesh/splats.js";
import { SceneObject } from "../../src/scene/object.js";
import { seededRandom } from "./random.js";

export const splat = (given = {}) => ({
  center: [0, 0, 0],
  scale: [0.1, 0.1, 0.1],
  rotation: [1, 0, 0, 0],
  color: [1, 1, 1],
  opacity: 1,
  harmonics: [],
  ...given,
});

export const degreeOf = ([{ harmonics }]) => HARMONIC_COUNTS.indexOf(harmonics.length);

/** In a cube from -1 to 1, with standard deviations between the two `sizes`. */
export function randomSplats(count, { seed = 1, degree = 0, sizes = [0.03, 0.15] } = {}) {
  const random = seededRandom(seed);
  const some = (length, from, to) => Array.from({ length }, () => from + (to - from) * random());
  return Array.from({ length: count }, () => ({
    center: some(3, -1, 1),
    scale: some(3, ...sizes),
    rotation: some(4, -1, 1),
    color: some(3, 0, 1),
    opacity: 0.05 + 0.95 * random(),
    harmonics: Array.from({ length: HARMONIC_COUNTS[degree] }, () => some(3, -0.4, 0.4)),
  }));
}

export function splatObject(splats, { isAntialiased = true, ...settings } = {}) {
  const builder = new SplatBuilder(splats.length, degreeOf(splats));
  builder.splats.isAntialiased = isAntialiased;
  for (const { opacity, harmonics, ...vectors } of splats) {
    for (const [name, values] of Object.entries(vectors)) builder[name].set(values);
    builder.harmonics.set(harmonics.flat());
    builder.opacity = opacity;
    builder.add();
  }
  return new SceneObject(new SplatSet(builder.splats), undefined, settings);
}

export const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));

/** A splat's three axes, each as long as its standard deviation: v + 2 q x (q x v + w v) turns a vector v. */
export function axesOf({ scale, rotation }) {
  const [w, ...q] = unit(rotation);
  const cross = (a, b) => [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
  return scale.map((size, axis) => {
    const v = [0, 1, 2].map((i) => (i === axis ? size : 0));
    const inner = cross(q, v).map((part, i) => part + w * v[i]);
    return cross(q, inner).map((part, i) => v[i] + 2 * part);
  });
}

/** xx, xy, xz, yy, yz and zz. */
export const covarianceOf = (one) =>
  ["00", "01", "02", "11", "12", "22"].map(([i, j]) => axesOf(one).reduce((sum, axis) => sum + axis[i] * axis[j], 0));

/** What a set keeps of one splat. */
export function storedSplat({ splats }, index) {
  const slice = (values, width) => Array.from(values.subarray(width * index, width * (index + 1)));
  const [red, green, blue, scale] = slice(splats.colors, 4).map((value) => value / COLOR_ONE);
  const bytes = slice(splats.harmonics, 12 * splats.harmonicGroups);
  const count = HARMONIC_COUNTS.findLast((harmonics) => harmonics <= 4 * splats.harmonicGroups);
  const coefficient = (harmonic, channel) => (bytes[12 * (harmonic >> 2) + 4 * channel + (harmonic % 4)] * scale) / 127;
  return {
    center: slice(splats.centers, 3),
    covariance: slice(splats.covariances, 6),
    color: [red, green, blue],
    opacity: splats.opacities[index],
    harmonics: Array.from({ length: count }, (_, harmonic) => [0, 1, 2].map((c) => coefficient(harmonic, c))),
  };
}
