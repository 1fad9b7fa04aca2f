// Which parts of one version are compared with which of the other.
import { groupBy } from "../../list/group-by.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { unitNormal, writeOut } from "../../mesh/measure.js";
import { facesOf } from "../../mesh/topology/index.js";
import { instancesOfShapes, type Model } from "../shapes.js";
import { type Body, bodiesOf, isOpen, joinOpen } from "../surface/bodies.js";
import type { Surface } from "../surface/surface.js";

/** Some of a version's parts, by their places in the model. */
interface PartGroup {
  readonly parts: readonly number[];
  readonly bodies: readonly Body[];
}

/** The names that parts have in both versions, in an order that does not depend on which is first. */
export function namesInBoth(own: Model, other: Model): string[] {
  if (own.length <= 1 && other.length <= 1) return [];
  const otherNames = new Set(other.map(({ name }) => name));
  return [...new Set(own.map(({ name }) => name).filter((name) => name && otherNames.has(name)))].sort();
}

/** For each name, whether the parts that have it are closed. An open part has no inside without its neighbours. */
export function findSolidParts(model: Model, names: readonly string[]): boolean[] {
  const isSolid = ({ bodies }: PartGroup): boolean => bodies.length > 0 && !(joinOpen(bodies) ?? bodies).some(isOpen);
  return groupsByName(model, names).slice(0, -1).map(isSolid);
}

/** One for each name, and one for the rest. */
export function groupsByName(model: Model, names: readonly string[]): PartGroup[] {
  const paired = new Set(names);
  const groups = groupBy(model.keys(), (at) => (paired.has(model[at].name) ? model[at].name : undefined));
  return [...names, undefined].map((name) => {
    const parts = groups.get(name) ?? [];
    return { parts, bodies: bodiesOf(instancesOfShapes(parts.map((at) => model[at]))) };
  });
}

/** For each triangle of a group's surface. Welding reorders and splits a file's triangles, so each is known by the one that it lies on. */
export function partsOfTriangles(model: Model, parts: readonly number[], surface: Surface): Uint32Array {
  const found = new Uint32Array(surface.corners.length / 3).fill(parts[0]);
  if (parts.length < 2) return found;
  const copies = parts.flatMap((part) =>
    instancesOfShapes([model[part]]).flatMap(({ mesh, places }) => {
      const triangles = facesOf(mesh);
      return places.map((place) => ({ part, triangles, matrix: mat4.multiply(place, mat4.translation(mesh.origin)) }));
    }),
  );
  const given = writeOut(copies, surface.origin);
  const owners = new Uint32Array(given.corners.length / 3);
  let first = 0;
  for (const { triangles, part } of copies) {
    owners.fill(part, first, first + triangles.corners.length / 3);
    first += triangles.corners.length / 3;
  }
  const nearest = new Nearest(new Bvh(given));
  const [facing, normal] = [new Float64Array(3), new Float64Array(3)];
  // Where two parts touch, their faces lie on each other but look opposite ways.
  const facesSameWay = (triangle: number): boolean =>
    unitNormal(given, triangle, normal) > 0 && vec3.dot(vec3.at(normal, 0), vec3.at(facing, 0)) > 0;
  return found.map((_, triangle) => {
    const middle = vec3.subtract(surface.middleOf(triangle), surface.origin);
    unitNormal(surface, triangle, facing);
    if (nearest.searchAmong(facesSameWay, middle, 0, surface.gap, 2 * surface.gap) === undefined)
      nearest.search(middle, 0, surface.gap);
    return owners[nearest.triangle];
  });
}
