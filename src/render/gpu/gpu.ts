// The renderer's GPU: starts it when it is wanted, sends it frames, and hands back those that it cannot draw.

import { GpuDriver } from "../../gpu/driver.js";
import { type Adapter, GpuError, type GpuJob, type Program, tooLarge } from "../../gpu/messages.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { Vec2 } from "../../math/vec2.js";
import { getOrMake } from "../../memo/get-or-make.js";
import type { Drawing, DrawObserver } from "../drawing.js";
import { describeFrame, drawOver } from "../frame.js";
import type { Heap } from "../heap.js";
import { samplesPerSide, writeSplatView } from "../kinds/splats/draw.js";
import { splatsIn } from "../kinds/splats/resident.js";
import { CLUSTER_SPLATS } from "../kinds/splats/stored.js";
import { mainPass } from "../shading/write-style.js";
import { MemoryCopy } from "./memory-copy.js";
import { regionsOf } from "./regions.js";

/** About how long starting the GPU and compiling its shaders takes, in milliseconds. */
const START_UP_MS = 2000;
/** `auto` starts it once the kernel has spent this long on heavy frames. */
const WORTH_STARTING_MS = 300;

/** A frame, as the renderer offers it. */
export interface GpuFrame {
  readonly program: Program;
  readonly target: Framebuffer;
  /** The first and the end row of each. */
  readonly slices: readonly Vec2[];
  readonly observer: DrawObserver | undefined;
  /** Runs `use` on a slice at a moment when the scene's records are this view's; or never, if the scene is forgotten. */
  withSlice<Result>(rows: Vec2, use: (drawing: Drawing) => Result | Promise<Result>): Promise<Result | undefined>;
}

export class Gpu {
  /** Undefined until the GPU has started. */
  adapter: Adapter | undefined;
  /** Resolves when the GPU that `device: "auto"` last asked for is ready, or has failed. */
  starting: Promise<void> | undefined;
  readonly #copy: MemoryCopy;
  readonly #compiling = new Map<Program, Promise<void>>();
  readonly #compiled = new Set<Program>();
  readonly #warnings = new Set<string>();
  #driver: GpuDriver | undefined;
  #opening: Promise<Adapter> | undefined;
  /** Whether `auto` has found no hardware, and whether a GPU that was found has since failed. */
  #isAbsent = false;
  #isBroken = false;
  #heavyMs = 0;

  constructor(heap: Heap) {
    this.#copy = new MemoryCopy(heap);
  }

  /** Starts the GPU, even if it is a software one, or fails with a line that says what to install. */
  open(): Promise<Adapter> {
    const start = async (): Promise<Adapter> => {
      this.#driver = new GpuDriver();
      this.adapter = await this.#driver.call("open");
      return this.adapter;
    };
    this.#opening ??= start();
    return this.#opening;
  }

