import { type Color, scaleColor } from "../image/color.js";
import { Light, type PhysicalLight } from "../scene/light.js";
import { FARTHEST } from "./limits.js";

/**
 * A file's light, which shines along its -z if it is distant or has a cone. `emitted` is in lux or candela. Undefined if
 * that is nothing, or is damaged.
 */
export function punctualLight(
  name: string,
  emitted: Color,
  kind?: "distant" | PhysicalLight["cone"],
): Light | undefined {
  const intensity = Math.max(...emitted);
  if (!(intensity > 0 && intensity <= FARTHEST)) return undefined;
  const settings = { name, color: scaleColor(emitted, 1 / intensity), intensity };
  if (kind === "distant") return new Light({ ...settings, direction: [0, 0, -1], physical: {} });
  return new Light({ ...settings, physical: { cone: kind } });
}
