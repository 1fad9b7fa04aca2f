// All that sends real pixels. A terminal loads it only when it has some to send.
import { TextScreen } from "../screen.js";
import { PixelLayer } from "./layers.js";
import type { ImageStyle } from "./protocols.js";

export { SharpSender } from "./sharp-sender.js";

export const newLayer = (style: ImageStyle): PixelLayer => new PixelLayer(style);

/** A terminal's whole screen, as it was last sent, in any set of glyphs. */
export class Screen extends TextScreen {
  override newLayer = newLayer;
}
