import { Memos } from "../../../memo/memo.js";
import type { PartLooks } from "../../../scene/parts.js";
import { type Part, partsOf } from "../../../scene/parts.js";
import type { Feature } from "../../view/feature.js";

const known = new Memos<readonly Part[], PartLooks | undefined>();

/** Through a training camera the frusta are hidden, so that the picture can be held against the photograph. */
export const cameras: Feature<Record<never, never>> = {
  options: {},
  layout({ scene, view }) {
    const { frusta } = (view.camera !== undefined && scene.viewpoints[view.camera - scene.cameras.length]) || {};
    if (!frusta) return undefined;
    const parts = partsOf(scene);
    return known.of(parts, [], () => {
      const own = parts.find(({ pieces }) => pieces[0].object === frusta);
      return own && parts.length > 1 ? new Map([[own.index, { hidden: true }]]) : undefined;
    });
  },
};
