// The tour: how a renderer works, shown by this one.

import type { LoadObserver } from "../scene/source.js";
import type { ViewSettings } from "../viewer/options/table.js";
import { Input, type Step, type StepChoice } from "../viewer/view/input.js";
import { Script } from "../viewer/view/script.js";
import { CHAPTERS, type Chapter } from "./chapters.js";

const BACKGROUND = "#14122b";
/** No effect is on until its step has come. */
const PLAIN: ViewSettings = { mode: "phong", shadows: false, ao: false };
/** What a step builds up is complete at this fraction of it. */
const FINISHED = 0.99;

export function openTour(observer: LoadObserver, choose: StepChoice = () => 0): Promise<Input> {
  const steps = CHAPTERS.flatMap(stepsOf);
  return new Script(steps, true).open(choose(steps), observer);
}

/** Each step has a copy of the stage, on its own clock. If it is waited on, what turns goes on turning. */
function stepsOf({ stage, settings: own, paneModes, steps }: Chapter): Step[] {
  const settings = { ...PLAIN, ...own };
  return steps.map(([seconds, title, text], index) => {
    const before = steps.slice(0, index).reduce((sum, [earlier]) => sum + earlier, 0);
    const open = async (observer: LoadObserver): Promise<Input> => {
      const { scene, play } = await stage(observer, index);
      scene.background ??= BACKGROUND;
      scene.provenance = { format: "demo" };
      if (play) {
        scene.animations.push({
          name: "",
          duration: Infinity,
          apply: (time, pose) => play(pose, before + time, index + Math.min(FINISHED, time / seconds)),
        });
      }
      return Input.of(scene);
    };
    const caption = { title, text };
    return { model: { name: title, open }, settings, paneModes, caption, seconds, finishedAt: FINISHED * seconds };
  });
}
