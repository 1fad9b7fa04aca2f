import { FormatError, type InputFile, type Ranges } from "./reader.js";

/** A file's content by ranges, whether or not it is in memory. */
export function rangesOf({ ranges, bytes }: Pick<InputFile, "ranges" | "bytes">): Ranges {
  return ranges ?? { size: bytes.length, read: async (start, length) => bytes.subarray(start, start + length) };
}

/** For a range that the file is known to have had. It may since have been saved again. */
export async function readExactly(file: InputFile, start: number, length: number): Promise<Uint8Array> {
  const bytes = await rangesOf(file).read(start, length);
  if (bytes.length < length) throw new FormatError(file, "the file is cut short");
  return bytes;
}
