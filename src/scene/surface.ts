// What a scene's triangles enclose, and where they leak.
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import { mayBeCrushed, volumeInDoubt } from "../mesh/topology/narrowing.js";
import { UnknownVolume } from "../mesh/topology/shells.js";
import { enclosedVolume } from "../mesh/volume/index.js";
import { type Body, bodiesOf, endsOf, hasLoneRim, joinBodies } from "./bodies.js";
import { type Instances, instancesOf } from "./instances.js";
import type { Scene } from "./scene.js";

export interface Enclosure {
  /** Whether the surface has no hole, whatever faces are repeated. Left out in the rare case that it cannot be told. */
  readonly watertight?: boolean;
  /** The space enclosed, counted once, less cavities. */
  readonly volume?: number;
  /** Given where there are triangles but no `volume`. */
  readonly whyNoVolume?: string;
}

/** Edges that would trouble a slicer, in world space. Each two points are the ends of one. */
export interface FaultyEdges {
  /** The rims of holes. */
  readonly open: Vec3[];
  /** Where three or more different faces meet. */
  readonly nonManifold: Vec3[];
}

const OPEN: Enclosure = { watertight: false, whyNoVolume: "it is not watertight" };
const IMPRECISE = "a mesh has parts too small for their distance from each other to keep their shape";
/** The volume is not given if narrowing to float32 could, at the very worst, have changed it by this fraction. */
const MOST_DOUBT = 1e-3;

export function measureEnclosure(instances: readonly Instances[]): Enclosure {
  const bodies = bodiesOf(instances);
  if (bodies.length === 0) return { watertight: false };
  const isCrushed = (body: Body): boolean => mayBeCrushed(body, body.triangles);
  const open = bodies.filter(({ rims }) => rims.length > 0);
  if (open.length > 0 ? open.every(isCrushed) : bodies.every(isCrushed)) return { whyNoVolume: IMPRECISE };
  if (hasLoneRim(open)) return OPEN;
  const joined = joinBodies(open);
  if (!joined) return { whyNoVolume: "too many of its triangles are in meshes that could only close each other" };
  const solids = [...bodies.filter(({ rims }) => rims.length === 0), ...joined].filter(
    ({ patches }) => patches.count > 0,
  );
  if (solids.length === 0 || solids.some(({ rims }) => rims.length > 0)) return OPEN;

  try {
    const volume = enclosedVolume(solids);
    const doubt = bodies.reduce((sum, { patches, places }) => {
      const growth = places.reduce((total, matrix) => total + Math.abs(mat4.determinant(matrix)), 0);
      return sum + growth * volumeInDoubt(patches.faces);
    }, 0);
    return doubt > MOST_DOUBT * volume ? { watertight: true, whyNoVolume: IMPRECISE } : { watertight: true, volume };
  } catch (error) {
    if (!(error instanceof UnknownVolume)) throw error;
    return { watertight: true, whyNoVolume: error.message };
  }
}

/** Past this many edges of a kind, the rest are left out. */
const MOST_SHOWN = 200_000;

/** As the scene is posed now. */
export const findFaultyEdges = (scene: Scene): FaultyEdges => faultyEdgesOf(instancesOf(scene));

export function faultyEdgesOf(instances: readonly Instances[]): FaultyEdges {
  const apart = bodiesOf(instances);
  const open = apart.filter(({ rims }) => rims.length > 0);
  const bodies = [...apart.filter(({ rims }) => rims.length === 0), ...(joinBodies(open) ?? open)];
  return {
    open: placeEdges(bodies, ({ rims }) => rims),
    nonManifold: placeEdges(bodies, ({ patches }) => patches.faces.junctions),
  };
}

function placeEdges(bodies: readonly Body[], edgesOf: (body: Body) => readonly number[]): Vec3[] {
  const ends: Vec3[] = [];
  for (const body of bodies) {
    for (const matrix of body.places) {
      for (const edge of edgesOf(body)) {
        if (ends.length === 2 * MOST_SHOWN) return ends;
        ends.push(...endsOf(body, edge, matrix));
      }
    }
  }
  return ends;
}
