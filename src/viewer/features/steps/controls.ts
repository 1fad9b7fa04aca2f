// Going on and back as a clicker does: through a script's steps, and from input to input.

import type { Command, Context, Controls, ViewerContext } from "../../commands/command.js";
import { VIEW_OPTIONS } from "../../options/table.js";
import { stepAskedFor } from "../../view/input.js";

const WAYS = [
  { name: "next", way: 1, pageKey: "pagedown", letter: "n", atEnd: "this is the end" },
  { name: "previous", way: -1, pageKey: "pageup", letter: "S-n", atEnd: "this is the start" },
] as const;

const hasSteps = ({ live }: Context): boolean => live.input.step !== undefined;

/** Undefined if there is no such step. */
function goByStep({ state: { playlist, live } }: ViewerContext, way: 1 | -1): Promise<void> | undefined {
  const index = playlist.stepIndex + way;
  return live?.input.steps[index] && playlist.goToStep(index);
}

const commandsFor = ({ name, way, pageKey, letter, atEnd }: (typeof WAYS)[number]): Command[] => [
  {
    name,
    help: `${name} step, or else ${name} input`,
    keys: [pageKey],
    needsNoModel: true,
    isSuggested: (context) => hasSteps(context) || context.host.presents === true,
    when({ state: { live, playlist }, host }) {
      // The key waits while an input loads, since that may prove to have steps.
      if (!live && !playlist.failure) return false;
      return (
        Boolean(live?.input.step || playlist.length > 1 || host.presents || host.follows) || "there is only one input"
      );
    },
    run(context) {
      const { state } = context;
      const going = goByStep(context, way);
      if (going) return going;
      if (!state.playlist.sources[state.playlist.index + way]) return atEnd;
      state.step(way, way < 0);
    },
  },
  {
    name: `${name}-step`,
    help: `${name} step`,
    keys: [letter],
    when: hasSteps,
    run: (context) => goByStep(context, way) ?? atEnd,
  },
];

export const stepControls: Controls = {
  commands: [
    ...WAYS.flatMap(commandsFor),
    {
      name: "step",
      help: "go to the step with this number",
      argument: VIEW_OPTIONS.step.flag?.parser,
      isSuggested: true,
      when: (context) => hasSteps(context) || "this is not a talk",
      run: ({ state, live }, step: number) => state.playlist.goToStep(stepAskedFor(live.input.steps, { step })),
    },
  ],
  status({ input: { step, index, steps, endsAt } }) {
    const short = `step ${index + 1}/${steps.length}`;
    return step && { text: `${short}  n next  N back${endsAt < Infinity ? "  space pause" : ""}`, short, priority: 96 };
  },
};
