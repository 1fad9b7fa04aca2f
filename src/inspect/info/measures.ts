import { type Box, boxOfPoints, EMPTY_BOX, isEmpty, sizeOf, union } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { CURVED_ACCURACY, curvedArea, curvedBounds, withEqualVolume } from "../../mesh/curved.js";
import { type MeshGeometry, surfacesOf } from "../../mesh/geometry.js";
import { measureClosed, surfaceArea } from "../../mesh/measure.js";
import { digitsFor, rounded, toDigits } from "../../scene/digits.js";
import type { Instances } from "../../scene/instances.js";
import { instancesOfShapes, type PartShape } from "../shapes.js";
import { type Body, bodiesOf } from "../surface/bodies.js";
import { type Enclosure, type Filling, measureFilling } from "../volume/enclosure.js";

/** What takes a look at every vertex or triangle. */
export interface Measures extends Enclosure {
  /** Those in use. */
  readonly vertices: number;
  readonly min: Vec3;
  readonly max: Vec3;
  readonly size: Vec3;
  readonly area: number;
  /** Given for curved surfaces, whose measures are right to this fraction. */
  readonly accuracy?: number;
}

/** Facets alone leave out up to this much of a curved solid. */
const FACETED_ACCURACY = 0.01;

export function measureInstances(instances: readonly Instances[]): Measures {
  const { distribution, ...measures } = measureBodies(instances);
  return measures;
}

export const measureParts = (shapes: readonly PartShape[]): Measures => measureInstances(instancesOfShapes(shapes));

/** A caller that has the instances' bodies saves time by giving them. */
export function measureBodies(instances: readonly Instances[], bodies?: readonly Body[]): Measures & Filling {
  let [vertices, area] = [0, 0];
  for (const { mesh, places } of instances) {
    vertices += places.length * mesh.used.reduce((a, b) => a + b, mesh.moreVertices ?? 0);
  }
  for (const { mesh, places } of surfacesOf(instances)) {
    for (const matrix of places) area += (mesh.bulges ? curvedArea : surfaceArea)(mesh, matrix);
  }
  const bounds = boundsOf(instances);
  const [min, max] = isEmpty(bounds) ? [vec3.ZERO, vec3.ZERO] : [bounds.min, bounds.max];
  const filling = measureTrueFilling(instances, bodies);
  const [measures, { volume, accuracy }] = [{ vertices, min, max, size: sizeOf(bounds), area, ...filling }, filling];
  if (!accuracy) return measures;
  return {
    ...measures,
    area: toDigits(area, 5),
    ...(volume !== undefined && { volume: knownDigits(volume, accuracy) }),
  };
}

export const knownDigits = (volume: number, accuracy: number): number => toDigits(volume, digitsFor(accuracy) + 1);

/** Of the curved surfaces, where the file has those. Its volume is not rounded to the `accuracy`. */
export function measureTrueFilling(
  instances: readonly Instances[],
  bodies?: readonly Body[],
): Filling & Pick<Measures, "accuracy"> {
  const curved = instances.some(({ mesh }) => mesh.bulges) ? curvedEnclosure(instances) : undefined;
  if (curved?.watertight) return { ...curved, accuracy: CURVED_ACCURACY };
  const faceted = measureFilling(bodies ?? bodiesOf(instances));
  // The curved rims of separate meshes may part where their facets meet.
  return curved ? { ...faceted, accuracy: faceted.volume === undefined ? CURVED_ACCURACY : FACETED_ACCURACY } : faceted;
}

/** Where a wall is thinner than its bulge, its facets cross. The space between them is then no part of the solid. */
function curvedEnclosure(instances: readonly Instances[]): Filling {
  const flat = instances.map(({ mesh, places }) => ({ mesh: withEqualVolume(mesh), places }));
  const whole = measureFilling(bodiesOf(flat));
  let { volume } = whole;
  if (volume === undefined) return whole;
  for (const [at, { mesh, places }] of flat.entries()) {
    if (!instances[at].mesh.bulges) continue;
    const scale = places.reduce((sum, matrix) => sum + Math.abs(mat4.determinant(matrix)), 0);
    const isAlone = flat.length === 1 && places.length === 1;
    const own = isAlone ? volume : scale * (measureFilling(bodiesOf([{ mesh, places: [mat4.IDENTITY] }])).volume ?? 0);
    const signed = scale * measureClosed({ points: Float64Array.from(mesh.positions), corners: mesh.indices }).volume;
    // A greater difference has another cause, such as faces that are wound both ways.
    const excess: number = own - Math.abs(signed);
    if (Math.abs(excess) < FACETED_ACCURACY * own) volume -= excess;
  }
  return { ...whole, volume };
}

/** The box of the true surfaces. A side that no vertex reaches is known to five digits of the box's width. */
export function boundsOf(instances: readonly Instances[]): Box {
  const placed = instances.flatMap(({ mesh, places }) => places.map((matrix) => ({ mesh, matrix })));
  const flat = placed.reduce((box, { mesh, matrix }) => union(box, boundsAfter(mesh, matrix)), EMPTY_BOX);
  const curved = placed.reduce((box, { mesh, matrix }) => curvedBounds(mesh, matrix, box), flat);
  const size = sizeOf(curved);
  const known = (side: keyof Box): Vec3 =>
    vec3.map(curved[side], (value, axis) => (value === flat[side][axis] ? value : rounded(value, size[axis], 5)));
  return { min: known("min"), max: known("max") };
}

/** The mesh's own box is in doubles, so it is kept where the matrix does nothing. */
function boundsAfter({ positions, used, origin, bounds }: MeshGeometry, matrix: Mat4): Box {
  if (matrix.every((value, at) => value === mat4.IDENTITY[at])) return bounds;
  return boxOfPoints(positions, used, mat4.multiply(matrix, mat4.translation(origin)));
}
