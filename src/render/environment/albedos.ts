// The fraction of all light that a lobe sends back along a ray, by the ray's cosine and the lobe's roughness.
import { NARROWEST_SHEEN } from "../../kernel/layout.js";
import { FloatImage } from "./octahedral.js";

const SIDE = 16;
/** Directions are taken from a grid of so many rings by so many spokes, over the half that symmetry leaves. */
const RINGS = 24;
const SPOKES = 8;

/**
 * u is the square root of the cosine, since albedo changes fastest at grazing angles, and v is the roughness. Red and
 * green are what GGX returns for f0 and for f90, and blue is what sheen returns.
 */
export function tabulateAlbedos(): FloatImage {
  const table = new FloatImage(SIDE);
  const { texels } = table;
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      const [cosine, alpha] = [((x + 0.5) / SIDE) ** 2, ((y + 0.5) / SIDE) ** 2];
      addMicrofacetAlbedos(cosine, alpha, texels, table.at(x, y));
      texels[table.at(x, y) + 2] = sheenAlbedo(cosine, Math.max(NARROWEST_SHEEN, alpha));
    }
  }
  // The border carries each row and column on in a straight line.
  const extend = (to: number, step: number): void => {
    for (let at = to; at < to + 3; at++) texels[at] = 2 * texels[at + step] - texels[at + 2 * step];
  };
  const row = table.at(0, 1) - table.at(0, 0);
  for (let y = 0; y < SIDE; y++) {
    extend(table.at(-1, y), 4);
    extend(table.at(SIDE, y), -4);
  }
  for (let x = -1; x <= SIDE; x++) {
    extend(table.at(x, -1), row);
    extend(table.at(x, SIDE), -row);
  }
  return table;
}

const SPOKE_COSINES = Array.from({ length: SPOKES }, (_, spoke) => Math.cos((Math.PI * (spoke + 0.5)) / SPOKES));

/** Over the microfacets that the eye can see, found as the path tracer finds them. The normal is +z, and the eye is in y = 0. */
function addMicrofacetAlbedos(cosine: number, alpha: number, texels: Float32Array, to: number): void {
  const sine = Math.sqrt(1 - cosine * cosine);
  const root = (z: number): number => Math.sqrt(alpha * alpha + (1 - alpha * alpha) * z * z);
  const eyeX = (alpha * sine) / root(cosine);
  const eyeZ = cosine / root(cosine);
  for (let ring = 0; ring < RINGS; ring++) {
    // Rings crowd towards the rim of the cap, where the steep microfacets are that lose light.
    const along = (ring + 0.5) / RINGS;
    const height = along * along * (1 + eyeZ) - eyeZ;
    const radius = Math.sqrt(1 - height * height);
    for (const spoke of SPOKE_COSINES) {
      const x = alpha * (eyeX + radius * spoke);
      const z = eyeZ + height;
      const length = Math.sqrt(x * x + alpha * alpha * radius * radius * (1 - spoke * spoke) + z * z);
      const incidence = (sine * x + cosine * z) / length;
      const lit = (2 * incidence * z) / length - cosine;
      if (lit <= 0) continue;
      const unshadowed = (lit * (cosine + root(cosine))) / (lit * root(cosine) + cosine * root(lit));
      const weight = (unshadowed * 2 * along) / (RINGS * SPOKES);
      const grazing = (1 - incidence) * (1 - incidence) * (1 - incidence) * (1 - incidence) * (1 - incidence);
      texels[to] += weight * (1 - grazing);
      texels[to + 1] += weight * grazing;
    }
  }
}

function sheenAlbedo(cosine: number, alpha: number): number {
  const sine = Math.sqrt(1 - cosine * cosine);
  let sum = 0;
  for (let ring = 0.5; ring < RINGS; ring += 2) {
    const lit = (ring + 0.5) / RINGS;
    for (const spoke of SPOKE_COSINES) {
      const halfwaySquared = (lit + cosine) ** 2 / (2 + 2 * (lit * cosine + sine * Math.sqrt(1 - lit * lit) * spoke));
      sum += ((1 - halfwaySquared) ** (0.5 / alpha) * lit) / (lit + cosine - lit * cosine);
    }
  }
  return (sum * (2 + 1 / alpha)) / (2 * RINGS * SPOKES);
}
