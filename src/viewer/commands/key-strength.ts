/** The same key again this soon is being held down. */
const REPEAT_MS = 110;
const REPEAT_STRENGTH = 0.27;

/** Gives a tap a step that is easy to see, and the repeats of a held key small ones that run together. */
export class KeyStrength {
  #last = { key: "", time: 0 };

  of(key: string, time: number): number {
    const held = key === this.#last.key && time - this.#last.time < REPEAT_MS;
    this.#last = { key, time };
    return held ? REPEAT_STRENGTH : 1;
  }
}
