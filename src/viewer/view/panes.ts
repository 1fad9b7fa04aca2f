import { Framebuffer } from "../../image/framebuffer.js";
import type { RenderOptions } from "../../render/options.js";
import type { View } from "./view.js";

/** Calls `draw` for the whole picture, or else once for each of the modes that the view shows side by side. */
export async function drawPanes(
  { sideBySide }: View,
  picture: Framebuffer,
  options: RenderOptions,
  draw: (pane: Framebuffer, options: RenderOptions) => Promise<unknown>,
): Promise<unknown> {
  if (!sideBySide) return draw(picture, options);
  const [first, end] = options.rows ?? [0, picture.height];
  const edge = (index: number): number => Math.round((index * picture.width) / sideBySide.length);
  for (const [index, mode] of sideBySide.entries()) {
    const width = edge(index + 1) - edge(index);
    if (width === 0) continue;
    const pane = new Framebuffer(width, picture.height);
    await draw(pane, { ...options, mode });
    for (let y = first; y < end; y++) {
      picture.pixels.set(pane.pixels.subarray(y * width, (y + 1) * width), y * picture.width + edge(index));
    }
  }
}
