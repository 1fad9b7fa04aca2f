import { MAX_POINT_SIZE } from "../../../render/options.js";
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

type Rows = typeof options;
declare module "../../options/table.js" {
  interface OptionTable extends Rows {}
}

export const points: Feature = {
  options,
  unused({ scene, view: { mode, colorBy } }) {
    const showsSplats = mode === "splats" && colorBy === undefined;
    const hasPoints = scene.objects.some(
      ({ mesh }) => mesh.primitive === "points" && !(showsSplats && mesh.kind === "splats"),
    );
    return { pointSize: mode !== "points" && !hasPoints && "no points are drawn" };
  },
};
