// The closed shells of a model. Only they have an inside for a section to show.

import { boxOfPoints, sizeOf } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Memos } from "../../memo/memo.js";
import { Compactor } from "../../mesh/compact.js";
import { geometryOf, type MeshGeometry } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import { facesOf } from "../../mesh/topology/index.js";
import { type Body, bodyOf, facesByPart, isOpen, joinOpen } from "../surface/bodies.js";
import { joinCopies, type SortedCopy, Surface, sortedCopies } from "../surface/surface.js";
import { withCracksFilled } from "./cracks.js";

/** Those of some meshes' triangles that have solid on one side and air on the other. They serve in any pose. */
export interface ClosedShells {
  /** Three vertices for each triangle, which faces the air. */
  readonly corners: Uint32Array;
  /** For each shell: its first triangle, the one after its last, and the solid that it bounds. Cavities come last. */
  readonly shells: Uint32Array;
  /** For each vertex: which of the meshes it is from, and a corner of that mesh that has it. */
  readonly sourceMeshes: Uint32Array;
  readonly sourceCorners: Uint32Array;
}

/** Closed parts are joined this many at a time, soon enough for their own arrays to die young. */
const JOINED_PARTS = 64;

/** By the first of the meshes, which may be the first of several groups. */
const known = new Memos<Mesh, ClosedShells>(Infinity);

export const hasClosedShells = (meshes: readonly Mesh[]): boolean => known.has(meshes[0], meshes);

/** `found` are theirs, if another thread has already found them. */
export const closedShellsOf = (meshes: readonly Mesh[], found?: ClosedShells): ClosedShells =>
  known.of(meshes[0], meshes, () => found ?? findClosedShells(meshes.map(geometryOf)));

/**
 * The meshes lie in one space, and may be one thing that a file has split by its materials. Each named part that is
 * closed is a body of its own. The rest are tried together, since some files name every face.
 */
export function findClosedShells(meshes: readonly MeshGeometry[]): ClosedShells {
  const [closed, open, compactor] = [[] as SortedCopy[], [] as Body[], new Compactor()];
  for (const [index, mesh] of meshes.entries()) {
    const { indices, positions, origin, parts } = mesh;
    const sources = new Float64Array(positions.length / 3);
    for (let corner = indices.length - 1; corner >= 0; corner--)
      sources[indices[corner]] = corner * meshes.length + index;
    const places = [mat4.translation(origin)];
    const latest: SortedCopy[] = [];
    // One at a time, since the topologies of thousands of small parts would take far more memory than their triangles.
    for (const faces of facesByPart({ ...facesOf(mesh), sources }, parts)) {
      const body = bodyOf(faces, places);
      const whole = mended(body);
      // What looks like a crack in one part may be where another joins it.
      if (isOpen(whole)) open.push(meshes.length > 1 || parts ? body : whole);
      else latest.push(...sortedCopies(whole, compactor));
      if (latest.length === JOINED_PARTS) closed.push(joinCopies(latest.splice(0), origin));
    }
    closed.push(...latest);
  }
  const joined = meshes.length > 1 || meshes[0].parts ? (joinOpen(open) ?? open).map(mended) : open;
  const surface = new Surface(joined, meshes[0].origin, closed);
  const { corners, sources = new Float64Array() } = surface;
  const [solids, cavities]: number[][] = [[], []];
  for (const [at, { first, boundaryEnd }] of surface.shells.entries()) {
    const holder = surface.holderOfCavity(at);
    if (first < boundaryEnd) (holder === undefined ? solids : cavities).push(first, boundaryEnd, holder ?? at);
  }
  return {
    corners,
    shells: new Uint32Array(solids.concat(cavities)),
    sourceMeshes: new Uint32Array(sources.map((source) => source % meshes.length)),
    sourceCorners: new Uint32Array(sources.map((source) => source / meshes.length)),
  };
}

/** In radii of the body. */
const WIDEST_CRACK = 0.003;

function mended(body: Body): Body {
  if (!isOpen(body)) return body;
  const { faces } = body.patches;
  const filled = withCracksFilled(faces, (WIDEST_CRACK * vec3.length(sizeOf(boxOfPoints(faces.points)))) / 2);
  return filled === faces ? body : bodyOf(filled, body.places);
}
