import fc from "fast-check";
import { expect } from "vitest";
import { FormatError } from "../../src/formats/reader.js";

/** Calls `attempt` with a file that has had a few bytes changed, added or removed, again and again. */
export function forMutations(original, numRuns, attempt) {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 127, 255, ...Buffer.from("-./,019e #;'\\\n")));
  const edit = fc.tuple(fc.noBias(fc.nat(original.length)), fc.nat(2), fc.array(byte, { maxLength: 2 }), fc.boolean());
  const apply = (bytes, [at, removed, added, inPlace]) =>
    bytes.toSpliced(at, inPlace ? added.length : removed, ...added);
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    await attempt(Buffer.from(edits.reduce(apply, [...Buffer.from(original)])));
  });
  return fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
}

/** What `reading` gives, or undefined if it fails, which it must do with one line that names the file. */
export function unlessRefused(name, reading) {
  return reading.catch((error) => {
    expect(error).toBeInstanceOf(FormatError);
    expect(error.message).toMatch(new RegExp(`^${name}(:\\d+)?: .+$`));
  });
}
