import { type Points, slicePoints } from "../../mesh/cloud-block.js";
import { type ClassTables, CloudBuilder } from "../../mesh/cloud-builder.js";
import { type Batch, packBatch } from "../../mesh/cloud-pack.js";
import { SceneObject } from "../../scene/object.js";
import { type Provenance, Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";

/** A smaller file is read before a preview of it would be worth having. */
const PREVIEWED_BYTES = 2 ** 24;
const PREVIEW_EVERY_MS = 1000;

/** A cloud that is being read. Whoever waits for it sees a sample of the whole at once, which the real points replace. */
export class LoadingCloud {
  readonly #builder: CloudBuilder;
  /** Spread evenly through the file, and in its order. */
  #sample: Points | undefined;
  #nextPreview = 0;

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
  async add(batch: Batch, fraction: number): Promise<void> {
    this.#builder.add(batch);
    checkLimit(this.file, "points in a cloud", this.count);
    await this.observer.progress(fraction);
    if (this.#sample && fraction < 1 && performance.now() > this.#nextPreview) await this.#preview(fraction);
  }

  finish(standIn?: Batch): Scene {
    const scene = new Scene();
    if (this.count > 0 || standIn?.blocks.length) scene.add(new SceneObject(this.#builder.build(standIn)));
    scene.provenance = this.provenance;
    scene.up = "z";
    return scene;
  }

  async #preview(fraction: number): Promise<void> {
    const sample = this.#sample as Points;
    const standIn = packBatch(slicePoints(sample, Math.floor(fraction * sample.count), sample.count));
    await this.observer.progress(fraction);
    const scene = this.finish(standIn);
    if (scene.objects.length > 0) this.observer.preview?.(scene);
    this.#nextPreview = performance.now() + PREVIEW_EVERY_MS;
  }
}
