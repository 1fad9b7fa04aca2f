/** An enum, so that the hot loops get a literal. */
enum Packed {
  one = 511,
}

/** A direction of any length as three signed 10-bit numbers, x lowest. The zero vector gives 0, which means "none". */
export function packNormal(x: number, y: number, z: number): number {
  const scale = Packed.one / Math.sqrt(x * x + y * y + z * z);
  // Truncating after adding 1024 rounds without a branch, and leaves the same ten bits.
  return ((x * scale + 1024.5) & 1023) | (((y * scale + 1024.5) & 1023) << 10) | (((z * scale + 1024.5) & 1023) << 20);
}

export const unpackAxis = (packed: number, axis: number): number => ((packed << (22 - 10 * axis)) >> 22) / Packed.one;
