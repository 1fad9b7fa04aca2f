import type { Bitmap } from "./framebuffer.js";

/** A binary PPM. The format has no alpha, so draw the picture on a background. */
export function encodePpm({ width, height, data }: Bitmap): Uint8Array {
  const header = new TextEncoder().encode(`P6\n${width} ${height}\n255\n`);
  const file = new Uint8Array(header.length + 3 * width * height);
  file.set(header);
  for (let from = 0, to = header.length; to < file.length; from += 4, to += 3) {
    file[to] = data[from];
    file[to + 1] = data[from + 1];
    file[to + 2] = data[from + 2];
  }
  return file;
}
