import { Compactor } from "../compact.js";
import { ringOf, triangleOf } from "../edges.js";
import { measureClosed, reverseWinding, type Triangles } from "../measure.js";
import { type Complex, findSolidCells } from "./cells.js";
import { DisjointSets } from "./disjoint-sets.js";
import { frontOf, type Patches, patchOf, signOf } from "./patches.js";

/** One closed surface with its own vertices, wound to face outwards. It may pass through itself and through others. */
export interface Shell extends Triangles {
  /** False where the file has it facing inwards: a cavity, or a solid that is inside out. */
  readonly facesOut: boolean;
  /** Space that it winds round twice counts twice here. */
  readonly volume: number;
  /** Only for bodies that could not be told apart: how many times each face counts, which may be none. */
  readonly weights?: Int32Array;
}

/** Its message says why a watertight surface has no volume to give. */
export class UnknownVolume extends Error {}

export const TANGLED = "its shells share edges in a way that leaves the inside unclear";

/** The surface must be watertight. */
export function findShells(patches: Patches): Shell[] {
  if (patches.isOneSided) throw new UnknownVolume("its surface has only one side");
  const compactor = new Compactor();
  const shells: Shell[] = [];
  for (let patch = 0; patch < patches.count; patch++) {
    if (patches.isBounded[patch]) continue;
    const { points, corners } = compactor.compact(patches.trianglesOf([frontOf(patch)]));
    const { volume } = measureClosed({ points, corners });
    if (volume < 0) reverseWinding(corners);
    shells.push({
      points,
      corners,
      volume: Math.abs(volume),
      facesOut: volume * patches.facingOf(frontOf(patch)) >= 0,
    });
  }
  if (shells.length === patches.count) return shells;

  const rooms = new DisjointSets(2 * patches.count);
  for (const complex of findComplexes(patches)) {
    const cells = findSolidCells(patches, complex, rooms);
    if (!cells) shells.push(asWritten(patches, complex, compactor));
    else
      for (const { walls, volume, facesOut } of cells) shells.push({ volume, facesOut, ...compactor.compact(walls) });
  }
  return shells;
}

export function findComplexes(patches: Patches): Complex[] {
  const { around, junctions } = patches.faces;
  const patchAt = (edge: number): number => patchOf(patches.sides[triangleOf(edge)]);
  const rings = junctions
    .map((junction) => ringOf(around, junction).filter((edge) => patches.isBounded[patchAt(edge)]))
    .filter((ring) => ring.length > 0);
  const joined = new DisjointSets(patches.count);
  for (const ring of rings) for (const edge of ring) joined.unite(patchAt(ring[0]), patchAt(edge));
  const bounded = [...patches.isBounded.keys()].filter((patch) => patches.isBounded[patch]);
  const complexes = new Map(
    joined.group(bounded).map((members) => [joined.find(members[0]), { members, rings: [] as number[][] }]),
  );
  for (const ring of rings) complexes.get(joined.find(patchAt(ring[0])))?.rings.push(ring);
  return [...complexes.values()];
}

/** Bodies that both overlap and share edges make one shell, provided that the file's own copies and windings close it. */
function asWritten(patches: Patches, { members, rings }: Complex, compactor: Compactor): Shell {
  const weightOf = new Map(members.map((patch) => [patch, Math.round(patches.weightOf(frontOf(patch)))]));
  const runOf = (side: number): number => signOf(side) * (weightOf.get(patchOf(side)) ?? 0);
  const isClosed = (ring: readonly number[]): boolean =>
    ring.reduce((sum, edge) => sum + runOf(patches.risingSide(edge)), 0) === 0;
  if (!rings.every(isClosed)) throw new UnknownVolume(TANGLED);
  const triangles = compactor.compact(patches.trianglesOf(members.map(frontOf)));
  const weights = Int32Array.from(members.flatMap((patch) => Array(patches.sizeOf(patch)).fill(weightOf.get(patch))));
  const { volume } = measureClosed(triangles, weights);
  if (volume < 0) reverseWinding(triangles.corners);
  return { ...triangles, weights, volume: Math.abs(volume), facesOut: volume >= 0 };
}
