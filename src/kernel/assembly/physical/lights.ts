// Point, spot and directional lights, as glTF defines them.
import { allX, allY, allZ, div, dot, mad, mul, saturate, splat, splatAt, sub } from "../lanes";
import { Bsdf, Light } from "../layout";
import { dotAt, fillColumn, fillVectors, putNormalized, putScaled, xAt, yAt, zAt } from "../shade/columns";
import { bsdfs, complement, squared } from "./lanes";

/** For points at `origins`: fills `Bsdf.toLight` and `lightDistance`, and `radiance` with what arrives. */
export function aimAtLight(light: usize, origins: usize, count: usize): void {
  const source = v128.load(light, Light.source);
  const color = v128.load(light, Light.color);
  if (f32x4.extract_lane(source, 3) === 0) {
    fillVectors(bsdfs(Bsdf.toLight), source, count);
    fillVectors(bsdfs(Bsdf.radiance), color, count);
    fillColumn(bsdfs(Bsdf.lightDistance), splat(Infinity), count);
    return;
  }
  const axis = v128.load(light, Light.spotAxis);
  const radius = splatAt(light + Light.radius);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const x = sub(allX(source), xAt(origins + at));
    const y = sub(allY(source), yAt(origins + at));
    const z = sub(allZ(source), zAt(origins + at));
    const distanceSquared = dot(x, y, z, x, y, z);
    putNormalized(point + Bsdf.toLight, x, y, z);
    v128.store(point, f32x4.sqrt(distanceSquared), Bsdf.lightDistance);
    const alongAxis = f32x4.neg(dotAt(point + Bsdf.toLight, allX(axis), allY(axis), allZ(axis)));
    const inCone = saturate(mad(alongAxis, splatAt(light + Light.spotScale), splatAt(light + Light.spotOffset)));
    const inRange = saturate(complement(squared(mul(distanceSquared, squared(splatAt(light + Light.inverseRange))))));
    const spread = load<bool>(light, Light.fades) ? mad(radius, radius, distanceSquared) : splat(1);
    putScaled(point + Bsdf.radiance, allX(color), allY(color), allZ(color), div(mul(squared(inCone), inRange), spread));
  }
}
