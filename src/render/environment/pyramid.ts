// An environment as a quadtree of patches, which lets a blur take distant patches in large lumps.
import { directionAt, FloatImage } from "./octahedral.js";

/** Each patch is seven numbers: its mean direction, its solid angle, and its light times that. */
export const PATCH = 7;
/** A patch is taken whole if it is narrower than this fraction of its distance from the lobe's middle, or of the lobe. */
const OPENING = 0.45;
/** A coarser level's patches curve too far to stand in for their parts. */
const COARSEST = 3;

export class Pyramid {
  /** Level n has 2^n patches along each side. */
  readonly levels: Float32Array[] = [];
  readonly #stack = new Int32Array(512);

  /** The image's side is a power of two. */
  constructor(image: FloatImage) {
    const finest = Math.log2(image.side);
    this.levels[finest] = patchesOf(image);
    for (let level = finest - 1; level >= 0; level--) this.levels[level] = merge(this.levels[level + 1], 2 ** level);
  }

  /** The mean light over each patch of a level. */
  imageOf(level: number): FloatImage {
    const [patches, image] = [this.levels[level], new FloatImage(2 ** level)];
    for (let y = 0, from = 0; y < image.side; y++) {
      for (let x = 0; x < image.side; x++, from += PATCH) {
        for (let channel = 0; channel < 3; channel++) {
          image.texels[image.at(x, y) + channel] = patches[from + 4 + channel] / patches[from + 3];
        }
      }
    }
    return image.foldBorder();
  }

  /** The environment as GGX mirrors it when seen head on. At roughness 1 that lobe is the cosine, as a matte surface's is. */
  blurred(side: number, roughness: number): FloatImage {
    const image = new FloatImage(side);
    const direction = new Float64Array(3);
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        directionAt((x + 0.5) / side, (y + 0.5) / side, direction);
        this.#gather(direction, roughness ** 4, image.texels, image.at(x, y));
      }
    }
    return image.foldBorder();
  }

  #gather(direction: Float64Array, alphaSquared: number, texels: Float32Array, to: number): void {
    const { levels } = this;
    const stack = this.#stack;
    const finest = levels.length - 1;
    let top = 0;
    for (let patch = 0; patch < 4 ** COARSEST; patch++) stack[top++] = (patch << 4) | COARSEST;
    let red = 0;
    let green = 0;
    let blue = 0;
    let total = 0;
    while (top > 0) {
      const level = stack[--top] & 15;
      const patch = stack[top] >> 4;
      const patches = levels[level];
      const at = PATCH * patch;
      const cosine = direction[0] * patches[at] + direction[1] * patches[at + 1] + direction[2] * patches[at + 2];
      const solidAngle = patches[at + 3];
      // About the square of the angle to the patch, plus that of the lobe's width.
      const gap = 2 - 2 * cosine + 4 * alphaSquared;
      if (level < finest && solidAngle > OPENING * OPENING * gap) {
        const first = ((patch >> level) << (level + 2)) + 2 * (patch & ((1 << level) - 1));
        for (let child = 0; child < 4; child++) {
          stack[top++] = ((first + (child & 1) + ((child >> 1) << (level + 1))) << 4) | (level + 1);
        }
      } else if (cosine > 0) {
        const spread = 1 + 0.5 * (1 + cosine) * (alphaSquared - 1);
        const weight = cosine / (spread * spread);
        red += weight * patches[at + 4];
        green += weight * patches[at + 5];
        blue += weight * patches[at + 6];
        total += weight * solidAngle;
      }
    }
    texels[to] = red / total;
    texels[to + 1] = green / total;
    texels[to + 2] = blue / total;
  }
}

function patchesOf(image: FloatImage): Float32Array {
  const { side, texels } = image;
  const patches = new Float32Array(PATCH * side * side);
  const direction = new Float64Array(3);
  for (let y = 0, to = 0; y < side; y++) {
    for (let x = 0; x < side; x++, to += PATCH) {
      const solidAngle = directionAt((x + 0.5) / side, (y + 0.5) / side, direction) / (side * side);
      patches[to + 3] = solidAngle;
      for (let part = 0, from = image.at(x, y); part < 3; part++) {
        patches[to + part] = direction[part];
        patches[to + 4 + part] = texels[from + part] * solidAngle;
      }
    }
  }
  return patches;
}

function merge(finer: Float32Array, side: number): Float32Array {
  const patches = new Float32Array(PATCH * side * side);
  for (let y = 0, to = 0; y < side; y++) {
    for (let x = 0; x < side; x++, to += PATCH) {
      for (let child = 0; child < 4; child++) {
        const from = PATCH * ((2 * y + (child >> 1)) * 2 * side + 2 * x + (child & 1));
        for (let part = 0; part < PATCH; part++)
          patches[to + part] += finer[from + part] * (part < 3 ? finer[from + 3] : 1);
      }
      const length = Math.sqrt(patches[to] ** 2 + patches[to + 1] ** 2 + patches[to + 2] ** 2) || 1;
      for (let part = 0; part < 3; part++) patches[to + part] /= length;
    }
  }
  return patches;
}
