import { checkInstances } from "../../src/inspect/check/index.js";
import { instancesOf } from "../../src/scene/instances.js";

/** The ends of a scene's open and non-manifold edges. */
export function findFaultyEdges(scene) {
  const { openEdges, nonManifoldEdges } = checkInstances(instancesOf(scene), { up: "z" });
  return { open: openEdges.lines, nonManifold: nonManifoldEdges.lines };
}
