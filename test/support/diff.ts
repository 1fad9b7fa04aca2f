import { findSolidParts, namesInBoth } from "../../src/inspect/diff/groups.js";
import { joinSides } from "../../src/inspect/diff/index.js";
import { pairingOf, prepareVersion } from "../../src/inspect/diff/prepare.js";
import { findSide } from "../../src/inspect/diff/side.js";

/** The old version's side of a diff of two models, and the new one's, found on this thread. */
export function sidesOf(before, after, tolerance?) {
  const shared = namesInBoth(before, after);
  const areSolid = shared.length > 0 ? [before, after].map((model) => findSolidParts(model, shared)) : [];
  const names = shared.filter((_, at) => areSolid.every((each) => each[at]));
  const pairing = pairingOf([before, after], names, tolerance);
  const [old, current] = [before, after].map((model) => prepareVersion(model, pairing));
  return [findSide(old, current, tolerance), findSide(current, old, tolerance)] as const;
}

export const diffOf = (before, after, tolerance?) => joinSides(...sidesOf(before, after, tolerance), "mm");
