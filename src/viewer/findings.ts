import type { Scene } from "../scene/scene.js";

/** Something that is learnt by looking at every triangle of a scene, and is therefore kept for all who view it. */
export class Findings<Result> {
  readonly #find: (scene: Scene) => Result;
  readonly #inputsOf: (scene: Scene) => readonly unknown[];
  readonly #known = new WeakMap<Scene, { inputs: readonly unknown[]; result: Result }>();
  readonly #awaited = new WeakMap<Scene, Promise<void>>();

  /** A result is found afresh once any of its inputs has changed. */
  constructor(find: (scene: Scene) => Result, inputsOf: (scene: Scene) => readonly unknown[] = () => []) {
    this.#find = find;
    this.#inputsOf = inputsOf;
  }

  /** Finds it now if need be. Undefined only while it is being found elsewhere. */
  of(scene: Scene): Result | undefined {
    if (this.#awaited.has(scene)) return undefined;
    const inputs = this.#inputsOf(scene);
    const known = this.#known.get(scene);
    if (known?.inputs.length === inputs.length && known.inputs.every((part, at) => part === inputs[at])) {
      return known.result;
    }
    const result = this.#find(scene);
    this.#known.set(scene, { inputs, result });
    return result;
  }

  /** Has it found by `search`, unless that has been done or begun. Returns what there is to wait for. */
  order(scene: Scene, search: () => Promise<Result>): Promise<void> | undefined {
    if (this.#known.has(scene) || this.#awaited.has(scene)) return this.#awaited.get(scene);
    const inputs = this.#inputsOf(scene);
    const arrival = search().then((result) => {
      this.#known.set(scene, { inputs, result });
      this.#awaited.delete(scene);
    });
    this.#awaited.set(scene, arrival);
    return arrival;
  }
}
