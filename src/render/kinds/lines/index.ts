// Strokes, which are drawn in whole pixels: meshes of lines and of points, the edges and vertices of triangles, and guides.
import { Strokes } from "../../../kernel/layout.js";
import type { Steps } from "../../../threads/steps.js";
import { unlessDone } from "../../clusters/upload.js";
import type { Viewing } from "../../plan.js";
import { lacksFlatEdges, leavesOutFlatEdges } from "../../resident/flat-edges.js";
import type { Kind } from "../kind.js";
import { drawStrokes } from "./draw.js";
import { pickStroke } from "./pick.js";

/** No line is culled for being hidden, so one costs as much as fifteen triangles. */
const MS_PER = { triangles: 0, lines: 6e-5, points: 4e-6 };

export const lines: Kind = {
  /** `triangles` uploads all meshes. This only marks the edges within flat faces, which are not drawn. */
  *upload(view) {
    const tellsPartsApart = Boolean(view.options.parts?.size);
    if (leavesOutFlatEdges(view.style))
      yield* unlessDone(view.resident, ["edges", tellsPartsApart], markEdges(view, tellsPartsApart));
  },

  cost({ resident, options, style }) {
    let [count, fixedMs] = [options.guides?.filter(({ onTop }) => !onTop).length ?? 0, 0];
    for (const { mesh } of style.strokes === Strokes.none ? resident.sorted.strokes : resident.instances) {
      count += mesh.count;
      fixedMs += mesh.count * MS_PER[mesh.primitive];
    }
    return { count, fixedMs, msPerSample: 0 };
  },

  draw: drawStrokes,
  pick: pickStroke,
};

/** A mesh that deforms has its flat edges marked as each pose is drawn. */
function* markEdges({ resident }: Viewing, tellsPartsApart: boolean): Steps<void> {
  const { posed, meshes } = resident;
  for (const object of posed.objectsOf("triangles")) {
    const whole = meshes.find(object, posed.meshOf(object));
    for (const stored of whole && !whole.mesh.rest ? meshes.shownFor(whole, tellsPartsApart) : []) {
      if (lacksFlatEdges(stored)) yield* meshes.markFlatEdges(stored);
    }
  }
}
