// The vertices that a view shows, without copying them.

import type { Mat4 } from "../math/mat4.js";
import * as mat4 from "../math/mat4.js";
import * as vec3 from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import { gather, primitivesInParts } from "../mesh/compact.js";
import { CORNERS, type Mesh } from "../mesh/mesh.js";
import { withMotions } from "./motions.js";
import type { SceneObject } from "./object.js";
import { type PartLooks, partsByObjectOf } from "./parts.js";
import { IN_PLACE, isSeenIn, type Pose } from "./pose.js";
import type { Scene } from "./scene.js";

/** Which of a scene's parts are shown, where, and when. */
export interface Showing {
  readonly parts?: PartLooks;
  /** The indices of the only parts that count. */
  readonly only?: Pick<ReadonlySet<number>, "has">;
  readonly animation?: number;
  /** One moment of the animation, in seconds, instead of all of it. */
  readonly time?: number;
}

/** Some of a mesh's primitives, at one place in the world. */
export class Batch {
  /** Of the vertices that a pass over it visits. Kept here, so that counting those of a crowded scene visits no mesh. */
  readonly count: number;

  constructor(
    readonly object: SceneObject,
    readonly mesh: Mesh,
    readonly indices: Uint32Array,
    /** From the mesh's `positions` to where the scene has them in the world. */
    readonly place: Mat4,
    /** The index of its part, where parts were told apart. */
    readonly part?: number,
    /** How far a view has moved it from there. */
    readonly offset = vec3.ZERO,
  ) {
    this.count = indices === mesh.indices ? mesh.vertexCount : indices.length;
  }

  get matrix(): Mat4 {
    return mat4.thenMoved(this.place, this.offset);
  }

  with({ indices = this.indices, part = this.part, offset = this.offset }): Batch {
    return new Batch(this.object, this.mesh, indices, this.place, part, offset);
  }
}

/** An animation is looked at as often as takes about this many vertices and objects in all, within limits. */
const VERTEX_BUDGET = 5e5;
const VERTICES_PER_OBJECT = 200;
const MOMENTS = { least: 12, most: 96 };
/** For an animation that never repeats. */
const ENDLESS_SECONDS = 12;

/** The batches at each of several moments, or at the only one. */
export function batchesOverTime(scene: Scene, showing: Showing): (readonly Batch[])[] {
  const { animation = 0, time } = showing;
  const playing = scene.animations[animation];
  if (!playing) return [batchesAt(scene, IN_PLACE, showing)];
  const work = scene.objects.reduce((sum, { mesh }) => sum + mesh.subject.vertexCount + VERTICES_PER_OBJECT, 0);
  const count = Math.max(MOMENTS.least, Math.min(MOMENTS.most, Math.floor(VERTEX_BUDGET / work)));
  // The last moment is just short of the end, where the animation starts again.
  const span = Number.isFinite(playing.duration) ? playing.duration * (1 - 1e-9) : ENDLESS_SECONDS;
  const times = time === undefined ? Array.from({ length: count + 1 }, (_, step) => (span * step) / count) : [time];
  return scene.overTime((pose) => batchesAt(scene, pose, showing), animation, times);
}

const inPlace = new Memos<Scene, readonly Batch[]>();
const byPart = new Memos<readonly Batch[], readonly Batch[]>();

/** Those of a scene that has not changed are kept, since a crowded one takes longer to list than to measure. */
export function batchesAt(scene: Scene, unmoved: Pose, { parts, only }: Showing): readonly Batch[] {
  const pose = withMotions(unmoved, scene, parts);
  const list = (): Batch[] => wholeBatches(scene, pose);
  const wholes = pose === IN_PLACE ? inPlace.of(scene, [scene.edits, scene.world, scene.isShown], list) : list();
  if (!parts?.size && !only) return wholes;
  const shown: Batch[] = [];
  for (const batch of byPart.of(wholes, [], () => dividedByPart(scene, wholes))) {
    const look = parts?.get(batch.part ?? -1);
    if (look?.hidden || (only && !only.has(batch.part ?? -1))) continue;
    shown.push(look?.offset ? batch.with({ offset: look.offset }) : batch);
  }
  return shown;
}

