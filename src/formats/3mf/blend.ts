/** How the layers of a multi-property group combine. */
export interface Blending {
  /** For each layer after the first, whether it multiplies what is beneath; else it is mixed in by its alpha. */
  readonly multiplies: readonly boolean[];
  /** Whether the first layer is a base material or a mixture, rather than a colour or a texture. */
  readonly hasMaterial: boolean;
}

/**
 * One channel of the result, from that channel of each layer in linear light, by chapter 5 of the materials extension.
 * A material takes no part in the blending: the layers over it are blended first, and then mixed onto it like paint.
 */
export function blendLayers(
  { multiplies, hasMaterial }: Blending,
  values: ArrayLike<number>,
  alphas: ArrayLike<number>,
): number {
  const first = hasMaterial ? 1 : 0;
  let value = values[first];
  let alpha = hasMaterial ? alphas[first] : 1;
  for (let layer = first + 1; layer < values.length; layer++) {
    if (multiplies[layer - 1]) {
      value *= values[layer];
      alpha *= alphas[layer];
    } else {
      value += (values[layer] - value) * alphas[layer];
      alpha += (1 - alpha) * alphas[layer];
    }
  }
  return hasMaterial ? values[0] + (value - values[0]) * alpha : value;
}
