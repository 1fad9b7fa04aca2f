// What a scene's triangles enclose.
import * as mat4 from "../../math/mat4.js";
import { mayBeCrushed, volumeInDoubt } from "../../mesh/topology/narrowing.js";
import { UnknownVolume } from "../../mesh/topology/shells.js";
import { type Body, hasLoneRim, isOpen, joinOpen } from "../surface/bodies.js";
import type { Distribution } from "./distribution.js";
import { enclosedSpace } from "./index.js";

export interface Enclosure {
  /** Whether the surface has no hole, whatever faces are repeated. Left out in the rare case that it cannot be told. */
  readonly watertight?: boolean;
  /** The space enclosed, counted once, less cavities. */
  readonly volume?: number;
  /** Given where there are triangles but no `volume`. */
  readonly whyNoVolume?: string;
}

const OPEN: Enclosure = { watertight: false, whyNoVolume: "it is not watertight" };
const IMPRECISE = "a mesh has parts too small for their distance from each other to keep their shape";
/** The volume is not given if narrowing to float32 could, at the very worst, have changed it by this fraction. */
const MOST_DOUBT = 1e-3;

export interface Filling extends Enclosure {
  /** Given with `volume`. */
  readonly distribution?: Distribution;
}

export function measureFilling(bodies: readonly Body[]): Filling {
  if (bodies.length === 0) return { watertight: false };
  const isCrushed = (body: Body): boolean => mayBeCrushed(body, body.triangles);
  const open = bodies.filter(isOpen);
  if (open.length > 0 ? open.every(isCrushed) : bodies.every(isCrushed)) return { whyNoVolume: IMPRECISE };
  if (hasLoneRim(open)) return OPEN;
  const joined = joinOpen(bodies);
  if (!joined) return { whyNoVolume: "too many of its triangles are in meshes that could only close each other" };
  const solids = joined.filter(({ patches }) => patches.count > 0);
  if (solids.length === 0 || solids.some(isOpen)) return OPEN;

  try {
    const distribution = enclosedSpace(solids);
    const { volume } = distribution;
    const doubt = bodies.reduce((sum, { patches, places }) => {
      const growth = places.reduce((total, matrix) => total + Math.abs(mat4.determinant(matrix)), 0);
      return sum + growth * volumeInDoubt(patches.faces);
    }, 0);
    return doubt > MOST_DOUBT * volume
      ? { watertight: true, whyNoVolume: IMPRECISE }
      : { watertight: true, volume, distribution };
  } catch (error) {
    if (!(error instanceof UnknownVolume)) throw error;
    return { watertight: true, whyNoVolume: error.message };
  }
}
