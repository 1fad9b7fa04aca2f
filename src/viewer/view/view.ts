import type { Orbit } from "../../scene/orbit.js";
import type { OptionValues } from "../options/table.js";

/**
 * All that differs between two people who look at one input, the state of their tools included. It is plain data that is
 * never changed in place, so it can be compared, copied and sent to another thread. The viewer and exports both draw from
 * one, so they cannot disagree. Each row of a feature's options may add a field to it.
 */
export interface View extends OptionValues {
  readonly orbit: Orbit;
  /** Whether it is to fill whatever picture it is drawn in. If not, the user or the scene has chosen how near it is. */
  readonly fills: boolean;
}

/** A place in time. */
export type Moment = Pick<View, "time" | "animation">;
