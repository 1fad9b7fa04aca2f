// The job that opens and draws a model for the viewer's thumbnails, so that no file can hold up a key.

import { Renderer } from "../render/renderer.js";
import { MEGABYTE } from "../threads/address-space.js";
import { drawThumbnail, type ThumbnailOf } from "../viewer/features/gallery/thumbnail.js";
import { FEATURES } from "../viewer/features.js";
import { inputAt } from "./inputs.js";
import { statOf, versionOf } from "./paths.js";

/** A scene that takes more of the renderer's memory than this is large. */
const LARGE_BYTES = 64 * MEGABYTE;

const renderer = new Renderer();

export const thumbnailOf: ThumbnailOf = async (location, style, knownVersion, onBegun) => {
  const stats = location.isDemo ? undefined : statOf(location.path);
  const version = versionOf(stats);
  if (version === knownVersion) return undefined;
  if (stats && !stats.isFile()) return { failure: `${location.path}: a pipe is read only when it is opened`, version };
  let wasLarge = false;
  try {
    const input = await inputAt(location);
    onBegun();
    const scene = await input.open({ warn() {}, progress() {} });
    const settings = { ...style.settings, threads: 1 };
    const pixels = await drawThumbnail(
      { renderer, features: FEATURES },
      scene,
      { ...style, settings },
      { progress() {} },
    ).finally(() => {
      wasLarge = renderer.memoryInUse > LARGE_BYTES;
      renderer.forget(scene);
    });
    return { pixels, version, wasLarge };
  } catch (error) {
    // With no version it is tried again, in case the fault was in a file that it names.
    return { failure: (error as Error).message, wasLarge };
  }
};
