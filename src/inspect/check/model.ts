// A scene's triangles written out in one list, shell by shell, with each shell wound one way throughout.
import { type Box, boxOfPoints, centerOf, EMPTY_BOX, sizeOf, transformBox, union } from "../../math/bounds.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { triangleOf } from "../../mesh/edges.js";
import { measureClosed, type Triangles, transformPoints } from "../../mesh/measure.js";
import { frontOf, type Patches, patchOf, reverseOf, type Side, signOf } from "../../mesh/topology/patches.js";
import { findComplexes, reverseWinding } from "../../mesh/topology/shells.js";
import { Crossings } from "../../mesh/tree/crossings.js";
import { TriangleTree } from "../../mesh/tree/triangle-tree.js";
import type { Body } from "../../scene/bodies.js";

/** Triangles that are joined by their edges: those of the model from `first` up to `end`. It may have holes. */
export interface ModelShell {
  readonly first: number;
  readonly end: number;
  readonly box: Box;
  readonly isClosed: boolean;
  /** As most of its triangles are wound in the file; negative if they face inwards. */
  readonly volume: number;
}

/** Surfaces that are this fraction of the model's size apart touch, as do those that only float32 has parted. */
const [TOUCHING, FLOAT32_STEPS] = [2e-6, 2 ** -22];

export class Model implements Triangles {
  /** Relative to `origin`. */
  readonly points: Float64Array;
  readonly corners: Uint32Array;
  readonly origin: Vec3;
  readonly shells: ModelShell[] = [];
  readonly shellOf: Uint32Array;
  /** For each triangle: 1 if the file winds it as `corners` does, -1 if the other way, and 0 if it has both. */
  readonly agreement: Int8Array;
  readonly box: Box;
  readonly span: number;
  /** Surfaces that are closer than this touch. */
  readonly gap: number;
  #rays: Crossings | undefined;

  constructor(bodies: readonly Body[]) {
    const total = (sizeOf: (body: Body) => number): number =>
      bodies.reduce((sum, body) => sum + body.places.length * sizeOf(body), 0);
    const triangles = total(({ patches }) => patches.faces.weights.length);
    this.points = new Float64Array(total(({ patches }) => patches.faces.points.length));
    this.corners = new Uint32Array(3 * triangles);
    this.shellOf = new Uint32Array(triangles);
    this.agreement = new Int8Array(triangles);
    const boxes = bodies.map(({ patches, places }) => transformBox(places[0], boxOfPoints(patches.faces.points)));
    this.origin = centerOf(boxes.reduce(union, EMPTY_BOX));
    const recenter = mat4.translation(vec3.scale(this.origin, -1));

    let firstVertex = 0;
    for (const body of bodies) {
      const { points } = body.patches.faces;
      const shells = shellsOf(body);
      for (const place of body.places) {
        this.points.set(transformPoints(points, mat4.multiply(recenter, place)), 3 * firstVertex);
        for (const shell of shells) this.#add(body.patches, shell, firstVertex, mat4.determinant(place) < 0);
        firstVertex += points.length / 3;
      }
    }
    this.box = this.shells.reduce((whole, { box }) => union(whole, box), EMPTY_BOX);
    this.span = vec3.length(sizeOf(this.box));
    this.gap = Math.min(1e-3 * this.span, TOUCHING * this.span + FLOAT32_STEPS * vec3.length(this.origin));
  }

  /** Its tree is built when it is first needed, which for a lone shell is never. */
  get rays(): Crossings {
    this.#rays ??= new Crossings(new TriangleTree(this));
    return this.#rays;
  }

  cornersOf({ first, end }: Pick<ModelShell, "first" | "end">): Uint32Array {
    return this.corners.subarray(3 * first, 3 * end);
  }

  /** In the world. */
  outlineOf(triangle: number): Vec3[] {
    return [0, 1, 2].map((corner) => vec3.add(this.origin, vec3.at(this.points, this.corners[3 * triangle + corner])));
  }

  turnOver(shell: ModelShell): void {
    reverseWinding(this.cornersOf(shell));
    for (let triangle = shell.first; triangle < shell.end; triangle++) this.agreement[triangle] *= -1;
  }

  /** A mirror image keeps its outside, as it does in the picture. */
  #add(patches: Patches, { sides, isClosed }: JoinedSides, firstVertex: number, isMirrored: boolean): void {
    const { corners, weights } = patches.faces;
    const first = this.shells.at(-1)?.end ?? 0;
    let end = first;
    for (const side of sides) {
      for (const face of patches.facesOf(patchOf(side))) {
        const reversed = patches.sides[face] ^ side;
        const swapped = reversed ^ Number(isMirrored);
        this.corners[3 * end] = firstVertex + corners[3 * face];
        this.corners[3 * end + 1] = firstVertex + corners[3 * face + 1 + swapped];
        this.corners[3 * end + 2] = firstVertex + corners[3 * face + 2 - swapped];
        this.shellOf[end] = this.shells.length;
        this.agreement[end++] = signOf(reversed) * Math.sign(weights[face]);
      }
    }
    const own = { points: this.points, corners: this.cornersOf({ first, end }) };
    this.shells.push({ first, end, box: boxOfTriangles(own), isClosed, volume: measureClosed(own).volume });
  }
}

interface JoinedSides {
  /** The side of each patch that most of its faces look to. */
  readonly sides: readonly Side[];
  readonly isClosed: boolean;
}

function shellsOf({ patches, rims }: Body): JoinedSides[] {
  const open = new Set(rims.map((edge) => patchOf(patches.sides[triangleOf(edge)])));
  const alone = [...patches.isBounded.keys()].filter((patch) => !patches.isBounded[patch]).map((patch) => [patch]);
  const together = alone.length < patches.count ? findComplexes(patches).map(({ members }) => members) : [];
  const likelier = (side: Side): Side => (patches.weightOf(side) < 0 ? reverseOf(side) : side);
  return [...alone, ...together].map((members) => ({
    sides: members.map(frontOf).map(likelier),
    isClosed: !members.some((patch) => open.has(patch)),
  }));
}

function boxOfTriangles({ points, corners }: Triangles): Box {
  const [min, max] = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  for (let at = 0; at < corners.length; at++) {
    for (let axis = 0; axis < 3; axis++) {
      const value = points[3 * corners[at] + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min: vec3.at(min, 0), max: vec3.at(max, 0) };
}
