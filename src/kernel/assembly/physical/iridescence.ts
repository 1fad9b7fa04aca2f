// A thin film over the base, by Belcour and Barla's model, as in glTF. Light that has crossed the film and come back
// interferes with light that its top reflects. The reflectance is found for the angle of the ray, and then stated as
// the f0 for which Schlick's formula gives that, so the rest of the specular lobe is as it was.

import { add, clamp, div, exp2, greater, mad, mix, mul, negateWhere, saturate, splat, splatAt, sub } from "../lanes";
import { Bsdf, COLUMN, Hit, Material } from "../layout";
import { hits, put, yAt } from "../shade/columns";
import { bsdfs, complement, fifthPower, halfTurnSine, squared } from "./lanes";
import { findScalar, sampleSlot, TexelChannel } from "./slots";

/** Changes `Bsdf.f0` and `f90`, which are those of the part that is not metal, and `Bsdf.metalF0`. */
export function addThinFilm(material: usize, count: usize): void {
  const amounts = bsdfs(Bsdf.pdf);
  findScalar(amounts, Material.iridescence, Material.iridescenceTexture, TexelChannel.red);
  const isMapped = sampleSlot(Material.iridescenceThicknessTexture);
  const thinnest = splatAt(material + Material.iridescenceThinnest);
  const ior = greater(splat(1), splatAt(material + Material.iridescenceIor));
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const point = bsdfs(0) + at;
    const fraction = isMapped ? yAt(hits(Hit.texel) + at) : splat(1);
    const thickness = mix(thinnest, splatAt(material + Material.iridescenceThickness), fraction);
    const amount = v128.and(v128.load(amounts + at), f32x4.gt(thickness, splat(0)));
    const facing = v128.load(point, Bsdf.facing);
    const inFilm = f32x4.sqrt(complement(div(complement(squared(facing)), squared(ior))));
    const detour = mul(mul(add(ior, ior), thickness), inFilm);
    putInterference(point + Bsdf.value, detour);
    putInterference(point + Bsdf.lookUp, add(detour, detour));
    for (let channel: usize = 0; channel < 3 * COLUMN; channel += COLUMN) {
      coverChannel(point, channel, Bsdf.f0, ior, inFilm, amount);
      coverChannel(point, channel, Bsdf.metalF0, ior, inFilm, amount);
    }
    v128.store(point, mix(v128.load(point, Bsdf.f90), splat(1), amount), Bsdf.f90);
  }
}

/** A Gaussian part of a colour-matching function, in the Fourier domain. `detour` is in nanometres. */
function fringes(detour: v128, height: f32, wavesPerNanometre: f32, fading: f32): v128 {
  const waves = mul(detour, splat(wavesPerNanometre));
  const cosine = mad(squared(halfTurnSine(sub(waves, f32x4.nearest(waves)))), splat(-2), splat(1));
  return mul(mul(splat(height), cosine), exp2(mul(squared(detour), splat(-fading))));
}

function weighted(x: v128, y: v128, z: v128, ofX: f32, ofY: f32, ofZ: f32): v128 {
  return mad(x, splat(ofX), mad(y, splat(ofY), mul(z, splat(ofZ))));
}

/** The cosine of the phase between two waves, averaged over the spectrum as the eye sees it, in linear RGB. */
function putInterference(to: usize, detour: v128): void {
  const x = add(fringes(detour, 0.8466, 1.681e-3, 2.465e-7), fringes(detour, 0.1539, 2.2399e-3, 2.579e-7));
  const y = fringes(detour, 1.0002, 1.7953e-3, 5.299e-7);
  const z = fringes(detour, 1.0011, 2.2084e-3, 3.766e-7);
  put(
    to,
    weighted(x, y, z, 3.2405, -1.5371, -0.4985),
    weighted(x, y, z, -0.9693, 1.876, 0.0416),
    weighted(x, y, z, 0.0556, -0.204, 1.0572),
  );
}

function schlick(from: v128, to: v128, cosine: v128): v128 {
  return mix(squared(div(sub(to, from), add(to, from))), splat(1), fifthPower(complement(cosine)));
}

/** Airy's sum, to its second term. The interference for one crossing and for two is in `Bsdf.value` and `lookUp`. */
function coverChannel(point: usize, channel: usize, column: usize, ior: v128, inFilm: v128, amount: v128): void {
  const f0 = v128.load(point + column + channel);
  const facing = v128.load(point, Bsdf.facing);
  const root = f32x4.sqrt(clamp(f0, splat(0), splat(0.9999)));
  const baseIor = div(add(splat(1), root), complement(root));
  const top = schlick(splat(1), ior, facing);
  const bottom = schlick(ior, baseIor, inFilm);
  const both = clamp(mul(top, bottom), splat(1e-5), splat(0.9999));
  const returned = div(mul(squared(complement(top)), bottom), complement(both));
  // A wave that is reflected by a denser medium is turned over.
  const once = negateWhere(f32x4.ge(baseIor, ior), mul(f32x4.sqrt(both), v128.load(point + Bsdf.value + channel)));
  const waves = mad(both, v128.load(point + Bsdf.lookUp + channel), once);
  const reflectance = mad(add(waves, waves), sub(returned, complement(top)), add(top, returned));
  const grazing = fifthPower(complement(facing));
  v128.store(point + column + channel, mix(f0, saturate(div(sub(reflectance, grazing), complement(grazing))), amount));
}
