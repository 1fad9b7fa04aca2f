import { demoScenes } from "../formats/demos/index.js";
import type { InputSource } from "../viewer/view/input.js";
import type { ListedInput } from "./listed-input.js";

/** Shown over the first demo. */
const DEMO_HINTS = [
  "arrows turn · m changes the mode · Tab next demo · Shift+Tab the tour",
  "arrows · m mode · Tab · Shift+Tab tour",
];

const playTour: InputSource["open"] = async (observer, choose) =>
  (await import("../tour/index.js")).openTour(observer, choose);

const tour: Omit<ListedInput, "path" | "files"> = {
  name: "tour",
  open: async (observer) => (await playTour(observer)).scene,
  play: playTour,
  preset: { size: [480, 288], fps: 15 },
};

/** In the order of Tab. The tour is last, so that Shift+Tab reaches it at once. */
export const demos: readonly ListedInput[] = [...demoScenes, tour].map((demo) => ({
  ...demo,
  path: demo.name,
  location: { path: demo.name, isDemo: true },
  files: () => [],
}));

/** What a command shows when it is given no input. */
export const allDemoInputs = (): ListedInput[] => demos.with(0, { ...demos[0], hints: DEMO_HINTS });
