// The modes that show a fact about the surface instead of light on it.
import { add, mad, mix, saturate, splat, splatAt } from "../lanes";
import { Frame, Hit } from "../layout";
import { toLinear } from "../srgb";
import { hits, put, transformVectors, xAt, yAt, zAt } from "./columns";

function componentColor(component: v128): v128 {
  return toLinear(mad(component, splat(0.5), splat(0.5)));
}

/** The camera's x, y and z as red, green and blue, as in a normal map. */
export function showNormals(count: usize): void {
  const shaded = hits(Hit.shaded);
  transformVectors(Frame.toCamera, 0, hits(Hit.normal), shaded, count);
  for (let at = shaded; at < shaded + 4 * count; at += 16)
    put(at, componentColor(xAt(at)), componentColor(yAt(at)), componentColor(zAt(at)));
}

/** Light at the front of the scene's sphere and dark behind its middle, but never a terminal's own white or black. */
export function showDepths(count: usize): void {
  const shaded = hits(Hit.shaded);
  transformVectors(Frame.toCamera, 1, hits(Hit.position), shaded, count);
  for (let at = shaded; at < shaded + 4 * count; at += 16) {
    const nearness = saturate(mad(add(zAt(at), splatAt(Frame.sceneDistance)), splat(0.6), splat(0.45)));
    const gray = toLinear(mix(splat(0.14), splat(0.96), nearness));
    put(at, gray, gray, gray);
  }
}
