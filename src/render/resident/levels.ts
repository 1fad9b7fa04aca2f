// Simpler stand-ins for the meshes of a huge scene. They are built on another thread, and used as they arrive.

import * as mat4 from "../../math/mat4.js";
import { Mesh } from "../../mesh/mesh.js";
import { isOutOfMemory } from "../../threads/address-space.js";
import { Job, NoThreadError } from "../../threads/job.js";
import { whileWaiting } from "../../threads/steps.js";
import type { BuiltLevel, buildLevels } from "../detail/build.js";
import type { Original } from "../detail/simplify.js";
import type { Heap } from "../heap.js";
import type { Lens } from "../view/lens.js";
import type { ResidentInstance } from "./instance.js";
import { ResidentMesh } from "./mesh.js";

/** Below these, culling alone is fast enough: triangles in the scene, and in one mesh. */
const HUGE_SCENE = 2_000_000;
const LARGE_MESH = 40_000;
/** Against a triangle. No line is culled for being hidden, and points have no levels. */
const COSTS = { triangles: 1, lines: 5, points: 0 };
/** In pixels: a quarter of half a pixel, since the simplifier's error is a mean, and the worst is over twice that. */
const TOLERANCE = 0.125;

const building = new Job<typeof buildLevels>("buildLevels", { lingerMs: 0 });

export class DetailLevels {
  /** Grows with each level that is uploaded. */
  revision = 0;
  readonly #heap: Heap;
  #building: AbortController | undefined;
  #ordered: readonly ResidentMesh[] = [];
  #arrived: BuiltLevel[] = [];
  #failure: Error | undefined;
  #finished: Promise<unknown> = Promise.resolve();
  /** From fine to coarse. */
  readonly #levels = new Map<ResidentMesh, readonly ResidentMesh[]>();
  /** In mesh radii. */
  readonly #errors = new WeakMap<ResidentMesh, number>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Starts building, if the scene is huge and that has not been done. */
  order(instances: readonly ResidentInstance[]): void {
    if (this.#building) return;
    const meshes = instances.map(({ mesh }) => mesh).filter(({ primitive }) => COSTS[primitive] > 0);
    if (meshes.reduce((sum, { primitive, count }) => sum + COSTS[primitive] * count, 0) < HUGE_SCENE) return;
    const isLarge = ({ count, within, mesh }: ResidentMesh) =>
      count >= LARGE_MESH && within === undefined && !mesh.rest;
    const large = [...new Set(meshes)].filter(isLarge);
    if (large.length === 0) return;
    this.#ordered = large;
    this.#building = new AbortController();
    const { signal } = this.#building;
    this.#finished = building
      .run([large.map(describe), this.#heap.memory, (level) => this.#arrived.push(level)], { signal })
      .catch((error) => {
        // Levels only add speed, so want of memory or of a thread for them is no failure.
        if (signal.aborted || isOutOfMemory(error) || error instanceof NoThreadError) return;
        this.#failure = new Error(`could not simplify the model: ${error.message}`);
      });
  }

  /** Keeps the process alive until all levels are built. */
  async finish(): Promise<void> {
    await whileWaiting(this.#finished, () => {});
  }

  /** Uploads the levels that have come since the last call. */
  uploadArrived(): void {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    for (const { original, data, error, clusters, normals } of this.#arrived.splice(0)) {
      const level = new ResidentMesh(this.#heap, new Mesh(data), clusters, normals);
      this.#errors.set(level, error);
      this.revision++;
      this.#levels.set(this.#ordered[original], [...this.levelsOf(this.#ordered[original]), level]);
    }
  }

  get hasLevels(): boolean {
    return this.#levels.size > 0;
  }

  levelsOf(mesh: ResidentMesh): readonly ResidentMesh[] {
    return this.#levels.get(mesh) ?? [];
  }

  /** Whether a level's error, at an instance's nearest point, is too small to see. */
  passesFor(level: ResidentMesh, { toRender }: ResidentInstance, lens: Lens, aa: number): boolean {
    const radius = mat4.maxStretch(toRender);
    const nearest = -mat4.transformPoint(lens.toCamera, mat4.column(toRender, 3))[2] - radius;
    const pixel = lens.sampleWidth * aa * (lens.orthographicDepth > 0 ? 1 : nearest);
    return (this.#errors.get(level) ?? Infinity) * radius < TOLERANCE * pixel;
  }

  /** To be called before the memory of a mesh is freed, since the job may be reading it. */
  abandon(mesh: ResidentMesh): void {
    if (!this.#ordered.includes(mesh)) return;
    this.#building?.abort();
    this.#building = undefined;
    this.#ordered = [];
    this.#arrived = [];
    for (const level of [...this.#levels.values()].flat()) level.free();
    this.#levels.clear();
  }
}

function describe({ stored, mesh: { primitive, origin, radius, attributes } }: ResidentMesh): Original {
  return { ...stored, primitive, origin, radius, creaseAngle: attributes.creaseAngle };
}
