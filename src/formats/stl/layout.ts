import type { Head } from "../head.js";

/**
 * Binary STL: 80 bytes of free text and a count, then 50 bytes for each triangle: a normal and three vertices, as
 * twelve floats, and two bytes that some programs use for a colour.
 */
export const COUNT_AT = 80;
export const HEADER_BYTES = 84;
export const TRIANGLE_BYTES = 50;
export const VERTICES_AT = 12;
export const COLOR_AT = 48;

export const looksLikeStl = (head: Head): boolean => hasBinarySize(head) || hasFacets(head);

/** The only sure sign, since the free text of a binary file often starts with "solid" as a text file does. */
export function hasBinarySize({ bytes, size }: Pick<Head, "bytes" | "size">): boolean {
  return bytes.length >= HEADER_BYTES && size === HEADER_BYTES + TRIANGLE_BYTES * bytes.readUInt32LE(COUNT_AT);
}

function hasFacets({ text }: Head): boolean {
  return /^[ \t]*(facet[ \t]+normal|outer[ \t]+loop|endsolid)/im.test(text) || /^\s*solid\b.*\bendfacet/i.test(text);
}
