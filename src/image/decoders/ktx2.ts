// KTX2 textures that are packed with Basis Universal, as ETC1S or UASTC. The build copies the transcoder to dist/.
import { createRequire } from "node:module";
import type { Bitmap } from "../framebuffer.js";
import { emscriptenDecoder } from "./emscripten.js";
import { UnsupportedFeature } from "./faults.js";

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (
    bytes: Uint8Array,
  ) => {
    isValid(): boolean;
    startTranscoding(): boolean;
    /** After `into`: the level, layer and face, the format, flags, and two channels for formats that pick some. */
    transcodeImage(into: Uint8Array, ...settings: number[]): boolean;
    close(): void;
    delete(): void;
  };
}

enum Header {
  format = 12,
  width = 20,
  height = 24,
}

/** Vulkan's VK_FORMAT_UNDEFINED, which both Basis formats state. */
const BASIS_FORMAT = 0;
/** The transcoder's name for four bytes a pixel. */
const RGBA32 = 13;

const withTranscoder = emscriptenDecoder(async (settings) => {
  const transcoder: Transcoder = await createRequire(import.meta.url)("#dist/basis_transcoder.cjs")(settings);
  transcoder.initializeBasis();
  return transcoder;
}, "#dist/basis_transcoder.wasm");

export function readSize(bytes: Buffer): [number, number] {
  if (bytes.readUInt32LE(Header.format) !== BASIS_FORMAT) {
    throw new UnsupportedFeature("a format other than ETC1S or UASTC");
  }
  return [bytes.readUInt32LE(Header.width), bytes.readUInt32LE(Header.height)];
}

/** Only the finest level is read, since the renderer makes mipmaps of its own. */
export function decode(bytes: Buffer): Promise<Bitmap> {
  const [width, height] = readSize(bytes);
  return withTranscoder(({ KTX2File }) => {
    const file = new KTX2File(new Uint8Array(bytes));
    try {
      if (!file.isValid() || !file.startTranscoding()) return null;
      const data = new Uint8Array(4 * width * height);
      return file.transcodeImage(data, 0, 0, 0, RGBA32, 0, -1, -1) ? { width, height, data } : null;
    } finally {
      file.close();
      file.delete();
    }
  });
}
