// Which parts of one version are compared with which of the other.
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { Nearest } from "../../mesh/bvh/nearest.js";
import { type Triangles, unitNormal, writeOut } from "../../mesh/measure.js";
import { facesOf } from "../../mesh/topology/index.js";
import type { Instances } from "../../scene/instances.js";
import { type Body, bodiesOf, bodyOf, facesByPart, isOpen, joinOpen } from "../surface/bodies.js";
import type { Surface } from "../surface/surface.js";
import type { Model } from "./model.js";

/** Some of a version's parts, by their indices. */
export interface Group {
  readonly parts: readonly number[];
  readonly bodies: readonly Body[];
}

/** The names that parts have in both versions, in an order that does not depend on which is first. */
export function namesInBoth(own: Model, other: Model): string[] {
  if (own.parts.length <= 1 && other.parts.length <= 1) return [];
  const otherNames = new Set(other.parts.map(({ name }) => name));
  return [...new Set(own.parts.map(({ name }) => name).filter((name) => name && otherNames.has(name)))].sort();
}

/** For each name, whether the parts that have it are closed. An open part has no inside without its neighbours. */
export function findSolidParts(model: Model, names: readonly string[]): boolean[] {
  const isSolid = ({ bodies }: Group): boolean => bodies.length > 0 && !(joinOpen(bodies) ?? bodies).some(isOpen);
  return groupsOf(model, names).slice(0, -1).map(isSolid);
}

/** One for each name, and one for the rest. */
export function groupsOf({ parts, meshes }: Model, names: readonly string[]): Group[] {
  const indexOfName = new Map(names.map((name, at) => [name, at]));
  const groupOfPart = parts.map(({ name }) => indexOfName.get(name) ?? names.length);
  const drafts = Array.from({ length: names.length + 1 }, () => ({
    parts: new Set<number>(),
    whole: new Map<Instances["mesh"], mat4.Mat4[]>(),
    partial: [] as Body[],
  }));
  for (const { mesh, places, owners } of meshes) {
    const withins = [...new Set(mesh.parts ?? [0])];
    for (const [at, place] of places.entries()) {
      const groups = owners[at].map((part) => groupOfPart[part]);
      for (const within of withins) drafts[groups[within]].parts.add(owners[at][within]);
      const first = groups[withins[0]];
      if (withins.every((within) => groups[within] === first)) {
        const { whole } = drafts[first ?? names.length];
        if (!whole.get(mesh)?.push(place)) whole.set(mesh, [place]);
        continue;
      }
      const matrix = mat4.multiply(place, mat4.translation(mesh.origin));
      const groupOfFace = mesh.parts?.map((within) => groups[within]);
      for (const [group, faces] of [...facesByPart(facesOf(mesh), groupOfFace)].entries()) {
        if (faces.corners.length > 0) drafts[group].partial.push(bodyOf(faces, [matrix]));
      }
    }
  }
  return drafts.map(({ parts, whole, partial }) => ({
    parts: [...parts],
    bodies: [...bodiesOf([...whole].map(([mesh, places]) => ({ mesh, places }))), ...partial],
  }));
}

/** Finds the part that each triangle of a group's surface is in. */
export class PartFinder {
  readonly #model: Model;
  #pieces: { triangles: Triangles; matrix: mat4.Mat4 }[][] | undefined;

  constructor(model: Model) {
    this.#model = model;
  }

  /** Welding reorders and splits a file's triangles, so each is known by the one that it lies on. */
  partsOf(parts: readonly number[], surface: Surface): Uint32Array {
    const found = new Uint32Array(surface.corners.length / 3).fill(parts[0]);
    if (parts.length < 2) return found;
    this.#pieces ??= piecesByPart(this.#model);
    const pieces = this.#pieces;
    const copies = parts.flatMap((part) => pieces[part].map((piece) => ({ ...piece, part })));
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
}

function piecesByPart({ parts, meshes }: Model) {
  const pieces = parts.map((): { triangles: Triangles; matrix: mat4.Mat4 }[] => []);
  for (const { mesh, places, owners } of meshes) {
    for (const [within, triangles] of [...facesByPart(facesOf(mesh), mesh.parts)].entries()) {
      for (const [at, place] of places.entries()) {
        pieces[owners[at][within]].push({ triangles, matrix: mat4.multiply(place, mat4.translation(mesh.origin)) });
      }
    }
  }
  return pieces;
}
