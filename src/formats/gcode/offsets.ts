import type { Motion } from "./motion.js";
import { Letter, type Words } from "./words.js";

/** The G codes that choose a work coordinate system, in the order of G10's P, from 1. */
const SYSTEMS = [54, 55, 56, 57, 58, 59, 59.1, 59.2, 59.3];

/** Keeps a cutter's origin at the sum of its work offset and the shifts of G52 and G92. */
export class WorkOffsets {
  #system = 0;
  /** By system. Those that the program does not set are known only to the machine, and are taken as zero. */
  readonly #offsets = new Map<number, Float64Array>();
  readonly #local = new Float64Array(3);
  readonly #shift = new Float64Array(3);
  readonly #cutIn = new Set<number>();

  constructor(
    private readonly words: Words,
    private readonly motion: Motion,
  ) {}

  /** Notes that something is cut in the present system. */
  use(): void {
    this.#cutIn.add(this.#system);
  }

  /** Whether paths lie in several systems, and the program does not say how far apart they are. */
  get areUnknown(): boolean {
    return [...this.#cutIn].filter((system) => !this.#offsets.has(system)).length > 1;
  }

  /** Follows a G code that chooses a system or clears G92. Returns false for any other. */
  choose(code: number): boolean {
    if (SYSTEMS.includes(code)) this.#system = SYSTEMS.indexOf(code);
    else if (code === 54.1 || code === 154) this.#system = SYSTEMS.length + this.words.values[Letter.p];
    else if (code === 92.1 || code === 92.2) this.#shift.fill(0);
    else return false;
    this.#update();
    return true;
  }

  /** Follows G10, G52 or G92. */
  set(code: number): void {
    const { words, motion } = this;
    const mode = words.has(Letter.l) ? words.values[Letter.l] : 0;
    // G10's other forms set the sizes of tools.
    if (code === 10 && mode !== 2 && mode !== 20) return;
    const system = words.has(Letter.p) && words.values[Letter.p] > 0 ? words.values[Letter.p] - 1 : this.#system;
    const offset = this.#offsets.get(system) ?? new Float64Array(3);
    if (code === 10 && system < SYSTEMS.length) this.#offsets.set(Math.floor(system), offset);
    for (const axis of [0, 1, 2].filter((axis) => words.has(Letter.x + axis))) {
      const [value, here] = [motion.lengthOf(Letter.x + axis), motion.position[axis]];
      if (code === 52) this.#local[axis] = value;
      else if (code === 92) this.#shift[axis] += here - motion.origin[axis] - value;
      else offset[axis] = mode === 2 ? value : here - this.#shift[axis] - this.#local[axis] - value;
    }
    this.#update();
  }

  #update(): void {
    const offset = this.#offsets.get(this.#system);
    for (let axis = 0; axis < 3; axis++) {
      this.motion.origin[axis] = (offset?.[axis] ?? 0) + this.#local[axis] + this.#shift[axis];
    }
  }
}
