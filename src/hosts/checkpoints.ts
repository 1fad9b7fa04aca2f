// A trainer of splats saves a numbered checkpoint every so many steps. To a watcher, those are versions of one model.
import { join, resolve, sep } from "node:path";
import { FormatError } from "../formats/reader.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver, SceneSource } from "../scene/source.js";
import { namesIn, statOf } from "./paths.js";
import { readHead } from "./read-file.js";

/**
 * The step in a checkpoint's path: `iteration_7000/point_cloud.ply` from the paper's code and its many forks,
 * `point_cloud_6999.ply` from gsplat, `splat_7000.ply` from OpenSplat and `export_07000.ply` from Brush.
 */
const STEP = /(?<=(?:iteration|iter|step)[_-]?)\d+|(?<=(?:point_cloud|splat|export)_)\d{3,}(?=\.)/;
/** Files saved this close together were copied there, and their times say nothing about their order. */
const ONE_COPY_MS = 60_000;

/** The checkpoints of one run, whose paths below `top` differ only in the step. */
export class Checkpoints {
  /** The absolute paths at which a change may bring a newer one. */
  files: string[] = [];
  /** The folder that holds the numbered files or folders; and a path from there, up to the step and after it. */
  readonly #folder: string;
  readonly #before: string;
  readonly #after: string;

  constructor(
    private readonly top: string,
    anyOne: string,
  ) {
    const { index, 0: step } = STEP.exec(anyOne) as RegExpExecArray;
    const start = anyOne.lastIndexOf(sep, index) + 1;
    this.#folder = anyOne.slice(0, start);
    this.#before = anyOne.slice(start, index);
    this.#after = anyOne.slice(index + step.length);
  }

  /** It stays the same as checkpoints come and go. */
  get pattern(): string {
    return this.#pathOf("*");
  }

  /** Their paths below `top`, newest first. A run that is started again overwrites from the first step up. */
  async list(): Promise<string[]> {
    const steps = await this.#steps();
    const saved = steps.flatMap((step) => {
      const stats = statOf(join(this.top, this.#pathOf(step)));
      return stats ? { step, time: Number(stats.mtimeMs) } : [];
    });
    const recently = saved.reduce((latest, { time }) => Math.max(latest, time), 0) - ONE_COPY_MS;
    saved.sort((a, b) => Math.min(b.time, recently) - Math.min(a.time, recently) || Number(b.step) - Number(a.step));
    return saved.map(({ step }) => this.#pathOf(step));
  }

  /** Opens the newest that can be read, since the very newest may be half written. */
  async open(inputOf: (name: string) => SceneSource, observer: LoadObserver): Promise<Scene> {
    // A checkpoint's folder is made before its file, so even a file that is not there yet is watched.
    const paths = [this.#folder, ...(await this.#steps()).map((step) => this.#pathOf(step))];
    this.files = paths.map((path) => resolve(this.top, path));
    let fault: FormatError | undefined;
    for (const name of await this.list()) {
      try {
        const scene = await inputOf(name).open(observer);
        if (fault) observer.warn(`${fault.message}; showing ${name}`);
        return scene;
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
        fault ??= error;
      }
    }
    throw fault ?? new FormatError({ name: join(this.top, this.pattern) }, "there is no checkpoint");
  }

  #pathOf(step: string): string {
    return this.#folder + this.#before + step + this.#after;
  }

  async #steps(): Promise<string[]> {
    const [before, [after]] = [this.#before, this.#after.split(sep)];
    const names = await namesIn(join(this.top, this.#folder)).catch(() => []);
    return names
      .filter((name) => name.startsWith(before) && name.endsWith(after))
      .map((name) => name.slice(before.length, name.length - after.length))
      .filter((step) => /^\d+$/.test(step));
  }
}

/** Parts a folder's models into runs of checkpoints and the others. */
export async function findRuns(
  top: string,
  models: readonly string[],
  readStart = readHead,
): Promise<{ runs: Checkpoints[]; others: string[] }> {
  const runs = new Map<string, Checkpoints>();
  const patternOf = (name: string): string => name.replace(STEP, "*");
  for (const name of models.filter((name) => STEP.test(name))) {
    if (runs.has(patternOf(name)) || !(await mayHoldSplats(join(top, name), readStart))) continue;
    runs.set(patternOf(name), new Checkpoints(top, name));
  }
  // The paper's code first saves its settings and the bare points that it starts from. A watcher waits for the splats.
  const isSeed = (name: string): boolean => name === "input.ply" && statOf(join(top, "cfg_args")) !== undefined;
  return { runs: [...runs.values()], others: models.filter((name) => !runs.has(patternOf(name)) && !isSeed(name)) };
}

/** Numbered meshes and plain clouds stay separate models. A PLY file whose header is still to come may be either. */
async function mayHoldSplats(path: string, readStart: typeof readHead): Promise<boolean> {
  if (!/\.ply$/i.test(path)) return /\.(splat|spz|sog)$/i.test(path);
  const head = (await readStart(path).catch(() => Buffer.alloc(0))).toString("latin1");
  return !head.includes("end_header") || /\b(rot_0|packed_rotation)\b/.test(head);
}
