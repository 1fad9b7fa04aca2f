// UsdLux's lights, as punctual ones. Intensity is the brightness of a light's surface, unless it is normalized by the area.

import { saturate } from "../../image/color.js";
import { toRadians } from "../../math/angle.js";
import * as vec3 from "../../math/vec3.js";
import type { Light } from "../../scene/light.js";
import { punctualLight } from "../punctual-light.js";
import { asNumber, asNumbers } from "./layer.js";
import type { Prim } from "./prim.js";

type Input = (name: string, standard: number) => number;

/** For each kind: its area, the fraction of that which is seen from in front, and whether it shines only forwards. */
const SHAPES = new Map<string, readonly [area: (input: Input) => number, seen: number, isFlat?: boolean]>([
  ["SphereLight", [(input) => 4 * Math.PI * input("radius", 0.5) ** 2, 1 / 4]],
  ["CylinderLight", [(input) => 2 * Math.PI * input("radius", 0.5) * input("length", 1), 1 / Math.PI]],
  ["DiskLight", [(input) => Math.PI * input("radius", 0.5) ** 2, 1, true]],
  ["RectLight", [(input) => input("width", 1) * input("height", 1), 1, true]],
  ["DistantLight", [(input) => Math.PI * Math.sin(toRadians(input("angle", 0.53)) / 2) ** 2, 1]],
]);

/** Undefined for any other prim. `scale` is that of the prim in the world. */
export function lightOfPrim(prim: Prim, scale: number): Light | undefined {
  const [areaOf, seen = 1, isFlat] = SHAPES.get(prim.type) ?? [];
  if (!areaOf) return undefined;
  // Before USD 21.02 the names had no prefix.
  const given = (name: string) => asNumbers(prim.value(`inputs:${name}`) ?? prim.value(name));
  const input: Input = (name, standard) => asNumber(given(name)[0]) ?? standard;
  const isDistant = prim.type === "DistantLight";
  const area = input("normalize", 0) ? 1 : areaOf(input) * (isDistant ? 1 : scale ** 2) || 1;
  const [red = 1, green = 1, blue = 1] = given("color");
  const strength = input("intensity", isDistant ? 50_000 : 1) * 2 ** input("exposure", 0) * area * seen;
  const outer = toRadians(input("shaping:cone:angle", isFlat ? 90 : 180));
  const inner = outer * (1 - saturate(input("shaping:cone:softness", outer < Math.PI / 2 ? 0 : 1)));
  const cone = outer <= Math.PI / 2 ? { inner, outer } : undefined;
  return punctualLight(prim.name, vec3.scale([red, green, blue], strength), isDistant ? "distant" : cone);
}
