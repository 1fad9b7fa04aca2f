import type { Pixels } from "./patch.js";
import { zlib } from "./zlib.js";

/** The protocol's limit on the base64 text in one escape sequence. */
const CHUNK = 4096;

/** Commands of kitty's graphics protocol that show RGBA pixels at the cursor. `keys` are more of its control keys, and `level` is zlib's. */
export function kittyImage({ pixels, width }: Pixels, keys: string, level = 1): string[] {
  const payload = zlib().deflateSync(pixels, { level }).toString("base64");
  const commands: string[] = [];
  for (let at = 0; at < payload.length; at += CHUNK) {
    const header = at === 0 ? `a=T,f=32,o=z,s=${width},v=${pixels.length / width},${keys},` : "";
    // With q=2 the terminal sends no reply.
    commands.push(`\x1b_G${header}q=2,m=${at + CHUNK < payload.length ? 1 : 0};${payload.slice(at, at + CHUNK)}\x1b\\`);
  }
  return commands;
}

/** A command for RGBA pixels that are in a temporary file, which the terminal deletes once it has read it. */
export const kittyFile = (path: string, { pixels, width }: Pixels, keys: string): string =>
  `\x1b_Gf=32,t=t,s=${width},v=${pixels.length / width},${keys};${Buffer.from(path).toString("base64")}\x1b\\`;

/** Removes an image from the screen and from the terminal's memory. */
export const deleteKittyImage = (id: number): string => `\x1b_Ga=d,d=I,i=${id},q=2\x1b\\`;
