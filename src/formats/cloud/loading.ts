import { type Box, EMPTY_BOX, union } from "../../math/bounds.js";
import { type Points, slicePoints } from "../../mesh/cloud-block.js";
import { type ClassTables, CloudBuilder } from "../../mesh/cloud-builder.js";
import { BATCH_POINTS, type PointBatch } from "../../mesh/cloud-pack.js";
import { SceneObject } from "../../scene/object.js";
import { type Provenance, Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";
import { gatherRows, type RowAt, type RowLayout } from "./gathering.js";
import { areUnmeasured, type PackedPoints, packPoints } from "./unmeasured.js";

/** A smaller file is read before a preview of it would be worth having. */
const PREVIEWED_BYTES = 2 ** 24;
const PREVIEW_EVERY_MS = 1000;

/** A cloud that is being read. Whoever waits for it sees a sample of the whole at once, which the real points replace. */
export class LoadingCloud {
  readonly #builder: CloudBuilder;
  /** Spread evenly through the file, and in its order. */
  #sample: Points | undefined;
  #nextPreview = 0;
  #box: Box = EMPTY_BOX;
  /** The least distance between neighbours so far. */
  #spacing = Infinity;
  readonly #doubtful: PointBatch[] = [];
  #doubtfulCount = 0;

  constructor(
    private readonly file: InputFile,
    private readonly observer: LoadObserver,
    private readonly provenance: Provenance,
    classTables?: ClassTables,
  ) {
    this.#builder = new CloudBuilder(classTables);
  }

  get count(): number {
    return this.#builder.count;
  }

  get wantsSample(): boolean {
    return this.observer.preview !== undefined && (this.file.ranges?.size ?? this.file.bytes.length) >= PREVIEWED_BYTES;
  }

  async showSample(sample: Points): Promise<void> {
    this.#sample = sample;
    await this.#preview(0);
  }

  /** `fraction` is how much of the file has been read with it. */
  async add({ measured, doubtful }: PackedPoints, fraction: number): Promise<void> {
    this.#builder.add(measured);
    for (const { box, meanSpacing } of measured.blocks) {
      this.#box = union(this.#box, box);
      this.#spacing = Math.min(this.#spacing, meanSpacing);
    }
    if (doubtful) this.#doubtful.push(doubtful);
    for (const { count } of doubtful?.blocks ?? []) this.#doubtfulCount += count;
    checkLimit(this.file, "points in a cloud", this.count + this.#doubtfulCount);
    await this.observer.progress(fraction);
    if (this.#sample && fraction < 1 && performance.now() > this.#nextPreview) await this.#preview(fraction);
  }

  /** Reads all of a file's `count` rows. `rowsIn` gives those from one index to before another, numbered from 0. */
  async addRows(
    layout: RowLayout,
    count: number,
    rowsIn: (first: number, end: number) => RowAt | Promise<RowAt>,
    batchPoints = BATCH_POINTS,
  ): Promise<void> {
    for (let first = 0; first < count; first += batchPoints) {
      const end = Math.min(count, first + batchPoints);
      const points = gatherRows(layout, end - first, await rowsIn(first, end));
      await this.observer.progress(first / count);
      await this.add(packPoints(points), end / count);
    }
  }

  finish(): Scene {
    if (areUnmeasured(this.#doubtfulCount, this.count, this.#box)) return this.#sceneWith();
    // They were packed with no neighbours, and would be drawn as large as a point can be.
    const spacings = { leastSpacing: this.#spacing, greatestSpacing: this.#spacing, meanSpacing: this.#spacing };
    for (const batch of this.#doubtful) {
      this.#builder.add({ ...batch, blocks: batch.blocks.map((block) => ({ ...block, ...spacings })) });
    }
    return this.#sceneWith();
  }

  #sceneWith(standIn?: PointBatch): Scene {
    const scene = new Scene();
    if (this.count > 0 || standIn?.blocks.length) scene.add(new SceneObject(this.#builder.build(standIn)));
    scene.provenance = this.provenance;
    scene.up = "z";
    return scene;
  }

  async #preview(fraction: number): Promise<void> {
    const sample = this.#sample as Points;
    const standIn = packPoints(slicePoints(sample, Math.floor(fraction * sample.count), sample.count)).measured;
    await this.observer.progress(fraction);
    const scene = this.#sceneWith(standIn);
    if (scene.objects.length > 0) this.observer.preview?.(scene);
    this.#nextPreview = performance.now() + PREVIEW_EVERY_MS;
  }
}
