// The modes that show a fact about the surface instead of light on it.
import { Frame } from "../../layout";
import { add, mad, mix, saturate, splat, splatAt } from "../lanes";
import { toLinear } from "../srgb";
import { put, Surface, surface, transformVectors, xAt, yAt, zAt } from "./columns";

function componentColor(component: v128): v128 {
  return toLinear(mad(component, splat(0.5), splat(0.5)));
}

/** The camera's x, y and z as red, green and blue, as in a normal map. */
export function showNormals(bytes: usize): void {
  const shaded = surface(Surface.shaded);
  transformVectors(Frame.toCamera, 0, surface(Surface.normal), shaded, bytes);
  for (let at = shaded; at < shaded + bytes; at += 16)
    put(at, componentColor(xAt(at)), componentColor(yAt(at)), componentColor(zAt(at)));
}

/** Light at the front of the scene's sphere and dark behind its middle, but never a terminal's own white or black. */
export function showDepths(bytes: usize): void {
  const shaded = surface(Surface.shaded);
  transformVectors(Frame.toCamera, 1, surface(Surface.position), shaded, bytes);
  for (let at = shaded; at < shaded + bytes; at += 16) {
    const nearness = saturate(mad(add(zAt(at), splatAt(Frame.sceneDistance)), splat(0.6), splat(0.45)));
    const gray = toLinear(mix(splat(0.14), splat(0.96), nearness));
    put(at, gray, gray, gray);
  }
}
