import type { Framebuffer } from "../../image/framebuffer.js";
import type { Encoder, PrintStyle } from "./encoder.js";

export interface ExportFormat {
  /** Sized in cells rather than pixels. */
  readonly isText?: boolean;
  /** Holds many frames in one file. */
  readonly isAnimation?: boolean;
  load(): Promise<Encoder>;
}

function frameByFrame(encode: (picture: Framebuffer, style: PrintStyle) => Uint8Array | string): Encoder {
  return async function* ({ frames, draw }, style) {
    for (let frame = 0; frame < frames; frame++) yield encode(await draw(frame), style);
  };
}

const loadText = async (): Promise<Encoder> => (await import("./text.js")).encodeText;

/** By extension. */
export const EXPORT_FORMATS: Readonly<Record<"png" | "ppm" | "svg" | "gif" | "cast" | "ans" | "txt", ExportFormat>> = {
  png: { load: async () => frameByFrame((await import("../../image/png.js")).encodePng) },
  ppm: { load: async () => frameByFrame((await import("../../image/ppm.js")).encodePpm) },
  svg: { load: async () => (await import("./svg.js")).encodeSvg },
  gif: { isAnimation: true, load: async () => (await import("./gif.js")).encodeGif },
  cast: { isText: true, isAnimation: true, load: async () => (await import("./cast.js")).encodeCast },
  ans: { isText: true, load: loadText },
  txt: { isText: true, load: loadText },
};
