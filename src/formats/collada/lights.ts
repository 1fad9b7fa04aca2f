import { toRadians } from "../../math/angle.js";
import * as vec3 from "../../math/vec3.js";
import type { Light } from "../../scene/light.js";
import { punctualLight } from "../punctual-light.js";
import type { XmlNode } from "../xml/document.js";
import { numberOf } from "../xml/reader.js";
import { nameOf } from "./library.js";

/**
 * A light of the common profile, for `pbr` and `pathtrace`. It may fade by any of three laws, so it is given the
 * brightness that its own leaves at `distance`, which is how far it is from the model. Undefined for ambient light.
 */
export function lightOfElement(light: XmlNode, distance: number): Light | undefined {
  const kind = light.find("technique_common")?.children.find(({ name }) => /^(point|spot|directional)$/.test(name));
  if (!kind) return undefined;
  const amountOf = (name: string, standard: number): number => numberOf(kind.find(name)?.text || String(standard));
  // A light of 1 makes a white surface white, which takes pi lux.
  const color = vec3.scale(vec3.at(kind.find("color")?.numbers() ?? [], 0), Math.PI);
  if (kind.name === "directional") return punctualLight(nameOf(light), color, "distant");
  const fading = ["constant", "linear", "quadratic"].reduce(
    (sum, law, power) => sum + amountOf(`${law}_attenuation`, power === 0 ? 1 : 0) * distance ** power,
    0,
  );
  const outer = toRadians(Math.min(180, amountOf("falloff_angle", 180) || 180)) / 2;
  const cone = kind.name === "spot" ? { inner: amountOf("falloff_exponent", 0) > 1 ? 0 : outer, outer } : undefined;
  return punctualLight(nameOf(light), vec3.scale(color, distance ** 2 / fading), cone);
}
