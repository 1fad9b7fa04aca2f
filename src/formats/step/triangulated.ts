// AP242's shapes that are given as triangles, which this build of OpenCascade passes over.
import type { OcctMesh } from "occt-import-js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { FormatError, type InputFile } from "../reader.js";
import { group, type OcctBranch, painted, realName } from "./assembly.js";
import { type Entities, parametersOf } from "./entities.js";
import { placementOf, unitOfRepresentation } from "./placement.js";
import type { Product, StepShape } from "./products.js";

/** The parts of a product that have triangles and no exact shape. */
export function triangulatedParts(
  file: Pick<InputFile, "name">,
  entities: Entities,
  product: Product,
  place: Mat4 = mat4.IDENTITY,
  uses: readonly number[] = [],
): OcctBranch[] {
  const components = product.components.flatMap((component) => {
    const inner = mat4.multiply(place, placementOf(entities, component.relationship, product.representations));
    return triangulatedParts(file, entities, component, inner, [...uses, component.use ?? -1]);
  });
  const bodies = triangulatedIn(product).map((shape) => ({
    name: realName(shape.name),
    meshes: [painted(meshOf(file, entities, shape, place), shape, uses)],
    children: [],
  }));
  return bodies.length + components.length > 0 ? [group(realName(product.name), bodies, components)] : [];
}

/** Triangles beside an exact shape are only a preview of it. */
export const triangulatedIn = ({ solids, shells, triangulated }: Product): StepShape[] =>
  solids.length + shells.length > 0 ? [] : triangulated;

const numbersIn = (list = ""): number[] => list.match(/[-+.\dE]+/gi)?.map(Number) ?? [];
const rowsIn = (list = ""): number[][] => list.match(/\([^()]+\)/g)?.map(numbersIn) ?? [];

function meshOf(file: Pick<InputFile, "name">, entities: Entities, shape: StepShape, place: Mat4): OcctMesh {
  const unit = unitOfRepresentation(entities, shape.representation);
  const [positions, normals, indices]: number[][] = [[], [], []];
  const brep_faces = shape.faces.map((id) => {
    const [face, first] = [entities.get(id), indices.length / 3];
    if (!face?.type.includes("TRIANGULATED")) return { first, last: first - 1, color: null };
    const fields = parametersOf(face);
    // A face has a link to its exact surface here, and a surface set has none.
    const [pointList, ...lists] = fields.slice(face.type.endsWith("FACE") ? 5 : 4);
    const [points, given] = [numbersIn(pointList), rowsIn(fields[3])];
    const coordinates = entities.get(face.references[0])?.numbers ?? [];
    const vertices = new Map<number, number>();
    const vertexOf = (corner: number): number => {
      const known = vertices.get(corner);
      if (known !== undefined) return known;
      // Points count from 1, and the list of coordinates starts with how many there are.
      const at = 3 * (points.length > 0 ? points[corner - 1] : corner) - 2;
      const point = vec3.scale([coordinates[at], coordinates[at + 1], coordinates[at + 2]], unit);
      if (!point.every(Number.isFinite)) throw new FormatError(file, `#${id} uses a point that the file does not have`);
      const normal = given[given.length === 1 ? 0 : corner - 1];
      normals.push(...(normal?.length === 3 ? mat4.transformDirection(place, vec3.at(normal, 0)) : vec3.ZERO));
      vertices.set(corner, positions.length / 3);
      return positions.push(...mat4.transformPoint(place, point)) / 3 - 1;
    };
    // A plain triangle is a strip of three. Strips are joined by repeating a point.
    const add = (...corners: number[]) => new Set(corners).size === 3 && indices.push(...corners.map(vertexOf));
    for (const strip of rowsIn(lists[0])) {
      for (let at = 2; at < strip.length; at++) add(strip[at - 2 + (at % 2)], strip[at - 1 - (at % 2)], strip[at]);
    }
    for (const fan of rowsIn(lists[1])) for (let at = 2; at < fan.length; at++) add(fan[0], fan[at - 1], fan[at]);
    return { first, last: indices.length / 3 - 1, color: null };
  });
  const attributes = { position: { array: positions }, normal: { array: normals } };
  return { name: shape.name, brep_faces, attributes, index: { array: indices } };
}
