/**
 * Binary STL: 80 bytes of free text and a count, then 50 bytes for each triangle: a normal and three vertices, as
 * twelve floats, and two bytes that some programs use for a colour.
 */
export const COUNT_AT = 80;
export const HEADER_BYTES = 84;
export const TRIANGLE_BYTES = 50;
export const VERTICES_AT = 12;
export const COLOR_AT = 48;

/** The only sure sign, since the free text of a binary file often starts with "solid" as a text file does. */
export function hasBinaryStlSize(bytes: Buffer): boolean {
  return bytes.length >= HEADER_BYTES && bytes.length === HEADER_BYTES + TRIANGLE_BYTES * bytes.readUInt32LE(COUNT_AT);
}

/** `head` is the start of the file, read as Latin-1. */
export function looksLikeTextStl(head: string): boolean {
  return /^(\xef\xbb\xbf)?[ \t]*(facet[ \t]+normal|outer[ \t]+loop|endsolid)/im.test(head);
}
