import type { Viewport } from "../../scene/camera.js";

/** The picture's size, in pixels and in cells. */
export interface CellViewport extends Viewport {
  readonly columns: number;
  readonly rows: number;
}
