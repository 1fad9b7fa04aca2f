// From a scene and some clicks to findings, by way of plain data that can be sent to another thread.
import { boxOfPoints, EMPTY_BOX, transformBox, union } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { geometryOf, type MeshGeometry, surfacesOf } from "../../mesh/geometry.js";
import type { Mesh } from "../../mesh/mesh.js";
import type { WeightedFaces } from "../../mesh/topology/faces.js";
import { facesOf, findTopology, type MeshTopology } from "../../mesh/topology/index.js";
import { compactor } from "../../mesh/topology/shells.js";
import type { Instances } from "../../scene/instances.js";
import { type Part, type Piece, partsOf } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";
import { type Finding, findingOf } from "./finding.js";
import type { Probe } from "./probe.js";
import { distanceFromAxis } from "./round.js";
import { PartSurface, Sheet } from "./sheet.js";

/** A click, and the parts that are hidden or that were moved when it was made, by their indices. */
export interface Aim {
  readonly probe: Probe;
  readonly layout?: ReadonlyMap<number, { readonly hidden?: boolean; readonly offset?: Vec3 }>;
}

export interface Survey {
  readonly probes: readonly Probe[];
  /** For each of the meshes that has several parts, the part that each triangle is in. */
  readonly divisions: readonly (ArrayLike<number> | undefined)[];
  readonly parts: readonly {
    readonly index: number;
    readonly pieces: readonly { readonly mesh: number; readonly within: number; readonly place: Mat4 }[];
    /** For each probe, how far the part was from its own place. */
    readonly offsets: readonly Vec3[];
  }[];
}

const offsetOf = ({ layout }: Aim, part = -1): Vec3 => layout?.get(part)?.offset ?? vec3.ZERO;
/** Those that are made of triangles, each with its mesh. */
const surfacesAmong = (pieces: readonly Piece[]) =>
  surfacesOf(pieces.map((piece) => ({ mesh: piece.object.mesh.proxy, ...piece })));

/** Only the parts that lie near a click's ray. */
export function surveyOf(scene: Scene, aims: readonly Aim[]): { instances: Instances[]; survey: Survey } {
  const numbers = new Map<Mesh, number>();
  const parts = partsNear(scene, aims).map(({ index, pieces }) => ({
    index,
    pieces: surfacesAmong(pieces).map(({ mesh, object: { world }, within = 0 }) => {
      if (!numbers.has(mesh)) numbers.set(mesh, numbers.size);
      return { mesh: numbers.get(mesh) ?? 0, within, place: world.matrix };
    }),
    offsets: aims.map((aim) => offsetOf(aim, index)),
  }));
  const meshes = [...numbers.keys()];
  const divisions = meshes.map(({ attributes }) => attributes.parts?.indices);
  const probes = aims.map(({ probe }) => probe);
  return {
    instances: meshes.map((mesh) => ({ mesh: geometryOf(mesh), places: [] })),
    survey: { probes, divisions, parts },
  };
}

export function partsNear(scene: Scene, aims: readonly Aim[]): Part[] {
  const isNear = ({ object: { mesh, world } }: Piece, { ray, reach }: Probe, offset: Vec3): boolean => {
    const center = vec3.add(mat4.transformPoint(world.matrix, mesh.proxy.origin), offset);
    return (
      distanceFromAxis(ray.direction, ray.origin, center) < mesh.proxy.radius * mat4.maxStretch(world.matrix) + reach
    );
  };
  return partsOf(scene).filter(({ index, pieces }) =>
    aims.some((aim) => {
      // The far side of a wall may be in another part, which then counts where it is assembled to the clicked one.
      const offsets = [offsetOf(aim, index), offsetOf(aim, aim.probe.point?.part)];
      const isClicked = (piece: Piece): boolean => offsets.some((offset) => isNear(piece, aim.probe, offset));
      return !aim.layout?.get(index)?.hidden && surfacesAmong(pieces).some(isClicked);
    }),
  );
}

export function findingsOf(instances: readonly Instances[], { probes, divisions, parts }: Survey): Finding[] {
  const facesByMesh = instances.map(({ mesh }, at) => splitFaces(mesh, divisions[at]));
  const boxes = facesByMesh.map((all) => all.map(({ points }) => boxOfPoints(points)));
  const topologies = new Map<WeightedFaces, MeshTopology>();
  const surfaces = parts.map(({ index, pieces }) => {
    const placed = pieces.map(({ mesh, within, place }) => {
      const faces = facesByMesh[mesh][within];
      const matrix = mat4.multiply(place, mat4.translation(faces.origin));
      return { faces, matrix, box: transformBox(matrix, boxes[mesh][within]) };
    });
    return new PartSurface(index, placed.map(({ box }) => box).reduce(union, EMPTY_BOX), () =>
      placed.map(({ faces, matrix }) => {
        const topology = topologies.get(faces) ?? findTopology(faces);
        topologies.set(faces, topology);
        return { ...topology, places: [matrix], repeatedPlaces: [], triangles: faces.weights.length };
      }),
    );
  });
  return probes.map((probe, click) =>
    findingOf(
      surfaces.map((surface, at) => new Sheet(surface, parts[at].offsets[click])),
      probe,
    ),
  );
}

/** Parts that touch must not be followed from one into the other. */
function splitFaces(mesh: MeshGeometry, pieces: ArrayLike<number> | undefined): WeightedFaces[] {
  const whole = facesOf(mesh);
  if (!pieces) return [whole];
  const lengths: number[] = [];
  for (let at = 0; at < pieces.length; at++) lengths[pieces[at]] = (lengths[pieces[at]] ?? 0) + 3;
  const split = lengths.map((length) => new Uint32Array(length));
  for (let corner = whole.corners.length - 1; corner >= 0; corner--) {
    const piece = pieces[Math.floor(corner / 3)];
    split[piece][--lengths[piece]] = whole.corners[corner];
  }
  const compact = compactor(whole.points.length / 3);
  return split.map((corners) => ({
    ...whole,
    ...compact({ points: whole.points, corners }),
    weights: whole.weights.subarray(0, corners.length / 3),
  }));
}
