/** A splat fainter than this is not drawn, as in the 3D Gaussian splatting paper. */
export const LEAST_OPACITY = 1 / 255;
/** A splat fainter than this is haze: it is drawn, but not shown as a point, and a view is not fitted to it. */
const CLEAR_OPACITY = 0.1;

/** The number in `Splats.colors` that stands for 1. */
export const COLOR_ONE = 4096;
/** By degree: how many spherical harmonics follow the constant one. */
export const HARMONIC_COUNTS = [0, 3, 8, 15] as const;

/** Anisotropic Gaussians, as 3D Gaussian splatting trains them. They must not change once a `SplatSet` has them. */
export class Splats {
  /** x, y and z of each. */
  readonly centers: Float32Array;
  /** xx, xy, xz, yy, yz and zz of each. */
  readonly covariances: Float32Array;
  /** The standard deviation along the longest axis. */
  readonly sizes: Float32Array;
  readonly opacities: Float32Array;
  /** Red, green and blue from the constant harmonic, in sRGB, and the coefficient that 127 in `harmonics` stands for. */
  readonly colors: Int16Array;
  /** For each splat, `harmonicGroups` times: four coefficients for red, the same four for green, and for blue. */
  readonly harmonics: Int8Array;
  readonly harmonicGroups: number;
  /** Whether training made each splat fainter by as much as the screen's filter spread it, as Mip-Splatting does. */
  isAntialiased = false;

  constructor(
    /** How many are in use, from the start of each array. */
    public count: number,
    degree: number,
  ) {
    this.harmonicGroups = Math.ceil(HARMONIC_COUNTS[degree] / 4);
    this.centers = new Float32Array(3 * count);
    this.covariances = new Float32Array(6 * count);
    this.sizes = new Float32Array(count);
    this.opacities = new Float32Array(count);
    this.colors = new Int16Array(4 * count);
    this.harmonics = new Int8Array(12 * this.harmonicGroups * count);
  }

  /** The indices of those that are at least this opaque. */
  select(leastOpacity: number): Uint32Array {
    const { opacities, count } = this;
    const indices = new Uint32Array(count);
    let selected = 0;
    for (let index = 0; index < count; index++) if (opacities[index] >= leastOpacity) indices[selected++] = index;
    return indices.subarray(0, selected);
  }

  /** The indices of those that are more than haze or, where all is haze, of all that are drawn. */
  selectClear(): Uint32Array {
    const clear = this.select(CLEAR_OPACITY);
    return clear.length > 0 ? clear : this.select(LEAST_OPACITY);
  }
}
