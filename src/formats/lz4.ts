/** One block of LZ4: runs of literal bytes, each followed by a copy of earlier output. Returns the length, unless it is damaged. */
export function unpackLz4(block: Uint8Array, output: Uint8Array): number | undefined {
  let [from, to] = [0, 0];
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more; more = block[from++] === 255) length += block[from];
    return length;
  };
  while (from < block.length) {
    const token = block[from++];
    const literals = lengthFrom(token >> 4);
    if (!(from + literals <= block.length && to + literals <= output.length)) return undefined;
    for (const end = to + literals; to < end; ) output[to++] = block[from++];
    if (from === block.length) break;
    const back = block[from++] + 256 * block[from++];
    const end = to + 4 + lengthFrom(token & 15);
    if (!(back > 0 && back <= to && end <= output.length)) return undefined;
    for (; to < end; to++) output[to] = output[to - back];
  }
  return to;
}
