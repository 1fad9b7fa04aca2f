import { BLACK, type Color } from "../../image/color.js";
import type { HdrImage } from "../../image/hdr.js";
import { Physical } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import type { Environment, EnvironmentName } from "../../scene/environment.js";
import { SharedSteps, type Steps } from "../../threads/steps.js";
import type { Heap } from "../heap.js";
import { tabulateAlbedos } from "./albedos.js";
import type { FloatImage } from "./octahedral.js";
import { type Prefiltered, prefilter } from "./prefilter.js";

/** A program that steps through many panoramas keeps only the latest few. */
const MOST_KEPT = 6;

interface Stored extends Pick<Prefiltered, "mean" | "key"> {
  readonly levels: readonly { texels: number; side: number }[];
  readonly cellTotals: number;
}

const isUniform = (environment: Environment): environment is Color => Array.isArray(environment);

/** The environments in the kernel's memory, and the table of albedos that lighting by them needs. All scenes share them. */
export class Surroundings {
  readonly #heap: Heap;
  readonly #stored = new Map<EnvironmentName | HdrImage, Stored>();
  readonly #underWay = new SharedSteps<EnvironmentName | HdrImage>();
  #hasAlbedos = false;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  *upload(environment: Environment): Steps<void> {
    if (isUniform(environment)) return;
    yield* this.#underWay.join(
      environment,
      () => this.#stored.has(environment),
      () => this.#store(environment),
    );
  }

  /** Points the kernel at an environment that has been uploaded. */
  use(environment: Environment): { mean: Color; key?: Prefiltered["key"] } {
    if (!this.#hasAlbedos) writeRecord(this.#heap, Physical, 0, { albedos: this.#storeImage(tabulateAlbedos()) });
    this.#hasAlbedos = true;
    if (isUniform(environment)) {
      writeRecord(this.#heap, Physical, 0, { environment: { uniform: environment, cellTotals: 0 } });
      return { mean: environment };
    }
    const stored = this.#stored.get(environment) as Stored;
    const { levels, cellTotals } = stored;
    writeRecord(this.#heap, Physical, 0, { environment: { levels, cellTotals, uniform: BLACK } });
    return stored;
  }

  *#store(source: EnvironmentName | HdrImage): Steps<void> {
    const { levels, cellTotals, mean, key } = yield* prefilter(source);
    for (const [oldest, stored] of [...this.#stored].slice(0, 1 - MOST_KEPT)) {
      this.#heap.free(stored.cellTotals, ...stored.levels.map(({ texels }) => texels));
      this.#stored.delete(oldest);
    }
    const totals = this.#heap.store(cellTotals);
    this.#stored.set(source, { levels: levels.map((level) => this.#storeImage(level)), cellTotals: totals, mean, key });
  }

  #storeImage({ texels, side }: FloatImage): { texels: number; side: number } {
    return { texels: this.#heap.store(texels), side };
  }
}
