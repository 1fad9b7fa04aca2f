import { createRequire } from "node:module";

/** The protocol's limit on the base64 text in one escape sequence. */
const CHUNK = 4096;

/** Commands of kitty's graphics protocol that show RGBA pixels at the cursor. `keys` are more of its control keys. */
export function kittyImage(pixels: Uint32Array, width: number, keys: string): string {
  // Not imported, because start-up would load it for every terminal.
  const { deflateSync }: typeof import("node:zlib") = createRequire(import.meta.url)("node:zlib");
  const payload = deflateSync(pixels, { level: 1 }).toString("base64");
  let commands = "";
  for (let at = 0; at < payload.length; at += CHUNK) {
    const header = at === 0 ? `a=T,f=32,o=z,s=${width},v=${pixels.length / width},${keys},` : "";
    // With q=2 the terminal sends no reply.
    commands += `\x1b_G${header}q=2,m=${at + CHUNK < payload.length ? 1 : 0};${payload.slice(at, at + CHUNK)}\x1b\\`;
  }
  return commands;
}

/** Removes an image from the screen and from the terminal's memory. */
export const deleteKittyImage = (id: number): string => `\x1b_Ga=d,d=I,i=${id},q=2\x1b\\`;
