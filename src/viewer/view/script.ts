// A script is a list of steps: a talk, or the tour.

import type { LoadObserver } from "../../scene/source.js";
import type { ViewSettings } from "../options/table.js";
import { Input, type InputSource, type Step, startOf } from "./input.js";
import type { Moment } from "./view.js";

/** A model that is in memory, or on its way there. */
interface Reading {
  readonly input: Promise<Input>;
  /** Whoever asked for it last is told how far it has got. */
  observer: LoadObserver;
  /** They wait until one of the model's steps is opened. */
  readonly warnings: string[];
}

/** Reads the steps' models as they are wanted, and keeps those of the last step opened and of its two neighbours. */
export class Script {
  /** For a server, whose visitors may be at any step. */
  keepsAll = false;
  /** Is called when a model has been read, or has failed to be. */
  onRead: (() => void) | undefined;
  readonly #readings = new Map<InputSource, Reading>();

  /** There is at least one step. Unless it `playsByItself`, each waits for a key. */
  constructor(
    readonly steps: readonly Step[],
    public playsByItself: boolean,
  ) {}

  async open(index: number, observer: LoadObserver): Promise<ScriptInput> {
    const near = this.steps.slice(Math.max(0, index - 1), index + 2).map(({ model }) => model);
    for (const model of this.#readings.keys())
      if (!this.keepsAll && !near.includes(model)) this.#readings.delete(model);
    const { model } = this.steps[index];
    // A reading that another began may have been cancelled by them.
    const input = await (this.#readings.has(model) ? this.read(model, observer).catch(() => {}) : undefined);
    const opened = input ?? (await this.read(model, observer));
    for (const warning of this.#readings.get(model)?.warnings.splice(0) ?? []) observer.warn(warning);
    return new ScriptInput(this, index, opened);
  }

  read(model: InputSource, observer: LoadObserver): Promise<Input> {
    const known = this.#readings.get(model);
    if (known) return Object.assign(known, { observer }).input;
    const warnings: string[] = [];
    const begin = async (): Promise<Input> => {
      try {
        // The reading has to be listed before its first progress.
        await undefined;
        return await model.open({
          warn: (line) => warnings.push(line),
          progress: (done) => reading.observer.progress(done),
        });
      } catch (error) {
        if (this.#readings.get(model) === reading) this.#readings.delete(model);
        throw error;
      } finally {
        this.onRead?.();
      }
    };
    const reading: Reading = { observer, warnings, input: begin() };
    this.#readings.set(model, reading);
    return reading.input;
  }
}

/** A script, open at one of its steps. It plays as that step's model does, on a clock that starts with the step. */
export class ScriptInput extends Input {
  override readonly steps: readonly Step[];

  constructor(
    readonly script: Script,
    override readonly index: number,
    model: Input,
  ) {
    super(model.scene, model.sequence);
    this.steps = script.steps;
  }

  override get endsAt(): number {
    return this.script.playsByItself && this.index + 1 < this.steps.length ? this.steps[this.index].seconds : Infinity;
  }

  override movesAt(moment: Moment): boolean {
    return this.endsAt < Infinity || super.movesAt(moment);
  }

  override openStep(index: number, observer: LoadObserver): Promise<Input> {
    return this.script.open(index, observer);
  }

  override async readAhead(observer: LoadObserver): Promise<void> {
    const next = this.steps[this.index + 1];
    // What is wrong with it is said when its step is opened.
    if (next) await this.script.read(next.model, observer).catch(() => {});
  }

  override settingsWith(given: ViewSettings): ViewSettings {
    const { settings: own } = this.steps[this.index];
    // Options that place the camera by hand describe a whole view, and so overrule the step's own.
    const merged = given.target ? { ...own, ...given } : { ...given, ...own };
    if (given.time === undefined) return { ...merged, time: own.time };
    if (given.step !== undefined) return { ...merged, time: given.time };
    return { ...merged, time: own.time ?? Math.max(0, given.time - startOf(this.steps, this.index)) };
  }
}
