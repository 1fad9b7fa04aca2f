// KHR_gaussian_splatting: a primitive of points, with further attributes that make each point a splat.

import { linearToSrgb } from "../../image/color.js";
import { SplatSet } from "../../mesh/splat-set.js";
import { HARMONIC_COUNTS } from "../../mesh/splats.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps } from "../../threads/steps.js";
import { valueAt } from "../json.js";
import { levelOf, SplatCollector } from "../splat/collector.js";
import type { PrimitiveSources } from "./primitives.js";
import type { GltfPrimitive } from "./schema.js";

const HIGHEST_DEGREE = 3;

function readAttributes({ accessors, document }: PrimitiveSources, { attributes }: GltfPrimitive) {
  const total = accessors.count(attributes.POSITION);
  // Drafts of the extension began these names with an underscore, and kept colour and opacity in COLOR_0.
  const indexOf = (name: string) => attributes[`KHR_gaussian_splatting:${name}`] ?? attributes[`_${name}`];
  const read = (index: unknown, size: number) =>
    index === undefined ? undefined : accessors.floats(index, size, total);
  const [rotations, scales] = [read(indexOf("ROTATION"), 4), read(indexOf("SCALE"), 3)];
  if (!rotations || !scales) throw document.fault("a primitive of splats lacks their rotations or their scales");
  const [centers, opacities] = [accessors.floats(attributes.POSITION, 3), read(indexOf("OPACITY"), 1)];
  const constants = read(indexOf("SH_DEGREE_0_COEF_0"), 3);
  const channels =
    attributes.COLOR_0 === undefined || (constants && opacities) ? 0 : accessors.size(attributes.COLOR_0);
  const colors = channels ? read(attributes.COLOR_0, channels) : undefined;

  const harmonics: Float32Array[] = [];
  for (let degree = 1; degree <= HIGHEST_DEGREE; degree++) {
    const band = Array.from({ length: 2 * degree + 1 }, (_, at) => read(indexOf(`SH_DEGREE_${degree}_COEF_${at}`), 3));
    if (!band.every((one) => one !== undefined)) break;
    harmonics.push(...band);
  }
  return { centers, rotations, scales, opacities, constants, colors, channels, harmonics };
}

/** Undefined if their attributes are damaged. */
export async function readSplats(
  sources: PrimitiveSources,
  primitive: GltfPrimitive,
  observer: LoadObserver,
): Promise<SplatSet | undefined> {
  const [{ accessors, document }, { indices, extensions }] = [sources, primitive];
  const found = document.omissions.attempt("vertex attributes", () => readAttributes(sources, primitive));
  if (!found) return undefined;
  const { centers, rotations, scales, opacities, constants, colors, channels, harmonics } = found;
  // The renderer blends splats as sRGB, so linear colours are converted, and their harmonics by the slope there.
  const isLinear = valueAt(extensions, ["KHR_gaussian_splatting", "colorSpace"]) === "lin_rec709_display";
  const order = indices === undefined ? undefined : accessors.stored(indices, 1);
  const count = order?.length ?? centers.length / 3;
  const degree = (HARMONIC_COUNTS as readonly number[]).indexOf(harmonics.length);
  const collector = new SplatCollector(document.file, count, degree, document.omissions);
  const { next } = collector;
  const add = (splat: number): void => {
    for (let axis = 0, at = 3 * splat; axis < 3; axis++, at++) {
      next.center[axis] = centers[at];
      next.scale[axis] = scales[at];
      const level = constants ? levelOf(constants[at]) : (colors?.[channels * splat + axis] ?? 1);
      next.color[axis] = isLinear ? linearToSrgb(level) : level;
      const slope = isLinear ? (linearToSrgb(level + 1e-3) - next.color[axis]) / 1e-3 : 1;
      for (let one = 0; one < harmonics.length; one++) next.harmonics[3 * one + axis] = slope * harmonics[one][at];
    }
    for (let part = 0; part < 4; part++) next.rotation[(part + 1) % 4] = rotations[4 * splat + part];
    next.opacity = opacities?.[splat] ?? (colors && channels === 4 ? colors[4 * splat + 3] : 1);
    collector.add();
  };
  await countInSteps(count, observer.progress, (first, end) => {
    for (let at = first; at < end; at++) add(order ? order[at] : at);
  });
  return new SplatSet(next.splats);
}
