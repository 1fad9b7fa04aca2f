// Finds what would spoil a print.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { CURVED_ACCURACY } from "../../mesh/curved.js";
import { surfacesOf } from "../../mesh/geometry.js";
import { type Body, bodiesOf, endsOf, joinBodies } from "../../scene/bodies.js";
import type { Instances } from "../../scene/instances.js";
import { boundsOf } from "../../scene/measures.js";
import { whyUnfit } from "../limits.js";
import { fitOnBed } from "./bed.js";
import { Curves } from "./curves.js";
import { addBox, addOutline, type CheckSettings, type Finding, type Findings, nothingFound } from "./findings.js";
import { Model } from "./model.js";
import { findNests, type Nest } from "./nesting.js";
import { findFloating, findOverhang } from "./support.js";
import { findThinWalls } from "./walls.js";

/** The findings, or why the model cannot be checked. */
export function checkInstances(instances: readonly Instances[], settings: CheckSettings): Findings | string {
  const why = whyUnfit(instances);
  if (why) return why;
  const { up, minWall, bed } = settings;
  const apart = bodiesOf(instances);
  const open = apart.filter(({ rims }) => rims.length > 0);
  const bodies = [...apart.filter(({ rims }) => rims.length === 0), ...(joinBodies(open) ?? open)];
  const model = new Model(bodies);
  if (model.shells.length === 0) return "none of its triangles has any area";
  const nests = findNests(model);
  const curves = new Curves(model, instances);
  return {
    openEdges: findEdges(bodies, ({ rims }) => rims),
    nonManifoldEdges: findEdges(bodies, ({ patches }) => patches.faces.junctions),
    duplicateTriangles: findRepeats(new Set([...apart, ...bodies])),
    // What follows this sees each shell the right way out.
    ...turnOutwards(model, nests),
    shells: model.shells.length,
    cavities: nests.filter(({ isCavity }) => isCavity).length,
    floatingShells: findFloating(model, nests, vec3.AXES[up]),
    overhang: findOverhang(model, curves, nests, vec3.AXES[up]),
    thinWalls: minWall === undefined ? undefined : findThinWalls(model, curves, nests, minWall),
    bed: bed && fitOnBed(model, curves, curves.isFlat ? model.box : boundsOf(surfacesOf(instances)), bed, up),
    span: model.span,
    accuracy: curves.isFlat ? undefined : CURVED_ACCURACY,
  };
}

function findEdges(bodies: readonly Body[], edgesOf: (body: Body) => readonly number[]): Finding {
  const finding = nothingFound();
  for (const body of bodies) {
    for (const matrix of body.places) {
      for (const edge of edgesOf(body)) addOutline(finding, () => endsOf(body, edge, matrix));
    }
  }
  return finding;
}

/** Each copy after the first counts, whichever way it is wound. */
function findRepeats(bodies: Iterable<Body>): Finding {
  const finding = nothingFound();
  for (const { patches, places, repeatedPlaces } of bodies) {
    const { points, corners, repeats = [] } = patches.faces;
    const addAll = (vertices: ArrayLike<number>, matrix: Mat4): void => {
      const place = (corner: number) => mat4.transformPoint(matrix, vec3.at(points, vertices[corner]));
      for (let at = 0; at < vertices.length; at += 3) addOutline(finding, () => [at, at + 1, at + 2].map(place));
    };
    for (const matrix of [...places, ...repeatedPlaces]) addAll(repeats, matrix);
    for (const matrix of repeatedPlaces) addAll(corners, matrix);
  }
  return finding;
}

/**
 * Winds the model's shells to face the air, and finds what the file has the other way. A shell that is wrong throughout
 * is inside out; in any other, each wrong triangle is flipped. Where a shell has no certain inside, the majority is right.
 */
function turnOutwards(model: Model, nests: readonly Nest[]): Pick<Findings, "flippedTriangles" | "insideOutShells"> {
  const [flippedTriangles, insideOutShells] = [nothingFound(), nothingFound()];
  for (const [at, shell] of model.shells.entries()) {
    const { first, end, box } = shell;
    if (shell.isClosed && shell.volume < 0 !== nests[at].isCavity) model.turnOver(shell);
    const agreement = model.agreement.subarray(first, end);
    if (agreement.includes(-1) && !agreement.includes(1)) {
      const placed = { min: vec3.add(model.origin, box.min), max: vec3.add(model.origin, box.max) };
      addBox(insideOutShells, placed, model.outlineOf(first)[0]);
      continue;
    }
    for (let triangle = first; triangle < end; triangle++) {
      if (model.agreement[triangle] < 0) addOutline(flippedTriangles, () => model.outlineOf(triangle));
    }
  }
  return { flippedTriangles, insideOutShells };
}
