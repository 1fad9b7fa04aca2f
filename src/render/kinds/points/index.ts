// Point clouds. They have no upload: each frame copies in the points that it draws.
import { POINT_BUDGET } from "../../films/cloud-film.js";
import type { Kind } from "../kind.js";
import { drawClouds } from "./draw.js";
import { pickPoint } from "./pick.js";

const MS_PER = { point: 1e-5, sample: 1.2e-5 };

export const points: Kind = {
  cost({ resident }) {
    const count = resident.placed("cloud").reduce((sum, { geometry }) => sum + geometry.count, 0);
    // Any more than the budget are left out, or gathered on a film beforehand.
    return { count, fixedMs: Math.min(count, POINT_BUDGET) * MS_PER.point, msPerSample: count > 0 ? MS_PER.sample : 0 };
  },
  draw: drawClouds,
  pick: pickPoint,
};
