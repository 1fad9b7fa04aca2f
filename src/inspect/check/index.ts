// Finds what would spoil a print.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { CURVED_ACCURACY } from "../../mesh/curved.js";
import { surfacesOf } from "../../mesh/geometry.js";
import type { Instances } from "../../scene/instances.js";
import { findClearance } from "../assembly/clearance.js";
import { partSurfaceOf, solidsOf, solidsWithin } from "../assembly/solid.js";
import { boundsOf } from "../info/measures.js";
import { whyUnfit } from "../limits.js";
import type { PartShape } from "../shapes.js";
import { type Body, bodiesOf, endsOfEdge, joinOpen } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { Budget } from "../volume/budget.js";
import { fitOnBed } from "./bed.js";
import { Curves } from "./curves.js";
import { addBox, addOutline, type CheckSettings, type Findings, nothingFound, type Tally } from "./findings.js";
import { findIslands } from "./islands.js";
import { findContacts, findFloating, findOverhang } from "./support.js";
import { findThinWalls } from "./walls.js";

/** Clashes that are only advice get this much of the usual time. */
const ADVICE_SHARE = 0.05;

/** The findings, or why the model cannot be checked. `shapes` are the same triangles, part by part. */
export function checkInstances(
  instances: readonly Instances[],
  settings: CheckSettings,
  shapes: readonly PartShape[] = [],
): Findings | string {
  const why = whyUnfit(
    surfacesOf(instances).reduce((sum, { mesh, places }) => sum + (places.length * mesh.indices.length) / 3, 0),
  );
  if (why) return why;
  const { up, minWall, bed } = settings;
  const apart = bodiesOf(instances);
  const surface = new Surface(apart);
  const bodies = joinOpen(apart) ?? apart;
  if (surface.shells.length === 0) return "none of its triangles has any area";
  const curves = new Curves(surface, instances);
  const contacts = findContacts(surface);
  const { floating, isFloating } = findFloating(surface, contacts, vec3.AXES[up]);
  const seams = {
    openEdges: tallyEdges(bodies, ({ rims }) => rims),
    nonManifoldEdges: tallyEdges(bodies, ({ patches }) => patches.faces.junctions),
    duplicateTriangles: findRepeats(new Set([...apart, ...bodies])),
  };
  // Where parts share edges or faces, one shell may hold several of them.
  const mayClash = contacts.length < surface.shells.length || Object.values(seams).some(({ count }) => count > 0);
  return {
    ...seams,
    ...findMisturned(surface),
    shells: surface.shells.length,
    cavities: surface.nests.filter(({ isCavity }) => isCavity).length,
    floatingShells: floating,
    islands: findIslands(surface, vec3.AXES[up], isFloating),
    ...(mayClash || settings.minGap !== undefined
      ? checkClearance(surface, curves, shapes, settings.minGap)
      : {
          clearance: shapes.length > 1 || contacts.length > 1 ? { clashes: [], doubt: 0 } : undefined,
          isTooClose: false,
        }),
    overhang: findOverhang(surface, curves, vec3.AXES[up]),
    thinWalls: minWall === undefined ? undefined : findThinWalls(surface, curves, minWall),
    bed: bed && fitOnBed(surface, curves, curves.isFlat ? surface.box : boundsOf(surfacesOf(instances)), bed, up),
    span: surface.span,
    accuracy: curves.isFlat ? undefined : CURVED_ACCURACY,
  };
}

function checkClearance(surface: Surface, curves: Curves, shapes: readonly PartShape[], minGap: number | undefined) {
  const parts = shapes.length > 1 && shapes.map((shape) => partSurfaceOf(shape, surface.origin));
  const solids = parts ? solidsOf(parts) : solidsWithin(surface, curves);
  if (solids.length < 2) return { isTooClose: false };
  const wantsGap = minGap !== undefined;
  const clearance = findClearance(solids, new Budget(surface.shellOf.length, wantsGap ? 1 : ADVICE_SHARE), wantsGap);
  const { clashes, closest, doubt } = clearance;
  const keepsGap = clashes.length === 0 && closest !== undefined && closest.distance >= (minGap ?? 0) - doubt;
  return { clearance, isTooClose: wantsGap && !keepsGap };
}

function tallyEdges(bodies: readonly Body[], edgesOf: (body: Body) => readonly number[]): Tally {
  const tally = nothingFound();
  for (const body of bodies) {
    for (const matrix of body.places) {
      for (const edge of edgesOf(body)) addOutline(tally, () => endsOfEdge(body, edge, matrix));
    }
  }
  return tally;
}

/** Each copy after the first counts, whichever way it is wound. */
function findRepeats(bodies: Iterable<Body>): Tally {
  const tally = nothingFound();
  for (const { patches, places, repeatedPlaces } of bodies) {
    const { points, corners, repeats = [] } = patches.faces;
    const addAll = (vertices: ArrayLike<number>, matrix: Mat4): void => {
      const place = (corner: number) => mat4.transformPoint(matrix, vec3.at(points, vertices[corner]));
      for (let at = 0; at < vertices.length; at += 3) addOutline(tally, () => [at, at + 1, at + 2].map(place));
    };
    for (const matrix of [...places, ...repeatedPlaces]) addAll(repeats, matrix);
    for (const matrix of repeatedPlaces) addAll(corners, matrix);
  }
  return tally;
}

/** What the file winds to face the solid. A shell that is wrong throughout is inside out; in any other, it is flipped. */
function findMisturned(surface: Surface): Pick<Findings, "flippedTriangles" | "insideOutShells"> {
  const [flippedTriangles, insideOutShells] = [nothingFound(), nothingFound()];
  for (const { first, end, box } of surface.shells) {
    const agreement = surface.agreement.subarray(first, end);
    if (agreement.includes(-1) && !agreement.includes(1)) {
      const placed = { min: vec3.add(surface.origin, box.min), max: vec3.add(surface.origin, box.max) };
      addBox(insideOutShells, placed, surface.cornersOf(first)[0]);
      continue;
    }
    for (let triangle = first; triangle < end; triangle++) {
      if (surface.agreement[triangle] < 0) addOutline(flippedTriangles, () => surface.cornersOf(triangle));
    }
  }
  return { flippedTriangles, insideOutShells };
}
