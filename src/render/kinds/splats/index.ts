import type { Kind } from "../kind.js";
import { drawSplats } from "./draw.js";
import { pickSplat } from "./pick.js";
import { ResidentSplats } from "./resident.js";

const MS_PER = { splat: 4e-5, pixel: 2e-4 };

export const splats: Kind = {
  upload({ resident, style }) {
    const sets = resident.posed.objectsOf("splats").map((object) => resident.posed.pose.meshOf(object));
    const store = resident.storeOf(ResidentSplats);
    store.keepOnly(new Set(sets));
    return store.upload(style.meshKinds.includes("splats") ? [] : sets);
  },

  cost({ resident, style }) {
    const count = resident.placed("splats").reduce((sum, { geometry }) => sum + geometry.count, 0);
    return { count, fixedMs: count * MS_PER.splat, msPerSample: count > 0 ? MS_PER.pixel / style.aa ** 2 : 0 };
  },

  draw: drawSplats,
  pick: pickSplat,
};
