import { KernelJob } from "../../../kernel/layout.js";
import { selectClusters } from "../../clusters/bands.js";
import { uploadMeshes } from "../../clusters/upload.js";
import type { Drawing } from "../../drawing.js";
import { isCapped } from "../../resident/caps.js";
import type { Pass } from "../../view/pass.js";
import type { Kind } from "../kind.js";
import { pickTriangles } from "./pick.js";

const MS_PER_TRIANGLE = 4e-6;

export const triangles: Kind = {
  *upload(view) {
    const { resident, options, style } = view;
    yield* uploadMeshes(view);
    if (isCapped(options, style)) yield* resident.caps.prepare(resident.posed.pose, options);
  },

  cost({ resident, style }) {
    const count = resident.sorted.triangles;
    const rounds = Math.max(1, style.samples / style.aa ** 2);
    return { count, fixedMs: count * MS_PER_TRIANGLE * rounds, msPerSample: 0 };
  },

  draw: findSurfaces,
  pick: pickTriangles,
};

/** Leaves the depth and the id of the nearest triangle at each sample, for the shader to colour. */
export function findSurfaces(drawing: Drawing, pass: Pass): void {
  const { pool, plan, threads, canvas } = drawing;
  selectClusters(drawing, pass);
  if (pass.reflection) pool.run(KernelJob.maskRow, canvas.tileRows, threads);
  // Only the rasterizer clips at a mirror.
  if (plan.visibility === "rays" && !pass.reflection) pool.run(KernelJob.traceRow, canvas.tileRows, threads);
  else if (plan.visibility) pool.run(KernelJob.rasterizeBand, threads, threads);
}
