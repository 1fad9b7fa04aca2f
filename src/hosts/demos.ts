import { type Demo, demoScenes } from "../formats/demos/index.js";
import type { InputSource } from "../viewer/view/input.js";
import type { ListedInput } from "./listed-input.js";

type ListedDemo = Demo & { readonly play?: InputSource["open"] };

/** Shown over the first demo. */
const DEMO_HINTS = [
  "arrows turn · m changes the mode · Tab next demo · Shift+Tab the tour",
  "arrows · m mode · Tab · Shift+Tab tour",
];

const playTour: InputSource["open"] = async (observer, choose) =>
  (await import("../tour/index.js")).openTour(observer, choose);

/** In the order of Tab. The tour is last, so that Shift+Tab reaches it at once. */
export const demos: readonly ListedDemo[] = [
  ...demoScenes,
  {
    name: "tour",
    open: async (observer) => (await playTour(observer)).scene,
    play: playTour,
    preset: { size: [480, 288], fps: 15 },
  },
];

export function demoInput(demo: ListedDemo): ListedInput {
  const { name, open, play } = demo;
  return { name, path: name, location: { path: name, isDemo: true }, demo, files: () => [], open, play };
}

/** What a command shows when it is given no input. */
export const allDemoInputs = (): ListedInput[] =>
  demos.map((demo, at) => ({ ...demoInput(demo), hints: at === 0 ? DEMO_HINTS : undefined }));
