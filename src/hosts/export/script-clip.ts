// The shots of a talk or of the tour, as they would be if each step came by itself.

import { toRadians } from "../../math/angle.js";
import type { Renderer } from "../../render/renderer.js";
import type { LoadObserver } from "../../scene/source.js";
import { departure, STEP_PACE } from "../../viewer/view/departure.js";
import type { Shot } from "../../viewer/view/feature.js";
import { framed } from "../../viewer/view/fit.js";
import { Glide } from "../../viewer/view/glide.js";
import type { Input } from "../../viewer/view/input.js";
import { startOf, stepAskedFor } from "../../viewer/view/input.js";
import { type ClipPlan, type ShotList, shotAfter } from "./clip.js";

export interface ScriptPlan extends ClipPlan {
  /** Unless a rate or a count is given, a talk then gets one picture for each step. */
  readonly isNumbered: boolean;
  /** Gives the shot that a step opens with, ready to draw. */
  opening(input: Input): Promise<Shot>;
}

/** The shot of a step that has lasted for some seconds. */
type Take = (seconds: number) => Shot;

/** From `first` to the end. Only one step's model is in the renderer at a time. */
export function shotsOfScript(renderer: Renderer, first: Shot, plan: ScriptPlan, observer: LoadObserver): ShotList {
  const { steps, index: from } = first.input;
  const { settings, viewport } = plan;
  const intoFirst = first.view.time - (steps[from].settings.time ?? 0);
  const start = startOf(steps, from) + intoFirst;
  const seconds = Math.max(0, startOf(steps, steps.length) - start);
  // The first few frames of a talk would be of no use, so a count of them is shared among its steps.
  const isSampled = steps[from].place !== undefined && settings.fps === undefined && (plan.isNumbered || plan.frames);
  const frames = plan.frames ?? (isSampled ? steps.length - from : Math.max(1, Math.round(plan.fps * seconds)));
  const openingOf = async (index: number): Promise<Shot> =>
    index === from ? first : plan.opening(await first.input.openStep(index, observer));

  /** A step that shares its settings goes on from those before it. */
  async function takeOf(index: number): Promise<Take> {
    let lead = index;
    while (lead > from && steps[lead - 1].settings === steps[index].settings) lead--;
    const isSameModel = steps[lead].model === steps[index].model;
    const leading = isSameModel ? undefined : await openingOf(lead);
    const own = await openingOf(index);
    const turning = own.view.spin !== 0 && frames > 1;
    const { orbit } = framed(leading ?? own, viewport, settings, { turning }).view;
    for (const scene of leading?.input.scenes ?? []) renderer.forget(scene);
    const [shot, before] = [{ ...own, view: { ...own.view, orbit } }, startOf(steps, index) - startOf(steps, lead)];
    const isHeld = steps[index].settings.time !== undefined;
    return (lasted) => {
      const since = isHeld ? 0 : lasted - (index === from ? intoFirst : 0);
      const carried = isHeld ? 0 : before;
      return shotAfter(shot, since + (isSameModel ? carried : 0), toRadians(shot.view.spin) * (since + carried));
    };
  }

  async function glidingTakeOf(index: number): Promise<Take> {
    const glides = !isSampled && index > from && steps[index - 1].model === steps[index].model;
    const last = glides && (await takeOf(index - 1))(steps[index - 1].seconds).view;
    const take = await takeOf(index);
    if (!last) return take;
    return (lasted) => {
      const [shot, { view }, glide] = [take(lasted), take(0), new Glide(first.features)];
      glide.add(departure(last, view, first.features), view);
      glide.advance(lasted * STEP_PACE, view);
      return { ...shot, view: glide.shown(shot.view) };
    };
  }

  function momentOf(frame: number): [index: number, lasted: number] {
    if (!isSampled) {
      const time = start + frame / plan.fps;
      const index = Math.max(from, stepAskedFor(steps, { time }));
      return [index, time - startOf(steps, index)];
    }
    const place = from + (frame * (steps.length - from)) / frames;
    const index = Math.floor(place);
    return [index, (place - index) * steps[index].seconds + (index === from ? intoFirst : 0)];
  }

  let current: { index: number; take: Take; input: Input } | undefined;
  return {
    frames,
    fps: isSampled && frames > 1 ? frames / seconds : plan.fps,
    async shotAt(frame) {
      const [index, lasted] = frames === 1 ? [from, intoFirst] : momentOf(frame);
      if (current?.index !== index) {
        const left = current && steps[current.index].model !== steps[index].model ? current.input : undefined;
        for (const scene of left?.scenes ?? []) renderer.forget(scene);
        const take = await glidingTakeOf(index);
        current = { index, take, input: take(0).input };
      }
      return current.take(lasted);
    },
  };
}
