import { type Demo, demos as scenes } from "../formats/demos/index.js";
import type { InputSource } from "../viewer/view/input.js";

export type ListedDemo = Demo & { readonly play?: InputSource["open"] };

/** Shown over the first demo. */
export const DEMO_HINTS = [
  "arrows turn · m changes the mode · Tab next demo · Shift+Tab the tour",
  "arrows · m mode · Tab · Shift+Tab tour",
];

const playTour: InputSource["open"] = async (observer, choose) =>
  (await import("../tour/index.js")).openTour(observer, choose);

/** In the order of Tab. The tour is last, so that Shift+Tab reaches it at once. */
export const demos: readonly ListedDemo[] = [
  ...scenes,
  {
    name: "tour",
    open: async (observer) => (await playTour(observer)).scene,
    play: playTour,
    preset: { size: [480, 288], fps: 15 },
  },
];
