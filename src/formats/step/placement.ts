// Units and placements, for the shapes that OpenCascade does not read.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { type Entities, type Entity, parametersOf } from "./entities.js";

const MILLIMETRES: Record<string, number> = { NANO: 1e-6, MICRO: 1e-3, MILLI: 1, CENTI: 10, DECI: 100, KILO: 1e6 };

const referredTo = (entities: Entities, entity: Entity | undefined): Entity[] =>
  entity?.references.flatMap((id) => entities.get(id) ?? []) ?? [];

/** Millimetres in the unit of length of a representation, whose last reference is its context. */
export function unitOfRepresentation(entities: Entities, representation: number): number {
  const isLength = ({ parameters }: Entity): boolean => parameters.includes("LENGTH_UNIT");
  let unit = referredTo(entities, entities.get(entities.get(representation)?.references.at(-1) ?? -1)).find(isLength);
  // A foot may be given in inches, and those in millimetres.
  for (let factor = 1, depth = 0; unit && depth < 8; depth++) {
    const si = /SI_UNIT\s*\(\s*\.?(\w*)/.exec(unit.parameters);
    if (si) return factor * (MILLIMETRES[si[1]] ?? 1000);
    const measure = referredTo(entities, unit).find(({ numbers }) => numbers.length === 1);
    factor *= measure?.numbers[0] ?? 1;
    unit = referredTo(entities, measure).find(isLength);
  }
  return 1;
}

/** The matrix, in millimetres, by which a relationship puts a component in its assembly, which has the representations `outer`. */
export function placementOf(entities: Entities, relationship: number | undefined, outer: readonly number[]): Mat4 {
  const [first, second, transformation] = entities.get(relationship ?? -1)?.references ?? [];
  const [from, to] = entities.get(transformation)?.references ?? [];
  const frames = [
    frameOf(entities, from, unitOfRepresentation(entities, first)),
    frameOf(entities, to, unitOfRepresentation(entities, second)),
  ];
  // Some programs name the assembly first.
  const [own, placed] = outer.includes(first) ? frames.toReversed() : frames;
  return mat4.multiply(placed, mat4.movedBackAndScaled(own, [1, 1, 1], mat4.column(own, 3)));
}

function frameOf(entities: Entities, placement: number, unit: number): Mat4 {
  const entity = entities.get(placement);
  const [origin = vec3.ZERO, axis = [0, 0, 1] as Vec3, reference] = (entity ? parametersOf(entity) : [])
    .slice(1)
    .map((field) => {
      const { numbers = [] } = entities.get(Number(field.slice(1) || Number.NaN)) ?? {};
      return numbers.length === 3 ? vec3.at(numbers, 0) : undefined;
    });
  const z = vec3.normalize(axis);
  const y = vec3.normalize(vec3.cross(z, reference ?? (Math.abs(z[0]) === 1 ? [0, 1, 0] : [1, 0, 0])));
  return mat4.fromColumns(vec3.cross(y, z), y, z, vec3.scale(origin, unit));
}
