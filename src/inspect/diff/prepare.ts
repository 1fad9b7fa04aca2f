// All that a diff needs to know of one version by itself. It is worked out once, and then read by the threads of both sides.
import { type Box, EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import * as vec3 from "../../math/vec3.js";
import type { Instances } from "../../scene/instances.js";
import { type Measures, measureTrueFilling } from "../info/measures.js";
import { instancesOfShapes, type Model, type PartName } from "../shapes.js";
import { withSharedArrays } from "../shared-memory.js";
import { findRounding } from "../surface/rounding.js";
import { type SharedSurface, Surface } from "../surface/surface.js";
import { groupsByName, partsOfTriangles } from "./groups.js";
import { findSags, type Sags } from "./sag.js";

interface PreparedSurface {
  readonly surface: SharedSurface;
  readonly sags: Sags;
}

/** Plain data, mostly in shared memory. */
export interface PreparedVersion {
  readonly parts: readonly PartName[];
  /** As `groupsByName` gives them, each with the part that each of its triangles is in. */
  readonly groups: readonly (PreparedSurface & { readonly partOf: Uint32Array })[];
  /** All of the groups as one, if the other version may have parts with no counterpart. */
  readonly whole?: PreparedSurface;
  readonly box: Box;
  /** How far the file's numbers may have moved a vertex. */
  readonly rounding: number;
  readonly filling: Pick<Measures, "volume" | "whyNoVolume" | "accuracy">;
}

export interface Pairing {
  /** Parts with each of these names are compared with their namesakes, and all the rest with each other. */
  readonly names: readonly string[];
  /** Whether either version has parts among the rest. */
  readonly hasRest: boolean;
  /** Whether curved surfaces may be apart by what their facets explain. */
  readonly allowsSag: boolean;
}

/** As a fraction of the span, what a few steps of arithmetic in float32 lose. */
export const LEAST_ROUNDING = 1e-6;

export function pairingOf(versions: readonly Model[], names: readonly string[], tolerance?: number): Pairing {
  const paired = new Set(names);
  const hasRest = versions.some((parts) => parts.some(({ name }) => !paired.has(name)));
  return { names, hasRest, allowsSag: tolerance === undefined };
}

export function prepareVersion(model: Model, pairing: Pairing): PreparedVersion {
  const instances = instancesOfShapes(model);
  const { found, whole, filling } = examine(model, instances, pairing);
  const box = found.reduce((all, { surface }) => union(all, surface.box), EMPTY_BOX);
  // Not from each group's surface: one part of round sizes would pass for a file of few decimals.
  const rounding = findRounding(instances);
  const flatWithin = pairing.allowsSag ? LEAST_ROUNDING * vec3.length(sizeOf(box)) + 2 * rounding : Infinity;
  const prepared = (surface: Surface): PreparedSurface => {
    // Sharing comes first, so that the sags reuse the memory that it frees.
    const shared = surface.share();
    return { surface: shared, sags: withSharedArrays(findSags(Surface.of(shared), flatWithin)) };
  };
  const groups = found.map(({ parts, surface }) =>
    withSharedArrays({ partOf: partsOfTriangles(model, parts, surface), ...prepared(surface) }),
  );
  const parts = model.map(({ name, assemblies }) => ({ name, assemblies }));
  return { parts, groups, whole: whole && prepared(whole), box, rounding, filling };
}

/** Apart, so that the bodies' memory is free afterwards. */
function examine(model: Model, instances: readonly Instances[], { names, hasRest }: Pairing) {
  const groups = groupsByName(model, names);
  const all = groups.length === 1 ? groups[0].bodies : groups.flatMap(({ bodies }) => bodies);
  const filling = model.length > 0 ? measureTrueFilling(instances, all) : { volume: 0 };
  const found = groups.map(({ parts, bodies }) => ({ parts, surface: new Surface(bodies, vec3.ZERO) }));
  const whole = hasRest && groups[names.length].bodies.length === 0 ? new Surface(all, vec3.ZERO) : undefined;
  return { found, whole, filling };
}
