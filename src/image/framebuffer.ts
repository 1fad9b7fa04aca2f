import { wholeNumberFrom } from "../arguments/check.js";

/** Pixels as sRGB bytes in the order red, green, blue, alpha. Row 0 is the top; alpha is not premultiplied. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** Whether any pixel is less than opaque. */
export function hasTransparency({ data }: Bitmap): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] < 255) return true;
  return false;
}

/** A bitmap to render into. Alpha is the fraction of a pixel that something covers. */
export class Framebuffer implements Bitmap {
  readonly data: Uint8Array;
  /** The same memory, one number a pixel: 0xaabbggrr. */
  readonly pixels: Uint32Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint32Array(wholeNumberFrom(width, "width") * wholeNumberFrom(height, "height"));
    this.data = new Uint8Array(this.pixels.buffer);
  }

  pixelAt(x: number, y: number): [red: number, green: number, blue: number, alpha: number] {
    const at = 4 * (y * this.width + x);
    return [this.data[at], this.data[at + 1], this.data[at + 2], this.data[at + 3]];
  }
}

/** Copies a picture into a larger one, within which it must lie. */
export function paste({ pixels, width, height }: Framebuffer, into: Framebuffer, left: number, top: number): void {
  for (let y = 0; y < height; y++) {
    into.pixels.set(pixels.subarray(y * width, (y + 1) * width), (top + y) * into.width + left);
  }
}

/** The picture at another size, by the nearest pixel. At the same size it is the picture itself. */
export function resized(picture: Framebuffer, width: number, height: number): Framebuffer {
  if (width === picture.width && height === picture.height) return picture;
  const other = new Framebuffer(width, height);
  stretchInto(picture, other);
  return other;
}

/** Fills a picture with one of another size, taking the nearest pixel for each. */
export function stretchInto(from: Pick<Framebuffer, "width" | "height" | "pixels">, into: Framebuffer): void {
  const across = from.width / into.width;
  for (let y = 0; y < into.height; y++) {
    const source = Math.floor(((y + 0.5) * from.height) / into.height) * from.width;
    const to = y * into.width;
    for (let x = 0; x < into.width; x++) into.pixels[to + x] = from.pixels[source + Math.floor((x + 0.5) * across)];
  }
}

/** A picture that is at rest, drawn again in finer pixels. */
export interface SharpPicture {
  /** It is never changed. */
  readonly picture: Framebuffer;
  /** The same object for pictures that only improve on each other, as those of a path tracer do. */
  readonly still: object;
}
