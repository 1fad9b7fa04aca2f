// A model's welded triangles in one list, shell by shell. Each shell is wound one way, and a closed one faces the air.
import { type Box, boxAmong, boxOfPoints, centerOf, EMPTY_BOX, sizeOf, union } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Bvh } from "../../mesh/bvh/bvh.js";
import { Crossings } from "../../mesh/bvh/crossings.js";
import { Compactor } from "../../mesh/compact.js";
import { findEdges, nextCorner, ringOf, triangleOf } from "../../mesh/edges.js";
import { measureClosed, reverseWinding, unitNormal, writeOut } from "../../mesh/measure.js";
import { frontOf, patchOf, reverseOf, type Side, signOf } from "../../mesh/topology/patches.js";
import { findComplexes } from "../../mesh/topology/shells.js";
import { withSharedArrays } from "../shared-memory.js";
import { type Body, joinOpen } from "./bodies.js";
import { nestsOf, type Shelled, type ShellNest, type SurfaceShell } from "./nesting.js";
import { findRounding } from "./rounding.js";

/** Surfaces that are this fraction of the model's size apart touch, as do those that only float32 has parted. */
const [TOUCHING, FLOAT32_STEPS] = [2e-6, 2 ** -22];

export interface SharedSurface {
  readonly fields: object;
  readonly around: Uint32Array;
  readonly bvh: object;
}

const normal = new Float64Array(3);

export class Surface implements Shelled {
  /** Relative to `origin`. Every vertex is in use. */
  readonly points: Float64Array;
  readonly corners: Uint32Array;
  readonly sources: Float64Array | undefined;
  readonly shells: SurfaceShell[] = [];
  readonly shellOf: Uint32Array;
  /** For each triangle: 1 if the file winds it as `corners` does, -1 if the other way, and 0 if it has both. */
  readonly agreement: Int8Array;
  readonly box: Box;
  readonly span: number;
  readonly area: number = 0;
  /** Surfaces that are closer than this touch. */
  readonly gap: number;
  /** How far the file's numbers may have moved a vertex. */
  readonly rounding: number;
  /** Whether the file has some shell facing inwards. If not, there is no cavity to look for. */
  readonly facesInwards: boolean;
  #rays: Crossings | undefined;
  #nests: ShellNest[] | undefined;
  #around: Uint32Array | undefined;

  /** Open bodies are joined, and come after those that are `sorted` already. */
  constructor(
    bodies: readonly Body[],
    readonly origin: Vec3 = mat4.column(bodies[0]?.places[0] ?? mat4.IDENTITY, 3),
    sorted: readonly SortedCopy[] = [],
  ) {
    const compactor = new Compactor();
    const copies = sorted.concat((joinOpen(bodies) ?? bodies).flatMap((body) => sortedCopies(body, compactor)));
    const { triangles } = joinCopies(copies, origin);
    ({ points: this.points, corners: this.corners, sources: this.sources, agreement: this.agreement } = triangles);
    this.shellOf = new Uint32Array(this.corners.length / 3);
    let first = 0;
    for (const { size, boundarySize, isClosed } of triangles.shells) {
      const end = first + size;
      const own = { points: this.points, corners: this.corners.subarray(3 * first, 3 * end) };
      const { area, volume } = measureClosed(own);
      this.area += area;
      const box = size === this.shellOf.length ? boxOfPoints(this.points) : boxAmong(this.points, own.corners);
      this.shellOf.fill(this.shells.length, first, end);
      this.shells.push({ first, end, boundaryEnd: first + boundarySize, box, isClosed, area, volume });
      first = end;
    }
    this.box = this.shells.reduce((whole, { box }) => union(whole, box), EMPTY_BOX);
    this.span = vec3.length(sizeOf(this.box));
    const fromZero = vec3.length(vec3.add(origin, centerOf(this.box)));
    this.gap = Math.min(1e-3 * this.span, TOUCHING * this.span + FLOAT32_STEPS * fromZero);
    this.rounding = findRounding(bodies.flatMap(({ instances = [] }) => instances));
    this.facesInwards = this.shells.some(({ volume }) => volume < 0);
    this.#turnOutwards();
  }

  /** Gives the class back to a surface that has come from another thread. */
  static of({ fields, around, bvh }: SharedSurface): Surface {
    const surface = Object.assign(new Surface([]), fields);
    surface.#around = around;
    surface.#rays = new Crossings(Object.assign(Object.create(Bvh.prototype), bvh, { triangles: surface }));
    return surface;
  }

  /** As plain data, with its edges and its BVH. The surface itself is of no further use. */
  share(): SharedSurface {
    const { triangles, ...bvh } = this.bvh;
    return withSharedArrays({ around: this.around, fields: withSharedArrays({ ...this }), bvh: withSharedArrays(bvh) });
  }

  /** The BVH is built when it is first needed. */
  get rays(): Crossings {
    this.#rays ??= new Crossings(new Bvh(this));
    return this.#rays;
  }

  get bvh(): Bvh {
    return this.rays.bvh;
  }