  /** Whether `auto` should use the GPU for a slow frame. While it starts, only a frame slower than that waits for it. */
  async isWorthwhile(program: Program, kernelMs: number, observer?: DrawObserver): Promise<boolean> {
    this.#heavyMs += kernelMs;
    if (this.#isAbsent || this.#isBroken || this.#heavyMs < WORTH_STARTING_MS) return false;
    this.starting = this.#startIfHardware(program).catch((error) => this.#giveUp(error, observer));
    if (kernelMs > START_UP_MS) await this.starting;
    return this.#compiled.has(program) && !this.adapter?.isSoftware;
  }

  /** Returns false if the GPU failed, so that the kernel must draw the frame. Any film is then unchanged. */
  async draw(frame: GpuFrame): Promise<boolean> {
    if (this.#isBroken) return false;
    const additions: (() => void)[] = [];
    try {
      await this.#compile(frame.program);
      for (const rows of frame.slices) await this.#drawSlice(frame, rows, additions);
    } catch (error) {
      if (!(error instanceof GpuError)) throw error;
      this.#giveUp(error, frame.observer);
      return false;
    }
    for (const addToFilm of additions) addToFilm();
    return true;
  }

  close(): void {
    this.#isBroken = true;
    this.#driver?.end("the renderer was disposed of");
  }

  async #startIfHardware(program: Program): Promise<void> {
    const adapter = await this.open().catch(() => undefined);
    if (adapter && !adapter.isSoftware) return this.#compile(program);
    if (this.#isAbsent) return;
    this.#isAbsent = true;
    if (this.#compiling.size > 0) return;
    // It is started again if a frame asks for any adapter.
    this.#driver?.end("the adapter is software");
    this.#opening = undefined;
  }

  #compile(program: Program): Promise<void> {
    return getOrMake(this.#compiling, program, async () => {
      await this.open();
      await this.#driver?.call("compile", program);
      this.#compiled.add(program);
    });
  }

  #giveUp({ message, isFatal }: GpuError, observer: DrawObserver | undefined): void {
    if (!this.#isBroken && !this.#warnings.has(message)) observer?.warn?.(`${message}; drawing on the CPU`);
    this.#warnings.add(message);
    this.#isBroken ||= isFatal;
  }

  async #drawSlice(frame: GpuFrame, rows: Vec2, additions: (() => void)[]): Promise<void> {
    const { program, target, slices, observer, withSlice } = frame;
    const [first, end] = rows.map((row) => 4 * row * target.width);
    const onProgress = (fraction: number) => observer?.drawn?.((slices.indexOf(rows) + fraction) / slices.length);
    const drawOrUpload = async (drawing: Drawing): Promise<boolean> => {
      const { isComplete, sent } = this.#upload(drawing, program);
      if (!isComplete) return sent.then(() => false);
      const job = jobOf(drawing, program);
      const { film, guides } = drawing.options;
      const kept = job.keepsGuides ? film?.guidesOf(...rows) : undefined;
      const sums = job.film && new Float32Array(end - first + (kept?.length ?? 0));
      const into = [target.data.subarray(first, end), ...(sums ? [new Uint8Array(sums.buffer)] : [])];
      await Promise.all([sent, this.#driver?.call("draw", job, { onProgress, into })]);
      if (film && sums) {
        additions.push(() => {
          film.sums.set(sums.subarray(0, end - first), first);
          kept?.set(sums.subarray(end - first));
          film.samples.fill(film.samples[rows[0]] + job.samples, ...rows);
        });
      }
      const { hasOutline, kinds } = drawing.plan;
      if (hasOutline || kinds.lines.count + kinds.points.count > 0 || guides?.length)
        await withSlice(rows, (again) => drawOver(again, target));
      return true;
    };
    while ((await withSlice(rows, drawOrUpload)) === false);
  }

  /** Sends what the GPU lacks for a frame; or, if that is much, only some of it. */
  #upload(drawing: Drawing, program: Program): { isComplete: boolean; sent: Promise<void> } {
    const [driver, adapter] = [this.#driver as GpuDriver, this.adapter as Adapter];
    const pass = describeFrame(drawing);
    const splatRecords = program === "splats" ? writeSplatView(drawing, pass) : 0;
    try {
      const regions = regionsOf(drawing);
      regions.versioned.set(splatRecords, undefined);
      if (this.#copy.endOf(regions) > adapter.mostBytes) throw tooLarge("the scene and the picture need", adapter);
      const { isComplete, ...upload } = this.#copy.takeChanges(regions);
      return { isComplete, sent: driver.call("upload", upload) };
    } finally {
      drawing.heap.free(splatRecords);
    }
  }
}

function jobOf(drawing: Drawing, program: Program): GpuJob {
  const { plan, options, resident, slice } = drawing;
  const [first, end] = drawing.rows;
  const { width } = slice;
  const film = program === "pathtrace" ? options.film : undefined;
  const samples = film?.samples[first] ?? 0;
  const keepsGuides = Boolean(film && plan.denoises);
  const sofar = samples > 0 ? film : undefined;
  return {
    program,
    area: { width, rows: end - first, firstRow: first },
    samples: program === "splats" ? samplesPerSide(drawing, mainPass(drawing)) ** 2 : plan.samples || plan.aa ** 2,
    film: film && {
      samples,
      sums: sofar?.sums.subarray(4 * first * width, 4 * end * width),
      guides: keepsGuides ? sofar?.guidesOf(first, end) : undefined,
    },
    keepsGuides,
    splatCount: splatsIn(resident).clusterCount * CLUSTER_SPLATS,
  };
}
