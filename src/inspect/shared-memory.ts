// Large arrays that several threads read are kept in shared memory, so that none needs a copy.
import type { NumberArray } from "../mesh/compact.js";

/** A smaller array is quicker to copy to each thread. */
const LEAST_SHARED_BYTES = 2 ** 15;

export const sharedNumbers = (length: number): Float64Array => new Float64Array(new SharedArrayBuffer(8 * length));

/** The same fields, with each large array moved into shared memory. The given ones are of no further use. */
export function withSharedArrays<Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).map(([key, value]) => {
    if (!ArrayBuffer.isView(value) || value.byteLength < LEAST_SHARED_BYTES) return [key, value];
    const copy: NumberArray = Reflect.construct(value.constructor, [new SharedArrayBuffer(value.byteLength)]);
    copy.set(value as NumberArray);
    // Detached, its memory is freed by the next small collection, and need not wait for a full one.
    structuredClone(value.buffer, { transfer: [value.buffer as ArrayBuffer] });
    return [key, copy];
  });
  return Object.fromEntries(entries);
}
