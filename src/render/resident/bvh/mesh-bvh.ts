// One mesh's BVH, and the tasks that build it. The tasks depend only on the mesh, so the tree is the same whichever
// threads do them, and in whatever order.
import type { Kernel } from "../../../kernel/kernel.js";
import {
  BvhAxes,
  BvhItem,
  BvhLeaf,
  BvhNode,
  BvhStage,
  BvhTask,
  BvhTree,
  DIVIDED_AT_ONCE,
} from "../../../kernel/layout.js";
import { writeRecord } from "../../../kernel/write.js";
import type { Heap } from "../../heap.js";
import type { StoredClusters } from "../../stored-clusters.js";

/** A mesh is divided into chunks of at most this many triangles, each of which one thread builds in a few milliseconds. */
const CHUNK_TRIANGLES = 2 ** 15;
/** See `BvhTask.isLarge`. So many take 15 MB. */
const LARGE_TRIANGLES = 2 ** 18;
const CLUSTERS_A_TASK = 2 ** 10;
/** How long each stage takes for a triangle, as a fraction of the time that growing takes. */
const EFFORT = { [BvhStage.list]: 0.2, [BvhStage.divide]: 0.05, [BvhStage.grow]: 1, [BvhStage.refit]: 0.3 };
/** A tree whose boxes have grown to this many times their first area no longer suits the mesh's pose. */
const WORN_OUT = 3;

/** The fields of a `BvhTask` that differ among a mesh's tasks. */
export interface Task {
  readonly stage: BvhStage;
  readonly start: number;
  readonly end: number;
  readonly axis?: number;
  readonly plane?: number;
  readonly cut?: number;
  readonly next?: number;
  readonly tree?: number;
}

/** A node with fewer than four children has only leaves, or a full branch. So there are at most two nodes to three leaves. */
export const mostNodes = (leaves: number): number => Math.floor((2 * leaves) / 3);

export class MeshBvh {
  /** The address of its `BvhTree`. */
  readonly tree: number;
  /** The tasks that can be done next. Whoever takes one calls `write` and then `finish`. */
  readonly tasks: Task[] = [];
  readonly #heap: Heap;
  readonly #kernel: Kernel;
  readonly #stored: StoredClusters;
  /** Addresses, all in one block, which begins with the leaves. */
  readonly #at: Readonly<Record<"leaves" | "nodes" | "axes" | "firstVertices" | "firstTriangles", number>>;
  readonly #triangleCount: number;
  #chunks: Task[] = [];
  /** The block for the chunks' own trees and for the one that joins them, if there are several. */
  #joined = 0;
  /** Of the stage under way, including those that have been taken. */
  #unfinished = 0;
  #effortSpent = 0;
  #firstArea: number | undefined;

