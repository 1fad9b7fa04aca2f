import gifenc from "gifenc";
import type { ExportClip } from "./clip.js";
import type { PrintStyle } from "./encoder.js";
import { CLEAR, GifPalette } from "./gif-palette.js";

/** Delays are in hundredths of a second, and browsers stretch any under two to ten. */
const MAX_FPS = 50;
const PALETTE_FRAMES = 12;
const SAMPLES_PER_FRAME = 1 << 16;

/** What happens to a frame before the next is drawn. */
const DISPOSAL = { keep: 1, erase: 2 };

/** A GIF that loops for ever, with one palette for all its frames so that colours do not flicker. */
export async function* encodeGif(
  clip: ExportClip,
  _: PrintStyle,
  warn: (message: string) => void,
): AsyncIterable<Uint8Array> {
  const count = Math.max(1, Math.min(clip.frames, Math.floor((clip.frames * MAX_FPS) / clip.fps)));
  if (count < clip.frames)
    warn(`a GIF shows at most ${MAX_FPS} frames a second, so this one has ${count} in the same time`);
  // Each frame's start is rounded, not its length, so the errors do not add up.
  const startOf = (index: number): number =>
    10 * Math.round(100 * (clip.startOf?.(index) ?? (index * clip.frames) / (count * clip.fps)));

  const palette = new GifPalette(await samplePixels(clip));
  const gif = gifenc.GIFEncoder();
  let kept: Uint8Array | undefined;
  for (let index = 0; index < count; index++) {
    const picture = await clip.draw((index * clip.frames) / count);
    const indices = palette.indicesOf(picture);
    gif.writeFrame(kept ? simplerOver(kept, indices) : indices, picture.width, picture.height, {
      palette: index === 0 ? palette.colors : undefined,
      delay: startOf(index + 1) - startOf(index),
      transparent: clip.isTransparent || index > 0,
      transparentIndex: CLEAR,
      dispose: clip.isTransparent ? DISPOSAL.erase : DISPOSAL.keep,
    });
    if (!clip.isTransparent) kept = indices;
    if (index === count - 1) gif.finish();
    yield gif.bytes();
    gif.stream.reset();
  }
}

/** A frame, or only its changes from the one that is kept under it: whichever has fewer runs, and so packs smaller. */
function simplerOver(kept: Uint8Array, indices: Uint8Array): Uint8Array {
  const changes = indices.slice();
  let runsSaved = 0;
  for (let at = 1; at < indices.length; at++) {
    if (indices[at] === kept[at]) changes[at] = CLEAR;
    runsSaved += Number(indices[at] !== indices[at - 1]) - Number(changes[at] !== changes[at - 1]);
  }
  return runsSaved > 0 ? changes : indices;
}

/** Pixels from all over some frames that are spread through the clip. */
async function samplePixels({ frames, draw }: ExportClip): Promise<Uint32Array> {
  const count = Math.min(frames, PALETTE_FRAMES);
  const samples: number[] = [];
  for (let index = 0; index < count; index++) {
    const { pixels } = await draw(Math.floor((index * frames) / count), true);
    // A step that is not whole keeps the samples from falling in columns.
    const step = Math.max(1, pixels.length / SAMPLES_PER_FRAME + Math.SQRT1_2 - 1);
    for (let at = 0; at < pixels.length; at += step) samples.push(pixels[Math.floor(at)]);
  }
  return Uint32Array.from(samples);
}
