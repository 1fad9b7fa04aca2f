import { type Demo, demos as scenes } from "../formats/demos/index.js";

const tour: Demo = {
  name: "tour",
  open: async (observer) => (await import("../tour/index.js")).openTour(observer),
  preset: { size: [480, 288], fps: 15 },
};

/** In the order of Tab. The tour is last, so that Shift+Tab reaches it at once. */
export const demos: readonly Demo[] = [...scenes, tour];
