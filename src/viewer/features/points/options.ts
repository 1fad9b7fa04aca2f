import { pointSetsOf } from "../../../mesh/geometry.js";
import { MAX_POINT_SIZE } from "../../../render/options.js";
import { usualMode } from "../../../render/style.js";
import { option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";

const options = {
  pointSize: option({
    flag: valued("The width of a point in pixels. Left out, it suits their spacing", parse.number(1, MAX_POINT_SIZE)),
    initial: (given): number | undefined => given,
    keptOnTab: true,
  }),
};

export const points: Feature<typeof options> = {
  options,
  unused({ scene, view: { mode, colorBy } }) {
    const showsSplats = mode === "splats" && usualMode(scene) === mode && colorBy === undefined;
    const hasPoints = pointSetsOf(scene.objects).length > (showsSplats ? 1 : 0);
    return { pointSize: mode !== "points" && !hasPoints && "no points are drawn" };
  },
};