function wholeBatches(scene: Scene, pose: Pose): Batch[] {
  const batches: Batch[] = [];
  for (const object of scene.objects) {
    const mesh = pose.meshOf(object).subject;
    const world = pose.worldOf(object);
    if (mesh.count === 0 || !isSeenIn(pose, object, world)) continue;
    batches.push(new Batch(object, mesh, mesh.indices, mat4.firstMoved(world.matrix, mesh.origin)));
  }
  return batches;
}

function dividedByPart(scene: Scene, wholes: readonly Batch[]): Batch[] {
  const partsByObject = partsByObjectOf(scene);
  return wholes.flatMap((whole) => {
    const [{ mesh }, own] = [whole, partsByObject.get(whole.object)];
    if (!mesh.attributes.parts) return whole.with({ part: own?.[0]?.index });
    return primitivesInParts(mesh).flatMap((primitives, within) =>
      primitives.length > 0 ? whole.with({ indices: indicesOf(mesh, primitives), part: own?.[within]?.index }) : [],
    );
  });
}

/** The primitives are in order. Those of one part mostly follow each other, and then need no copy. */
function indicesOf({ indices, primitive }: Mesh, primitives: Uint32Array): Uint32Array {
  const [corners, first, end] = [CORNERS[primitive], primitives[0], primitives[primitives.length - 1] + 1];
  if (end - first === primitives.length) return indices.subarray(corners * first, corners * end);
  return gather(indices, corners, primitives);
}

const RUN_VERTICES = 1024;
/** Small meshes share a run, which is handed on once it is half full. */
const RUN = new Float64Array(6 * RUN_VERTICES);
/** A matrix may be stored as whole numbers, and the loop over vertices is quick only if it always gets doubles. */
const MATRIX = new Float64Array(16);

/**
 * Calls `visit` with x, y and z in the world of every `stride`th vertex, some hundreds at a time, in an array that it must
 * not keep. It may meet a vertex more than once.
 */
export function forEachRun(batches: readonly Batch[], visit: (points: Float64Array) => void, stride = 1): void {
  let [at, length] = [0, 0];
  for (const batch of batches) {
    const { count } = batch;
    for (; at < count; at += stride * Math.min(RUN_VERTICES, Math.ceil((count - at) / stride))) {
      length = fillRun(length, batch, at, Math.min(count, at + stride * RUN_VERTICES), stride);
      if (length < 3 * RUN_VERTICES) continue;
      visit(RUN.subarray(0, length));
      length = 0;
    }
    at -= count;
  }
  if (length > 0) visit(RUN.subarray(0, length));
}

/** Adds to the run, which has `length` numbers, and returns its new length. */
function fillRun(length: number, batch: Batch, first: number, end: number, stride: number): number {
  const { mesh, place, offset, indices } = batch;
  const { positions, used } = mesh;
  // For so few numbers, a loop is quicker than `set`.
  for (let at = 0; at < 15; at++) MATRIX[at] = place[at];
  for (let axis = 0; axis < 3; axis++) MATRIX[12 + axis] += offset[axis];
  const { 0: xx, 1: xy, 2: xz, 4: yx, 5: yy, 6: yz, 8: zx, 9: zy, 10: zz, 12: tx, 13: ty, 14: tz } = MATRIX;
  const isWhole = indices === mesh.indices;
  for (let at = first; at < end; at += stride) {
    const vertex = isWhole ? at : indices[at];
    if (used[vertex] === 0) continue;
    const x = positions[3 * vertex];
    const y = positions[3 * vertex + 1];
    const z = positions[3 * vertex + 2];
    RUN[length++] = xx * x + yx * y + zx * z + tx;
    RUN[length++] = xy * x + yy * y + zy * z + ty;
    RUN[length++] = xz * x + yz * y + zz * z + tz;
  }
  return length;
}

/** About this many vertices, spread over the batches: x, y and z in the world of each. */
export function sampleOf(batches: readonly Batch[], wanted: number): Float64Array {
  // The stride is odd, so that it does not keep to one corner of every quad.
  const stride = Math.floor(batches.reduce((sum, { count }) => sum + count, 0) / wanted) | 1;
  const coordinates: number[] = [];
  forEachRun(batches, (points) => coordinates.push(...points), stride);
  return Float64Array.from(coordinates);
}
