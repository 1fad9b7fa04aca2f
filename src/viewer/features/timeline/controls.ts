import type { Command, Context, Controls } from "../../commands/command.js";
import { neighbor } from "../../commands/option-commands.js";
import { nameFor } from "../../options/named.js";
import { VIEW_OPTIONS } from "../../options/table.js";
import type { LiveView } from "../../state/live-view.js";
import { DEFAULT_RATE } from "../../view/input.js";
import { speedText, timelineReading } from "./reading.js";

const SPEED = { least: 1 / 16, most: 16 };

const hasClips = ({ live }: Context): true | string => live.input.clips.length > 0 || "no animations";

/** Pauses at the next whole frame, or the one before, going round at the ends. */
function stepFrame(live: LiveView, way: 1 | -1): void {
  const { input, view } = live;
  const [{ duration }, { rate }] = [input.clips[view.animation], input];
  const frame = way * (Math.floor(way * input.timeInClip(view) * rate + 1e-3) + 1);
  const frames = Math.max(1, Math.ceil(duration * rate - 1e-3));
  const loops = Number.isFinite(duration);
  live.set({ time: (loops ? (frame + frames) % frames : Math.max(0, frame)) / rate, paused: true });
}

function changeSpeed(live: LiveView, way: 1 | -1): string {
  const speed = Math.min(SPEED.most, Math.max(SPEED.least, live.view.speed * 2 ** way));
  live.set({ speed });
  return `speed ${speedText(speed)}`;
}

const commandsFor = (which: string, way: 1 | -1, keys: string[], frameKey: string): Command[] => [
  {
    name: `${which}-animation`,
    help: `${which} animation`,
    keys,
    isSuggested: ({ live }) => way > 0 && live.input.clips.length > 1,
    when: hasClips,
    run({ live }) {
      const { clips } = live.input;
      const animation = neighbor([...clips.keys()], live.view.animation, way);
      live.set({ animation, time: 0, paused: false });
      return `animation ${animation + 1}/${clips.length} ${clips[animation].name}`;
    },
  },
  {
    name: `${which}-frame`,
    help: `${which} frame`,
    keys: [frameKey],
    when: hasClips,
    run: ({ live }) => stepFrame(live, way),
  },
];

export const timelineControls: Controls = {
  commands: [
    ...commandsFor("next", 1, ["n", "pagedown"], "."),
    ...commandsFor("previous", -1, ["S-n", "pageup"], ","),
    { name: "faster", help: "play faster", keys: [")"], run: ({ live }) => changeSpeed(live, 1) },
    { name: "slower", help: "play slower", keys: ["("], run: ({ live }) => changeSpeed(live, -1) },
    {
      name: "time",
      help: "pause this many seconds into the animation",
      argument: VIEW_OPTIONS.time.flag?.parser,
      run: ({ live }, time: number) => live.set({ time, paused: true }),
    },
  ],
  reading: timelineReading,
  printed({ input, view }) {
    if (input.clips.length === 0) return {};
    return {
      animation: view.animation > 0 ? nameFor(input.clips, view.animation) : undefined,
      // Rounded up, so that a time at the very start of a frame or a step stays within it.
      time: Math.abs(Math.ceil(input.timeInClip(view) * 1e5 - 1e-6) / 1e5),
      fps: input.rate === DEFAULT_RATE ? undefined : input.rate,
    };
  },
};
