import type { Color } from "../image/color.js";
import { type ColorLike, colorFrom } from "../image/color-from.js";
import { type NodeSettings, SceneNode } from "./node.js";

export interface LabelSettings extends NodeSettings {
  readonly color?: ColorLike;
}

/** Text that is pinned to a point of the scene. The viewer writes it over the picture, in the terminal's own letters. */
export class Label extends SceneNode {
  text: string;
  /** The terminal's own by default. */
  color: Color | undefined;

  constructor(text: string, { color, ...place }: LabelSettings = {}) {
    super(place);
    this.text = text;
    this.color = color === undefined ? undefined : colorFrom(color, "color");
  }
}
