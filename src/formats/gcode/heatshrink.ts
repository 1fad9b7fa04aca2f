/** The longest match has 2 ** this many bytes, in both forms that binary G-code uses. */
const LENGTH_BITS = 4;

/**
 * Heatshrink is LZSS, in bits from the most significant: a 1 and a byte, or a 0, a distance and a length, each less one.
 * Returns at most `size` bytes. The window starts as zeros.
 */
export function unshrink(packed: Uint8Array, windowBits: number, size: number): Uint8Array {
  const output = new Uint8Array(size);
  const matchBits = 1 + windowBits + LENGTH_BITS;
  const bitCount = 8 * packed.length;
  let length = 0;
  for (let bit = 0; length < size; ) {
    const at = bit >>> 3;
    const ahead = ((packed[at] << 24) | (packed[at + 1] << 16) | (packed[at + 2] << 8)) << (bit & 7);
    const isLiteral = ahead < 0;
    bit += isLiteral ? 9 : matchBits;
    if (bit > bitCount) break;
    if (isLiteral) {
      output[length++] = ahead >>> 23;
      continue;
    }
    const match = ahead >>> (32 - matchBits);
    const distance = (match >>> LENGTH_BITS) + 1;
    const end = Math.min(size, length + (match & (2 ** LENGTH_BITS - 1)) + 1);
    for (; length < end; length++) output[length] = length < distance ? 0 : output[length - distance];
  }
  return output.subarray(0, length);
}
