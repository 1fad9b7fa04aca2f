// From a scene and some clicks to findings, by way of plain data that can be sent to another thread.
import { distanceFromAxis } from "../../math/axis.js";
import { EMPTY_BOX, transformBox, union } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Memo } from "../../memo/memo.js";
import { surfacesOf } from "../../mesh/geometry.js";
import { type Part, type PartPiece, partsOf } from "../../scene/parts.js";
import type { Pose } from "../../scene/pose.js";
import type { Scene } from "../../scene/scene.js";
import { instancesOfShapes, type PartShape, shapesOf } from "../shapes.js";
import { bodiesOf } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { type Finding, findingOf } from "./finding.js";
import type { Probe } from "./probe.js";

/** A click, and the parts that are hidden or that were moved when it was made, by their indices. */
export interface Aim {
  readonly probe: Probe;
  readonly layout?: ReadonlyMap<number, { readonly hidden?: boolean; readonly offset?: Vec3 }>;
}

const offsetOf = ({ layout }: Aim, part = -1): Vec3 => layout?.get(part)?.offset ?? vec3.ZERO;
const isHidden = ({ layout }: Aim, part: number): boolean => layout?.get(part)?.hidden === true;

/** What `findingsOf` needs, of only the parts that lie near a click's ray. */
export function gatherNear(scene: Scene, aims: readonly Aim[], pose: Pose): Parameters<typeof findingsOf> {
  const shapes = shapesOf(partsNear(scene, aims, pose), pose);
  const offsetsOf = ({ index }: PartShape) =>
    aims.map((aim) => (isHidden(aim, index) ? undefined : offsetOf(aim, index)));
  return [shapes, shapes.map(offsetsOf), aims.map(({ probe }) => probe)];
}

export function partsNear(scene: Scene, aims: readonly Aim[], pose: Pose): Part[] {
  const isNear = ({ object }: PartPiece, { ray, reach }: Probe, offset: Vec3): boolean => {
    const [{ origin, radius }, { matrix }] = [pose.meshOf(object).proxy, pose.worldOf(object)];
    const center = vec3.add(mat4.transformPoint(matrix, origin), offset);
    return distanceFromAxis(ray.direction, ray.origin, center) < radius * mat4.maxStretch(matrix) + reach;
  };
  return partsOf(scene).filter(({ index, pieces }) =>
    aims.some((aim) => {
      // The far side of a wall may be in another part, which then counts where it is assembled to the clicked one.
      const offsets = [offsetOf(aim, index), offsetOf(aim, aim.probe.point?.part)];
      const isClicked = (piece: PartPiece): boolean => offsets.some((offset) => isNear(piece, aim.probe, offset));
      const surfaces = surfacesOf(pieces.map((piece) => ({ mesh: piece.object.mesh, ...piece })));
      return !isHidden(aim, index) && surfaces.some(isClicked);
    }),
  );
}

/** `offsets` say how far each part was from its own place, at each probe that showed it. */
export function findingsOf(
  shapes: readonly PartShape[],
  offsets: readonly (Vec3 | undefined)[][],
  probes: readonly Probe[],
): Finding[] {
  // Parts that touch must not be followed from one into the other, so each has a surface of its own.
  const shown = shapes.map((shape) => {
    const [instances, memo] = [surfacesOf(instancesOfShapes([shape])), new Memo<Surface>()];
    const boxes = instances.flatMap(({ mesh, places }) => places.map((place) => transformBox(place, mesh.bounds)));
    const surface = () => memo.of([], () => new Surface(bodiesOf(instances)));
    return { index: shape.index, surface, box: boxes.reduce(union, EMPTY_BOX) };
  });
  const shownAt = (click: number) =>
    shown.flatMap((part, at) => {
      const offset = offsets[at][click];
      return offset ? { ...part, offset } : [];
    });
  return probes.map((probe, click) => findingOf(shownAt(click), probe));
}
