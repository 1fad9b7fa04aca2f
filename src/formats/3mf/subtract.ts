import loadManifold, { type Manifold, type ManifoldToplevel } from "manifold-3d";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import type { MeshGeometry } from "../../mesh/geometry.js";
import { type Triangles, writeOut } from "../../mesh/measure.js";
import { facesOf, findTopology } from "../../mesh/topology/index.js";
import { findShells, type Shell, UnknownVolume } from "../../mesh/topology/shells.js";
import { findEqualPoints } from "../../mesh/weld.js";

interface Cutter {
  readonly mesh: MeshGeometry;
  /** To the solid's frame. */
  readonly matrix: Mat4;
}

/** What is left of a solid. */
export interface Remainder {
  /** Relative to the solid's `origin`. */
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** For each triangle, the solid's that it is a piece of. A number past the last of those means that it is new. */
  readonly sources: Uint32Array;
}

export interface Difference {
  /** Undefined if no cut could be made. */
  readonly remainder?: Remainder;
  /** False if the solid or any cutter had to be passed over. */
  readonly isWhole: boolean;
}

/** A cutter's vertex this close to a flat side of the solid, as a fraction of the solid's radius, was meant to be in it. */
const FLUSH = 1e-5;

let loading: Promise<ManifoldToplevel> | undefined;

export async function subtractCutters(solid: MeshGeometry, cutters: readonly Cutter[]): Promise<Difference> {
  loading ??= loadManifold().then((library) => {
    library.setup();
    return library;
  });
  const solids = new Solids(await loading);
  try {
    const fresh = solid.indices.length / 3;
    const own = shellsOf(solid);
    const whole = solids.from(own, sourcesOf(own, solid));
    const snap = snapperFor(solid);
    const tools = cutters.map(({ mesh, matrix: place }) => {
      const matrix = mat4.firstMoved(place, mesh.origin, vec3.scale(solid.origin, -1));
      const shells = shellsOf(mesh).map((shell) => {
        const { points, corners } = writeOut([{ triangles: shell, matrix }], vec3.ZERO);
        return { ...shell, corners, points: points.map(snap) };
      });
      const ids = shells.map(({ corners }) => new Uint32Array(corners.length / 3).map((_, at) => fresh + at));
      return solids.from(shells, ids);
    });
    const usable = tools.filter((tool) => tool !== undefined);
    if (!whole || usable.length === 0) return { isWhole: false };
    const { vertProperties, triVerts, faceID } = solids
      .keep(solids.library.Manifold.difference([whole, ...usable]))
      .getMesh();
    return {
      remainder: { positions: vertProperties, indices: triVerts, sources: faceID },
      isWhole: usable.length === tools.length,
    };
  } finally {
    solids.free();
  }
}

/** Manifold needs each shell clean, as slicers do not. The largest comes first, and there are none if the mesh is no solid. */
function shellsOf(mesh: MeshGeometry): Shell[] {
  const { patches, rims } = findTopology(facesOf(mesh));
  try {
    return rims.length > 0 ? [] : findShells(patches).toSorted((a, b) => b.volume - a.volume);
  } catch (error) {
    if (error instanceof UnknownVolume) return [];
    throw error;
  }
}

/** Manifold's solids live outside the garbage collector's reach. */
class Solids {
  readonly #made: Manifold[] = [];

  constructor(readonly library: ManifoldToplevel) {}

  keep(solid: Manifold): Manifold {
    this.#made.push(solid);
    return solid;
  }

  /** The shells as one solid, with their cavities. `ids` are the numbers that each one's triangles are to carry. */
  from(shells: readonly Shell[], ids: readonly Uint32Array[]): Manifold | undefined {
    const { Manifold, ManifoldError, Mesh } = this.library;
    let whole: Manifold | undefined;
    try {
      for (const [at, { points, corners, facesOut }] of shells.entries()) {
        const mesh = new Mesh({
          numProp: 3,
          vertProperties: new Float32Array(points),
          triVerts: corners,
          faceID: ids[at],
        });
        const shell = this.keep(new Manifold(mesh));
        const isCavity = whole && facesOut !== shells[0].facesOut && this.keep(shell.subtract(whole)).isEmpty();
        whole = whole ? this.keep(isCavity ? whole.subtract(shell) : whole.add(shell)) : shell;
      }
    } catch (error) {
      if (error instanceof ManifoldError) return undefined;
      throw error;
    }
    return whole;
  }

  free(): void {
    for (const solid of this.#made) solid.delete();
  }
}

/** Finds each triangle of some shells among the mesh's own, by the sum of its corners. */
function sourcesOf(shells: readonly Triangles[], { positions, indices }: MeshGeometry): Uint32Array[] {
  const all = [{ points: positions, corners: indices }, ...shells];
  const sums = new Float64Array(all.reduce((sum, { corners }) => sum + corners.length, 0));
  let start = 0;
  const ranges = all.map(({ points, corners }) => {
    for (let at = 0; at < corners.length; at++) {
      const first = at - (at % 3);
      const [a, b, c] = [corners[first], corners[first + 1], corners[first + 2]];
      const axis = at % 3;
      // Narrowed, so that the sum is the same in any order.
      sums[start + at] = Math.fround(points[3 * a + axis] + points[3 * b + axis] + points[3 * c + axis]);
    }
    start += corners.length;
    return [(start - corners.length) / 3, start / 3];
  });
  const twins = findEqualPoints(sums);
  return ranges.slice(1).map(([first, end]) => twins.slice(first, end));
}

/**
 * Makes a function that moves a coordinate onto any side of the solid that is at right angles to its axis and next to it.
 * Rounding would otherwise leave a skin over a hole that was drawn flush, too thin to print but enough to hide it.
 */
function snapperFor({ positions, indices, radius }: MeshGeometry): (value: number, at: number) => number {
  const step = FLUSH * radius;
  const levels = [0, 1, 2].map(() => new Map<number, number>());
  for (let at = 0; at < indices.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const level = positions[3 * indices[at] + axis];
      const isFlat = level === positions[3 * indices[at + 1] + axis] && level === positions[3 * indices[at + 2] + axis];
      if (isFlat) levels[axis].set(Math.round(level / step), level);
    }
  }
  return (value, at) => {
    const [known, cell] = [levels[at % 3], Math.round(value / step)];
    return known.get(cell) ?? known.get(cell - 1) ?? known.get(cell + 1) ?? value;
  };
}
