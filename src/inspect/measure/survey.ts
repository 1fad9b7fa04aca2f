// From a scene and some clicks to findings, by way of plain data that can be sent to another thread.
import { boxOfPoints, EMPTY_BOX, transformBox, union } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Memo } from "../../memo/memo.js";
import { geometryOf, type MeshGeometry, surfacesOf } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import { facesOf } from "../../mesh/topology/index.js";
import { type Part, type PartPiece, partsOf } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";
import { bodyOf, facesByPart } from "../surface/bodies.js";
import { Surface } from "../surface/surface.js";
import { type Finding, findingOf } from "./finding.js";
import type { Probe } from "./probe.js";
import { distanceFromAxis } from "./round.js";

/** A click, and the parts that are hidden or that were moved when it was made, by their indices. */
export interface Aim {
  readonly probe: Probe;
  readonly layout?: ReadonlyMap<number, { readonly hidden?: boolean; readonly offset?: Vec3 }>;
}

interface NearPart {
  readonly index: number;
  /** Each is one of the meshes, or one part within it. */
  readonly pieces: readonly { readonly mesh: number; readonly within: number; readonly place: Mat4 }[];
  /** For each probe, how far the part was from its own place. */
  readonly offsets: readonly Vec3[];
}

const offsetOf = ({ layout }: Aim, part = -1): Vec3 => layout?.get(part)?.offset ?? vec3.ZERO;
/** Those that are made of triangles, each with its mesh. */
const surfacesAmong = (pieces: readonly PartPiece[]) =>
  surfacesOf(pieces.map((piece) => ({ mesh: piece.object.mesh.proxy, ...piece })));

/** What `findingsOf` needs, of only the parts that lie near a click's ray. */
export function gatherNear(scene: Scene, aims: readonly Aim[]): Parameters<typeof findingsOf> {
  const numbers = new Map<Mesh, number>();
  const parts = partsNear(scene, aims).map(({ index, pieces }) => ({
    index,
    pieces: surfacesAmong(pieces).map(({ mesh, object: { world }, within = 0 }) => {
      if (!numbers.has(mesh)) numbers.set(mesh, numbers.size);
      return { mesh: numbers.get(mesh) ?? 0, within, place: world.matrix };
    }),
    offsets: aims.map((aim) => offsetOf(aim, index)),
  }));
  return [[...numbers.keys()].map(geometryOf), parts, aims.map(({ probe }) => probe)];
}

export function partsNear(scene: Scene, aims: readonly Aim[]): Part[] {
  const isNear = ({ object: { mesh, world } }: PartPiece, { ray, reach }: Probe, offset: Vec3): boolean => {
    const center = vec3.add(mat4.transformPoint(world.matrix, mesh.proxy.origin), offset);
    return (
      distanceFromAxis(ray.direction, ray.origin, center) < mesh.proxy.radius * mat4.maxStretch(world.matrix) + reach
    );
  };
  return partsOf(scene).filter(({ index, pieces }) =>
    aims.some((aim) => {
      // The far side of a wall may be in another part, which then counts where it is assembled to the clicked one.
      const offsets = [offsetOf(aim, index), offsetOf(aim, aim.probe.point?.part)];
      const isClicked = (piece: PartPiece): boolean => offsets.some((offset) => isNear(piece, aim.probe, offset));
      return !aim.layout?.get(index)?.hidden && surfacesAmong(pieces).some(isClicked);
    }),
  );
}

export function findingsOf(
  meshes: readonly MeshGeometry[],
  parts: readonly NearPart[],
  probes: readonly Probe[],
): Finding[] {
  // Parts that touch must not be followed from one into the other, so each has a surface of its own.
  const piecesByMesh = meshes.map((mesh) =>
    Array.from(facesByPart(facesOf(mesh), mesh.parts), (faces) => {
      return { origin: faces.origin, box: boxOfPoints(faces.points), body: once(() => bodyOf(faces, [])) };
    }),
  );
  const shown = parts.map(({ index, pieces }) => {
    const placed = pieces.map(({ mesh, within, place }) => {
      const { origin, box, body } = piecesByMesh[mesh][within];
      const matrix = mat4.multiply(place, mat4.translation(origin));
      return { box: transformBox(matrix, box), body: () => ({ ...body(), places: [matrix] }) };
    });
    const surface = once(() => new Surface(placed.map(({ body }) => body())));
    return { index, surface, box: placed.map(({ box }) => box).reduce(union, EMPTY_BOX) };
  });
  const shownAt = (click: number) => shown.map((part, at) => ({ ...part, offset: parts[at].offsets[click] }));
  return probes.map((probe, click) => findingOf(shownAt(click), probe));
}

function once<Result>(make: () => Result): () => Result {
  const memo = new Memo<Result>();
  return () => memo.of([], make);
}
