import type { Viewport } from "../../scene/camera.js";

/**
 * What is left of a picture when a panel on the right covers a fraction of its width. It is at least square, since a lens
 * is measured across the narrower side.
 */
export function uncovered(viewport: Viewport, coveredFraction: number): Viewport {
  const { width, height, pixelAspect = 1 } = viewport;
  const left = Math.max(width * (1 - coveredFraction), height / pixelAspect);
  return left < width ? { width: left, height, pixelAspect } : viewport;
}
