// Samples are shaded in batches, a stage at a time. Each quantity is a column with four bytes for each sample,
// and a vector or a colour is three columns in a row.
import { space } from "./declare.js";

export const QUEUE_LENGTH = 256;
/** In bytes. The odd size keeps columns out of each other's cache sets, and has room for a last, partial vector. */
export const COLUMN = 4 * QUEUE_LENGTH + 64;

export const columns = (count: number) => space(count * COLUMN);
export const scalar = columns(1);
export const vector = columns(3);
export const rgba = columns(4);
