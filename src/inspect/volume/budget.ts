import { UnknownVolume } from "../../mesh/topology/shells.js";

/** A step is about one test of two boxes. The first amount takes a few seconds. */
const [FREE_STEPS, STEPS_FOR_A_TRIANGLE] = [3e8, 2000];

/** Keeps time linear in the triangles, though the crossings among them can grow with the square. */
export class Budget {
  #steps: number;

  constructor(triangles: number, share = 1) {
    this.#steps = share * (FREE_STEPS + STEPS_FOR_A_TRIANGLE * triangles);
  }

  spend(steps: number): void {
    this.#steps -= steps;
    if (this.#steps < 0) throw new UnknownVolume("its parts overlap in too many places to work out");
  }
}
