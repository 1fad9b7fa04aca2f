// Where to look from, for a model whose usual view shows only the backs of its faces.
import { toRadians } from "../math/angle.js";
import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import { type Orbit, orbitAxes } from "./orbit.js";
import type { Scene } from "./scene.js";
import { type Facet, type Sketch, sketchOf } from "./sketch.js";
import { batchesOverTime, type Showing } from "./vertices.js";

/** Yaw and pitch in degrees, the more pleasing first: the other three corners, straight at each side, and from below. */
const SIDES = [
  [210, 20],
  [120, 20],
  [300, 20],
  [0, 5],
  [180, 5],
  [90, 5],
  [270, 5],
  [30, -40],
  [210, -40],
];
/** A view is given up for one that shows this many times as much of the front, and a later side for a smaller gain. */
const GAIN = { overUsual: 3, overEarlier: 1.25 };
const RAYS_ACROSS = 12;
const INSIDE = { fov: toRadians(70), pitch: toRadians(10), reach: 0.85 };
/** A little askew, so that no ray runs along a wall. */
const ALL_AROUND = vec3.CUBE_DIRECTIONS.map((way) => vec3.normalize(vec3.add(way, [0.013, 0.029, 0.021])));

export interface BestSide {
  readonly orbit: Orbit;
  /** The camera is within a closed room, and fitting the view would take it out. */
  readonly isInside: boolean;
}

/** A viewer asks before it prepares a scene, and again as it shows it. */
const known = new Memos<Scene, BestSide>();

/** The given view, unless another side shows far more of the fronts of faces, or all that matters is within. */
export function bestSide(scene: Scene, orbit: Orbit, parts?: Showing["parts"]): BestSide {
  return known.of(scene, [scene.edits, JSON.stringify(orbit), parts], () => findBestSide(scene, orbit, parts));
}

function findBestSide(scene: Scene, orbit: Orbit, parts: Showing["parts"]): BestSide {
  const usual = { orbit, isInside: false };
  const sketch = sketchOf(batchesOverTime(scene, { time: 0, parts })[0], orbitAxes(orbit).back);
  if (!sketch) return usual;
  const seen = frontsSeen(sketch, orbit);
  if (seen.fronts * GAIN.overUsual > Math.max(seen.hits, RAYS_ACROSS)) return usual;

  let [best, most] = [orbit, Math.max(seen.fronts * GAIN.overUsual, seen.hits / 4) / GAIN.overEarlier];
  for (const [yaw, pitch] of SIDES) {
    const view = { ...orbit, yaw: toRadians(yaw), pitch: toRadians(pitch) };
    const { fronts, hits } = frontsSeen(sketch, view);
    const score = fronts - (hits - fronts);
    if (score > most * GAIN.overEarlier) [best, most] = [view, score];
  }
  if (best !== orbit) return { orbit: best, isInside: false };
  const isRoom = !orbit.orthographic && facesInwards(sketch) && hasContents(sketch);
  return (isRoom && fromInside(sketch, orbit)) || usual;
}

/** The signed volume of a room is negative. That of an assembly is not, however many of its parts are shut in. */
function facesInwards({ facets, center }: Sketch): boolean {
  return facets.reduce((sum, { corner, normal }) => sum + vec3.dot(normal, vec3.subtract(corner, center)), 0) < 0;
}

function frontsSeen({ center, radius, firstFacet }: Sketch, view: Orbit) {
  const { right, up, back } = orbitAxes(view);
  const [start, direction] = [vec3.addScaled(center, back, 2 * radius), vec3.scale(back, -1)];
  const across = (step: number): number => ((2 * step + 1) / RAYS_ACROSS - 1) * 0.8 * radius;
  let [hits, fronts] = [0, 0];
  for (let ray = 0; ray < RAYS_ACROSS ** 2; ray++) {
    const column = vec3.addScaled(start, right, across(ray % RAYS_ACROSS));
    const hit = firstFacet(vec3.addScaled(column, up, across(Math.floor(ray / RAYS_ACROSS))), direction);
    if (hit) hits++;
    if (hit?.isFront) fronts++;
  }
  return { hits, fronts };
}

/** A solid that is merely inside out has nothing that is shut in on every side. */
function hasContents({ facets, radius, firstFacet }: Sketch): boolean {
  const tried = facets.filter((_, index) => index % Math.ceil(facets.length / 100) === 0);
  const isShutIn = (facet: Facet): boolean => {
    const middle = vec3.addScaled(facet.corner, vec3.add(facet.toSecond, facet.toThird), 1 / 3);
    const behind = vec3.addScaled(middle, vec3.normalize(facet.normal), -0.05 * radius);
    return ALL_AROUND.every((way) => firstFacet(behind, way));
  };
  return tried.filter(isShutIn).length > tried.length / 10;
}

/** Circles the middle of a room, just within its nearest wall. */
function fromInside({ center: target, firstFacet }: Sketch, orbit: Orbit): BestSide | undefined {
  const view = { ...orbit, target, pitch: INSIDE.pitch, fov: INSIDE.fov, zoom: 1 };
  let distance = Infinity;
  for (let step = 0; step < 16; step++) {
    const { back } = orbitAxes({ ...view, yaw: ((step + 0.01) * Math.PI) / 8 });
    const far = 4 * orbit.radius;
    const wall = firstFacet(vec3.addScaled(target, back, far), vec3.scale(back, -1));
    distance = Math.min(distance, wall ? far - wall.distance : 0);
  }
  if (distance <= 0) return undefined;
  return {
    orbit: { ...view, zoom: orbit.radius / (INSIDE.reach * distance * Math.sin(view.fov / 2)) },
    isInside: true,
  };
}
