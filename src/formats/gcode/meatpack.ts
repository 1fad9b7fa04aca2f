import { Byte } from "../byte.js";

/** The characters that fit in four bits. With spaces left out of the text, E takes the place of the space. */
const WITH_SPACES = Buffer.from("0123456789. \nGX");
const WITHOUT_SPACES = Buffer.from("0123456789.E\nGX");
/** In place of a character: it follows as a whole byte. */
const WHOLE = 15;
/** Twice in a row, it comes before a command. */
const SIGNAL = 0xff;

enum Command {
  keepSpaces = 246,
  dropSpaces = 247,
  reset = 249,
  stopPacking = 250,
  startPacking = 251,
}

/** MeatPack holds two characters in a byte, the first in its low half. */
export function unpackMeat(packed: Uint8Array): Uint8Array {
  const text = new Uint8Array(2 * packed.length);
  let [length, isPacking, characters] = [0, false, WITH_SPACES];
  for (let at = 0; at < packed.length; ) {
    const byte = packed[at++];
    if (byte === SIGNAL && packed[at] === SIGNAL) {
      const command = packed[at + 1];
      at += 2;
      if (command === Command.startPacking) isPacking = true;
      if (command === Command.stopPacking || command === Command.reset) isPacking = false;
      if (command === Command.dropSpaces) characters = WITHOUT_SPACES;
      if (command === Command.keepSpaces || command === Command.reset) characters = WITH_SPACES;
    } else if (isPacking) {
      const first = (byte & 15) === WHOLE ? packed[at++] : characters[byte & 15];
      text[length++] = first;
      // Each line starts a byte, so what follows a line's end is padding.
      if (first !== Byte.lineFeed) text[length++] = byte >> 4 === WHOLE ? packed[at++] : characters[byte >> 4];
    } else text[length++] = byte;
  }
  return text.subarray(0, length);
}
