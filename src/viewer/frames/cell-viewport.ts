import type { Color } from "../../image/color.js";
import type { Viewport } from "../../scene/camera.js";
import type { SharpSize } from "./sharpening.js";

/** The picture's size, in pixels and in cells. */
export interface CellViewport extends Viewport {
  readonly columns: number;
  readonly rows: number;
}

/** All that a picture and its text need to know of the window that they are for. */
export interface ScreenFormat {
  readonly viewport: CellViewport;
  /** The window has one more row, under the picture. */
  readonly hasStatusRow: boolean;
  /** The colour behind the picture, where that is known. */
  readonly backdrop: Color | undefined;
  /** With this, a shot that is at rest is drawn again, and the animator has it as its `sharp`. */
  readonly sharpSize?: SharpSize;
}
