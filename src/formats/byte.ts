/** An enum, because the bundler writes its values into the code, whereas it turns a `const` into a variable to load. */
export enum Byte {
  tab = 9,
  lineFeed = 10,
  carriageReturn = 13,
  /** Ctrl+Z, with which DOS ended a text file. */
  endOfFile = 26,
  space = 32,
  hash = 35,
  plus = 43,
  comma = 44,
  minus = 45,
  dot = 46,
  slash = 47,
  zero = 48,
  backslash = 92,
  a = 97,
  e = 101,
  f = 102,
  l = 108,
  n = 110,
  o = 111,
  t = 116,
  v = 118,
}

/** Of an ASCII letter. */
export const lowerCase = (byte: number): number => byte | 0x20;

/** A view of the same memory, for Buffer's methods. */
export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
