// The tour: how a renderer works, shown by this one.

import type { Animation } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import type { ViewSettings } from "../viewer/options/table.js";
import type { Step } from "../viewer/view/input.js";
import { Input } from "../viewer/view/input.js";
import { CHAPTERS } from "./chapters.js";
import type { Stage } from "./stages/props.js";

const BACKGROUND = "#14122b";
/** No effect is on until its step has come. */
const PLAIN: ViewSettings = { mode: "phong", spin: 0, shadows: false, ao: false };

export async function openTour(observer: LoadObserver): Promise<Input> {
  const steps: Step[] = [];
  let clock = 0;
  for (const { stage: build, settings, sideBySide, steps: texts } of CHAPTERS) {
    const { scene: stage, play } = await build(observer);
    stage.background ??= BACKGROUND;
    stage.provenance = { format: "demo" };
    if (play)
      stage.animations.push(
        animationOf(
          play,
          clock,
          texts.map(([seconds]) => seconds),
        ),
      );
    for (const [seconds, title, text] of texts) {
      steps.push({
        start: clock,
        scene: stage,
        settings: { ...PLAIN, ...settings },
        sideBySide,
        caption: { title, text },
      });
      clock += seconds;
    }
  }
  return new Input(steps, [{ name: "", duration: clock, playsOnce: true }]);
}

/** A scene gives its animation the clock's remainder after whole loops, from which this takes the stage's own start. */
function animationOf(play: NonNullable<Stage["play"]>, start: number, stepLengths: readonly number[]): Animation {
  const duration = stepLengths.reduce((sum, seconds) => sum + seconds);
  return {
    name: "",
    duration,
    apply(remainder, pose) {
      const seconds = (remainder - (start % duration) + duration) % duration;
      let [step, left] = [0, seconds];
      while (left >= stepLengths[step]) left -= stepLengths[step++];
      play(pose, seconds, step + left / stepLengths[step]);
    },
  };
}
