// 3D Gaussian splatting by the book, in doubles: every splat at every pixel, with nothing packed or skipped.
import { mat4 } from "../../../src/index.js";
import { axesOf, unit } from "../../support/splats.js";

const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));

/** The associated Legendre function, with the Condon-Shortley phase. */
function legendre(l, m, z) {
  if (l < m) return 0;
  if (l === m) return m === 0 ? 1 : -(2 * m - 1) * Math.sqrt(1 - z * z) * legendre(m - 1, m - 1, z);
  return ((2 * l - 1) * z * legendre(l - 1, m, z) - (l + m - 1) * legendre(l - 2, m, z)) / (l - m);
}

/** The real spherical harmonic number l (l + 1) + m, from its definition. */
function harmonic(number, [x, y, z]) {
  const l = Math.floor(Math.sqrt(number));
  const m = number - l * (l + 1);
  const order = Math.abs(m);
  const norm = Math.sqrt(((2 * l + 1) * factorial(l - order)) / (4 * Math.PI * factorial(l + order)));
  const around = m === 0 ? 1 : Math.SQRT2 * (m > 0 ? Math.cos : Math.sin)(order * Math.atan2(y, x));
  return norm * legendre(l, order, z) * around;
}

function project(splat, world, camera, size, cutsTails) {
  const onScreen = (point) => camera.project(mat4.transformPoint(world.matrix, point), size);
  const [x, y, depth] = onScreen(splat.center);
  // The Jacobian applied to each axis, by a finite difference.
  const steps = axesOf(splat).map((axis) => {
    const moved = onScreen(splat.center.map((value, i) => value + 1e-6 * axis[i]));
    return [(moved[0] - x) * 1e6, (moved[1] - y) * 1e6];
  });
  const [xx, xy, yy] = ["00", "01", "11"].map(([i, j]) => steps.reduce((sum, step) => sum + step[i] * step[j], 0));
  const determinant = (xx + 0.3) * (yy + 0.3) - xy * xy;
  const peak = splat.opacity * Math.sqrt((xx * yy - xy * xy) / determinant);
  const alphaAt = (dx, dy) => {
    const power = ((yy + 0.3) * dx * dx - 2 * xy * dx * dy + (xx + 0.3) * dy * dy) / determinant;
    const alpha = Math.min(0.99, peak * Math.exp(-power / 2));
    return cutsTails && power > 9 && alpha < 1 / 255 ? 0 : alpha;
  };
  const [eye, target] = [camera.world.position, camera.target].map((at) => mat4.transformPoint(world.inverse, at));
  const direction = unit((camera.orthographic ? target : splat.center).map((value, i) => value - eye[i]));
  const color = splat.color.map((level, channel) =>
    Math.max(
      0,
      splat.harmonics.reduce((sum, rgb, at) => sum + rgb[channel] * harmonic(at + 1, direction), level),
    ),
  );
  return { x, y, depth, alphaAt, color };
}

/** The bytes of the picture over an sRGB background. `placings` are pairs of some splats and their object.
 * `cutsTails` leaves out what is past both of the paper's limits, which shows only where hundreds of tails add up. */
export function referencePicture(placings, camera, size, { background = [0, 0, 0], cutsTails = false } = {}) {
  const projected = placings
    .flatMap(([splats, { world }]) => splats.map((splat) => project(splat, world, camera, size, cutsTails)))
    .sort((a, b) => a.depth - b.depth);
  const data = new Uint8ClampedArray(4 * size.width * size.height).fill(255);
  for (let pixel = 0; pixel < size.width * size.height; pixel++) {
    const sums = [0, 0, 0];
    let transmittance = 1;
    for (const { x, y, alphaAt, color } of projected) {
      const alpha = alphaAt((pixel % size.width) + 0.5 - x, Math.floor(pixel / size.width) + 0.5 - y);
      for (let channel = 0; channel < 3; channel++) sums[channel] += color[channel] * alpha * transmittance;
      transmittance *= 1 - alpha;
    }
    data.set(
      sums.map((sum, channel) => 255 * (sum + transmittance * background[channel])),
      4 * pixel,
    );
  }
  return { data };
}