  /** For each shell. */
  get nests(): readonly ShellNest[] {
    this.#nests ??= nestsOf(this);
    return this.#nests;
  }

  /** The solid that a shell is a cavity in, if it is one. */
  holderOfCavity(shell: number): number | undefined {
    return this.facesInwards && this.nests[shell].isCavity ? this.nests[shell].holder : undefined;
  }

  /** As in `Edges`. */
  get around(): Uint32Array {
    this.#around ??= findEdges(this.corners, this.points.length / 3).around;
    return this.#around;
  }

  /** In the world. */
  cornersOf(triangle: number): Vec3[] {
    return [0, 1, 2].map((corner) => vec3.add(this.origin, vec3.at(this.points, this.corners[3 * triangle + corner])));
  }

  middleOf(triangle: number): Vec3 {
    const [a, b, c] = this.cornersOf(triangle);
    return vec3.lerp(vec3.lerp(a, b, 1 / 2), c, 1 / 3);
  }

  normalOf(triangle: number): Vec3 {
    unitNormal(this, triangle, normal);
    return vec3.at(normal, 0);
  }

  /** From the start of a half-edge to its end. */
  stepOf(edge: number): Vec3 {
    const { points, corners } = this;
    return vec3.subtract(vec3.at(points, corners[nextCorner(edge)]), vec3.at(points, corners[edge]));
  }

  /** The triangle on the other side of an edge, which is named by the corner that it starts at. */
  neighborAt(edge: number): number | undefined {
    const opposite = ringOf(this.around, edge).find((other) => this.corners[other] !== this.corners[edge]);
    return opposite === undefined ? undefined : triangleOf(opposite);
  }

  /** An open shell has no certain inside, so it stays as most of its triangles are. */
  #turnOutwards(): void {
    for (const [at, { first, end, isClosed, volume }] of this.shells.entries()) {
      if (!isClosed || volume < 0 === (this.holderOfCavity(at) !== undefined)) continue;
      reverseWinding(this.corners.subarray(3 * first, 3 * end));
      for (let triangle = first; triangle < end; triangle++) this.agreement[triangle] *= -1;
    }
  }
}

/** All that a surface needs of a body at one of its places. It takes far less memory than the body. */
export interface SortedCopy {
  readonly triangles: ReturnType<typeof inShells>;
  readonly matrix: mat4.Mat4;
}

/** The body is sorted into shells once, however many places it has. */
export function sortedCopies(body: Body, compactor: Compactor): SortedCopy[] {
  const triangles = inShells(body, compactor);
  return body.places.map((matrix) => ({ triangles, matrix }));
}

/** Some copies as one, which takes far less memory if they are small. */
export function joinCopies(copies: readonly SortedCopy[], origin: Vec3): SortedCopy {
  const agreement = new Int8Array(copies.reduce((sum, { triangles }) => sum + triangles.agreement.length, 0));
  let first = 0;
  for (const { triangles } of copies) {
    agreement.set(triangles.agreement, first);
    first += triangles.agreement.length;
  }
  const shells = copies.flatMap(({ triangles }) => triangles.shells);
  return { triangles: { agreement, shells, ...writeOut(copies, origin) }, matrix: mat4.translation(origin) };
}

/** A body's faces, shell by shell. Each patch looks to the side that most of its faces look to. */
function inShells({ patches, rims }: Body, compactor: Compactor) {
  const open = new Set(rims.map((edge) => patchOf(patches.sides[triangleOf(edge)])));
  const alone = [...patches.isBounded.keys()].filter((patch) => !patches.isBounded[patch]).map((patch) => [patch]);
  const together = alone.length < patches.count ? findComplexes(patches).map(({ members }) => members) : [];
  // Where two solids touch, the copies of their common wall face opposite ways and cancel.
  const isBoundary = (patch: number): boolean =>
    !open.has(patch) && (!patches.isBounded[patch] || Math.round(patches.weightOf(frontOf(patch))) !== 0);
  const sizeOf = (some: readonly number[]): number => some.reduce((sum, patch) => sum + patches.sizeOf(patch), 0);
  const sides: Side[] = [];
  const shells = [...alone, ...together].map((members) => {
    const boundary = members.filter(isBoundary);
    for (const patch of boundary.length < members.length ? new Set([...boundary, ...members]) : boundary) {
      sides.push(patches.weightOf(frontOf(patch)) < 0 ? reverseOf(frontOf(patch)) : frontOf(patch));
    }
    return {
      size: sizeOf(members),
      boundarySize: sizeOf(boundary),
      isClosed: !members.some((patch) => open.has(patch)),
    };
  });
  const { weights } = patches.faces;
  const agreement = new Int8Array(weights.length);
  let triangle = 0;
  for (const side of sides) {
    const faces = patches.facesOf(patchOf(side));
    for (let at = 0; at < faces.length; at++) {
      agreement[triangle++] = signOf(patches.sides[faces[at]] ^ side) * Math.sign(weights[faces[at]]);
    }
  }
  return { agreement, shells, ...compactor.compact(patches.trianglesOf(sides)) };
}