  /** `pose` stands for the places of the vertices that it was last fitted to. */
  constructor(
    heap: Heap,
    kernel: Kernel,
    stored: StoredClusters,
    public pose: object,
  ) {
    const { firstVertices, firstPrimitives } = stored;
    const clusterCount = firstPrimitives.length - 1;
    this.#heap = heap;
    this.#kernel = kernel;
    this.#stored = stored;
    this.#triangleCount = firstPrimitives[clusterCount];
    const leafCount = Math.ceil(this.#triangleCount / 4);
    const nodeCount = mostNodes(leafCount);
    const tableBytes = 4 * firstPrimitives.length;
    const leaves = heap.allocate(
      leafCount * BvhLeaf.size +
        nodeCount * (BvhNode.size + BvhAxes.size) +
        BvhNode.size +
        BvhTree.size +
        2 * tableBytes,
    );
    // Processors fetch cache lines in aligned pairs, and a node is one such pair.
    const nodes = Math.ceil((leaves + leafCount * BvhLeaf.size) / BvhNode.size) * BvhNode.size;
    const axes = nodes + nodeCount * BvhNode.size;
    this.tree = axes + nodeCount * BvhAxes.size;
    const tables = this.tree + BvhTree.size;
    this.#at = { leaves, nodes, axes, firstVertices: tables, firstTriangles: tables + tableBytes };
    heap.ints.set(firstVertices, this.#at.firstVertices / 4);
    heap.ints.set(firstPrimitives, this.#at.firstTriangles / 4);
    for (let start = 0; start < clusterCount; start += CLUSTERS_A_TASK) {
      this.#add({ stage: BvhStage.list, start, end: Math.min(clusterCount, start + CLUSTERS_A_TASK) });
    }
  }

  /** The addresses of the blocks that it is in. */
  get blocks(): number[] {
    return [this.#at.leaves, this.#joined];
  }

  get isBuilt(): boolean {
    return this.#firstArea !== undefined;
  }

  get isWornOut(): boolean {
    return this.#boxArea() > WORN_OUT * (this.#firstArea ?? Infinity);
  }

  /** About what fraction of the build is done. */
  get progress(): number {
    const divisions = Math.max(0, Math.ceil(Math.log2(this.#triangleCount / CHUNK_TRIANGLES)) + 1);
    const effort = EFFORT[BvhStage.list] + divisions * EFFORT[BvhStage.divide] + EFFORT[BvhStage.grow];
    return Math.min(1, this.#effortSpent / (effort * this.#triangleCount));
  }

  /** As a count of triangles that take as long to grow. */
  effortOf({ stage, start, end, next = start }: Task): number {
    const { firstPrimitives } = this.#stored;
    if (stage === BvhStage.list) return EFFORT[stage] * (firstPrimitives[end] - firstPrimitives[start]);
    return EFFORT[stage] * Math.min(DIVIDED_AT_ONCE, end - next);
  }

  /** Sets the tasks that fit the built tree to another pose. */
  refit(pose: object): void {
    this.pose = pose;
    for (const chunk of this.#chunks) this.#add({ ...chunk, stage: BvhStage.refit });
  }

  write(task: Task, record: number): void {
    const { leaves, nodes, axes, firstVertices, firstTriangles } = this.#at;
    const { vertices, triangles } = this.#stored;
    const firstNode = mostNodes(task.start / 4);
    writeRecord(this.#heap, BvhTask, record, task);
    writeRecord(this.#heap, BvhTask, record, {
      vertices,
      triangles,
      firstVertices,
      firstTriangles,
      items: leaves,
      isLarge: this.#triangleCount >= LARGE_TRIANGLES,
      nodes: nodes + firstNode * BvhNode.size,
      axes: axes + firstNode * BvhAxes.size,
    });
  }

  /** Takes note of a task that the kernel has done, and sets whichever tasks follow from it. */
  finish(task: Task, record: number): void {
    this.#effortSpent += this.effortOf(task);
    if (task.stage === BvhStage.divide) this.#goOnDividing(task, record);
    if (--this.#unfinished > 0) return;
    if (task.stage === BvhStage.grow || task.stage === BvhStage.refit) {
      this.#join();
      return;
    }
    if (task.stage === BvhStage.list) this.#divide(0, this.#triangleCount);
    if (this.#unfinished === 0) this.#growChunks();
  }

  free(): void {
    this.#heap.free(...this.blocks);
  }

  #add(task: Task): void {
    this.tasks.push(task);
    this.#unfinished++;
  }

  #divide(start: number, end: number): void {
    if (end - start <= CHUNK_TRIANGLES) this.#chunks.push({ stage: BvhStage.grow, start, end });
    else this.#add({ stage: BvhStage.divide, start, end, cut: start, next: start });
  }

  #goOnDividing(task: Task, record: number): void {
    const heap = this.#heap;
    const [axis, cut, next] = [BvhTask.axis, BvhTask.cut, BvhTask.next].map((field) => heap.getInt(record + field));
    if (next < task.end) {
      this.#add({ ...task, axis, plane: heap.floats[(record + BvhTask.plane) / 4], cut, next });
    } else {
      this.#divide(task.start, cut);
      this.#divide(cut, task.end);
    }
  }

  #growChunks(): void {
    const count = this.#chunks.length;
    if (count > 1) this.#joined = this.#heap.allocate(count * (BvhNode.size + BvhItem.size + BvhTree.size));
    const trees = count > 1 ? this.#joined + count * (BvhNode.size + BvhItem.size) : this.tree;
    this.#chunks = this.#chunks
      .sort((a, b) => a.start - b.start)
      .map((chunk, index) => ({ ...chunk, tree: trees + index * BvhTree.size }));
    for (const chunk of this.#chunks) this.#add(chunk);
  }

  #join(): void {
    const count = this.#chunks.length;
    if (count > 1) {
      const items = this.#joined + count * BvhNode.size;
      for (const [index, { tree }] of this.#chunks.entries())
        writeRecord(this.#heap, BvhItem, items + index * BvhItem.size, { value: tree });
      this.#kernel.joinBvhs(items, count, this.#joined, this.tree);
    }
    this.#firstArea ??= this.#boxArea();
  }

  #boxArea(): number {
    return this.#chunks.reduce((sum, { tree = 0 }) => sum + this.#heap.floats[(tree + BvhTree.boxArea) / 4], 0);
  }
}
