// Simpler stand-ins for the meshes of a huge scene. They are built on another thread, and used as they arrive.
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import * as mat4 from "../../math/mat4.js";
import type { Clusters } from "../../mesh/clusters.js";
import { Mesh } from "../../mesh/mesh.js";
import type { Normals } from "../../mesh/normals.js";
import type { Placement } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { Heap } from "../heap.js";
import type { Lens } from "../lens.js";
import type { ResidentInstance } from "../resident/instance.js";
import { ResidentMesh } from "../resident/mesh.js";
import type { Original, Simplified } from "./simplify.js";

/** Below these, culling alone is fast enough: triangles in the scene, and in one mesh. */
const HUGE_SCENE = 2_000_000;
const LARGE_MESH = 40_000;
/** In pixels: a quarter of half a pixel, since the simplifier's error is a mean, and the worst is over twice that. */
const TOLERANCE = 0.125;

export interface DetailOrder {
  readonly originals: readonly Original[];
  readonly memory: WebAssembly.Memory;
}

export interface BuiltLevel extends Simplified {
  /** Which of the order's meshes it is a level of. */
  readonly original: number;
  readonly normals: Normals;
  readonly clusters: Clusters;
}

/** An object with a simpler mesh, which is wherever its original is. */
class StandIn extends SceneObject {
  constructor(
    readonly original: SceneObject,
    mesh: Mesh,
    readonly error: number,
  ) {
    super(mesh, original.materials);
  }

  override get world(): Placement {
    return this.original.world;
  }
}

export class DetailLevels {
  readonly #heap: Heap;
  #worker: Worker | undefined;
  #ordered: readonly Mesh[] = [];
  #arrived: BuiltLevel[] = [];
  #failure: Error | undefined;
  #finished: Promise<unknown> = Promise.resolve();
  /** From fine to coarse. */
  readonly #levels = new Map<Mesh, { mesh: Mesh; error: number }[]>();
  readonly #standIns = new WeakMap<SceneObject, StandIn[]>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Starts building, if the scene is huge and that has not been done. */
  order(instances: readonly ResidentInstance[]): void {
    const surfaces = instances.filter(({ isSurface }) => isSurface).map(({ mesh }) => mesh);
    if (this.#worker || surfaces.reduce((sum, { mesh }) => sum + mesh.count, 0) < HUGE_SCENE) return;
    const large = [...new Set(surfaces)].filter(({ mesh }) => mesh.count >= LARGE_MESH && !mesh.rest);
    if (large.length === 0) return;
    const workerData: DetailOrder = { originals: large.map(describe), memory: this.#heap.memory };
    const worker = new Worker(createRequire(import.meta.url).resolve("#dist/detail-worker.js"), {
      workerData,
      execArgv: [],
    });
    worker.on("message", (level: BuiltLevel) => this.#arrived.push(level));
    worker.on("error", (error) => {
      this.#failure = new Error(`could not simplify the model: ${error.message}`);
    });
    worker.unref();
    this.#finished = new Promise((resolve) => worker.once("exit", resolve));
    this.#ordered = large.map(({ mesh }) => mesh);
    this.#worker = worker;
  }

  /** Keeps the process alive until all levels are built. */
  async finish(): Promise<void> {
    this.#worker?.ref();
    await this.#finished;
  }

  /** Uploads the levels that have come since the last call. */
  takeArrived(): ResidentMesh[] {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    return this.#arrived.splice(0).map(({ original, data, error, clusters, normals }) => {
      const mesh = new Mesh(data);
      const source = this.#ordered[original];
      this.#levels.set(source, [...(this.#levels.get(source) ?? []), { mesh, error }]);
      return new ResidentMesh(this.#heap, mesh, clusters, normals);
    });
  }

  standInsFor(object: SceneObject): readonly SceneObject[] {
    const levels = this.#levels.get(object.mesh);
    if (!levels) return [];
    const known = this.#standIns.get(object) ?? [];
    const standIns = levels.map(({ mesh, error }, level) =>
      known[level]?.mesh === mesh ? known[level] : new StandIn(object, mesh, error),
    );
    for (const standIn of standIns) standIn.materials = object.materials;
    this.#standIns.set(object, standIns);
    return standIns;
  }

  /** The simplest version of an instance whose error, at its nearest point, is too small to see. */
  choose({ object, toRender }: ResidentInstance, lens: Lens, aa: number): SceneObject {
    if (!this.#levels.has(object.mesh)) return object;
    const radius = mat4.maxStretch(toRender);
    const nearest = -mat4.transformPoint(lens.toCamera, mat4.column(toRender, 3))[2] - radius;
    const pixel = lens.sampleWidth * aa * (lens.orthographicDepth > 0 ? 1 : nearest);
    return this.#standIns.get(object)?.findLast(({ error }) => error * radius < TOLERANCE * pixel) ?? object;
  }

  /** To be called before the memory of a mesh is freed, since the worker may be reading it. */
  abandon(mesh: Mesh): void {
    if (!this.#ordered.includes(mesh)) return;
    this.#worker
      ?.removeAllListeners("message")
      .removeAllListeners("error")
      .on("error", () => {})
      .terminate();
    this.#worker = undefined;
    this.#ordered = [];
    this.#arrived = [];
    this.#levels.clear();
  }
}

function describe({ stored, mesh: { origin, radius, attributes } }: ResidentMesh): Original {
  return { ...stored, origin, radius, creaseAngle: attributes.creaseAngle };
}
