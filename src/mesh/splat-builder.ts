import { COLOR_ONE, HARMONIC_COUNTS, Splats } from "./splats.js";

/** No standard deviation is larger, so that its square is a float32. */
const LARGEST_SIZE = 1e18;
const MOST_COLOR = 0x7fff;

/** Packs splats one at a time: fill in the fields, and call `add`. */
export class SplatBuilder {
  readonly center = new Float64Array(3);
  /** The standard deviation along each of its own axes. */
  readonly scale = new Float64Array(3);
  /** A quaternion of any length: w, x, y, z. */
  readonly rotation = new Float64Array(4);
  /** From the constant harmonic: sRGB, with white at 1. */
  readonly color = new Float64Array(3);
  opacity = 1;
  /** The coefficients of the other harmonics: red, green and blue of the first, then of the second, and so on. */
  readonly harmonics: Float32Array;
  readonly splats: Splats;
  /** Where each of `harmonics` goes among a splat's packed ones. */
  readonly #places: Uint8Array;

  constructor(capacity: number, degree: number) {
    this.splats = new Splats(capacity, degree);
    this.splats.count = 0;
    this.harmonics = new Float32Array(3 * HARMONIC_COUNTS[degree]);
    this.#places = Uint8Array.from(this.harmonics, (_, at) => {
      const harmonic = Math.floor(at / 3);
      return 12 * (harmonic >> 2) + 4 * (at % 3) + (harmonic & 3);
    });
  }

  /** Returns false if the splat's shape, colour or opacity is not a number. It is then kept, but invisible. */
  add(): boolean {
    const { splats, center, scale, color } = this;
    const index = splats.count++;
    for (let axis = 0; axis < 3; axis++) {
      splats.centers[3 * index + axis] = center[axis];
      splats.colors[4 * index + axis] = packColor(color[axis]);
    }
    const size = Math.max(Math.abs(scale[0]), Math.abs(scale[1]), Math.abs(scale[2]));
    const rest = this.#storeCovariance(index) + color[0] + color[1] + color[2] + this.opacity;
    if (!(size <= LARGEST_SIZE && Number.isFinite(rest))) return false;
    splats.sizes[index] = size;
    splats.opacities[index] = Math.min(1, Math.max(0, this.opacity));
    if (splats.harmonicGroups > 0) this.#storeHarmonics(index);
    return true;
  }

  /** R S S^T R^T, for the rotation R and the scaling S. Returns its trace. */
  #storeCovariance(index: number): number {
    const { rotation, scale } = this;
    const w = rotation[0];
    const x = rotation[1];
    const y = rotation[2];
    const z = rotation[3];
    // A quaternion of zeros then turns nothing.
    const twice = 2 / (w * w + x * x + y * y + z * z + 1e-300);
    // The splat's own axes a, b and c, each as long as its standard deviation.
    const ax = scale[0] * (1 - twice * (y * y + z * z));
    const ay = scale[0] * twice * (x * y + w * z);
    const az = scale[0] * twice * (x * z - w * y);
    const bx = scale[1] * twice * (x * y - w * z);
    const by = scale[1] * (1 - twice * (x * x + z * z));
    const bz = scale[1] * twice * (y * z + w * x);
    const cx = scale[2] * twice * (x * z + w * y);
    const cy = scale[2] * twice * (y * z - w * x);
    const cz = scale[2] * (1 - twice * (x * x + y * y));
    const { covariances } = this.splats;
    const at = 6 * index;
    covariances[at] = ax * ax + bx * bx + cx * cx;
    covariances[at + 1] = ax * ay + bx * by + cx * cy;
    covariances[at + 2] = ax * az + bx * bz + cx * cz;
    covariances[at + 3] = ay * ay + by * by + cy * cy;
    covariances[at + 4] = ay * az + by * bz + cy * cz;
    covariances[at + 5] = az * az + bz * bz + cz * cz;
    return covariances[at] + covariances[at + 3] + covariances[at + 5];
  }

  /** Each splat's coefficients are bytes on a scale of their own, which its largest one fills. */
  #storeHarmonics(index: number): void {
    const { harmonics, splats } = this;
    const places = this.#places;
    const packed = splats.harmonics;
    let largest = 0;
    for (let at = 0; at < harmonics.length; at++) largest = Math.max(largest, Math.abs(harmonics[at]));
    if (!(largest > 0 && largest < Infinity)) return;
    const fullScale = Math.ceil(largest * COLOR_ONE);
    splats.colors[4 * index + 3] = Math.min(MOST_COLOR, fullScale);
    const factor = (127 * COLOR_ONE) / fullScale;
    const start = 12 * splats.harmonicGroups * index;
    // Made positive, so that truncating rounds.
    for (let at = 0; at < harmonics.length; at++) packed[start + places[at]] = (harmonics[at] * factor + 256.5) | 0;
  }
}

const packColor = (value: number): number => Math.max(-MOST_COLOR, Math.min(MOST_COLOR, Math.round(value * COLOR_ONE)));
