// Each option is a command too: `--mode pbr` is `mode pbr`, and `no-NAME` switches it off or back to its default.

import { flagName } from "../options/option.js";
import type { ViewSettings } from "../options/table.js";
import type { LiveView } from "../state/live-view.js";
import type { ViewerState } from "../state/state.js";
import { valuesIn } from "../view/feature.js";
import { viewWith } from "../view/opening.js";
import { unusedSettings } from "../view/unused.js";
import type { View } from "../view/view.js";
import type { Command, Context } from "./command.js";

type Switch = { [Name in keyof View]: View[Name] extends boolean ? Name : never }[keyof View] & keyof ViewSettings;

/**
 * Changes a view as a setting would have changed it at the start. It throws if the setting does not suit the scene,
 * and returns the reason if it has no effect.
 */
export function applySettings(live: LiveView, settings: ViewSettings): string | undefined {
  const { view } = live;
  const changed = viewWith(settings, live.wantedShot);
  live.set(valuesIn(changed, live.features.differences(view, changed)));
  return unusedSettings(live.wantedShot, settings)[0];
}

/** For the options that no feature has given a command of its own. */
export function optionCommands({ features, isVisitor }: ViewerState, taken: ReadonlySet<string>): Command[] {
  const commands = features.settings.flatMap(([name, { flag, initial }]): Command[] => {
    if (!flag || !initial || (flag.isForOwner && isVisitor)) return [];
    const { parser, complete } = flag;
    const [help, helpWhenOff] = [
      flag.help,
      flag.helpWhenOff ?? `${parser ? "Reset" : "Switch off"} ${flagName(name)}`,
    ].map(asAction);
    const set = (live: LiveView, value: unknown): unknown => applySettings(live, { [name]: value });
    return [
      {
        name: flagName(name),
        help,
        argument: parser,
        completions: complete && (({ live }) => complete(live.scene, live.input.clips)),
        run: ({ live }, value) => set(live, value ?? true),
      },
      { name: `no-${flagName(name)}`, help: helpWhenOff, run: ({ live }) => set(live, parser ? undefined : false) },
    ];
  });
  return commands.filter(({ name }) => !taken.has(name));
}

/** An option's help, without its notes on defaults and in the manner of a command's. */
export const asAction = (help: string): string =>
  help
    .replace(/ \(.*\)$|[;,] (as|by default|may be) .*/g, "")
    .replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());

/** A key that turns a switch on and off, and says which. */
export function toggle(name: Switch, key: string, words: string): Command {
  return {
    name: `toggle-${flagName(name)}`,
    help: `${words} on or off`,
    keys: [key],
    run({ live }) {
      const on = !live.view[name];
      return applySettings(live, { [name]: on }) ?? `${words} ${on ? "on" : "off"}`;
    },
  };
}

type Action = Pick<Command, "name" | "help"> & { run(context: Context): unknown };

/** One key starts a tool and stops it, and Esc stops it too. */
export const tool = (key: string, isOn: (context: Context) => boolean, start: Action, stop: Action): Command[] => [
  { ...start, keys: [key], when: (context: Context) => !isOn(context) },
  { ...stop, keys: [key, "escape"], when: isOn, isSuggested: true },
];

/** The next or the previous of some values, going round. */
export function neighbor<Value>(values: readonly Value[], value: Value, way: 1 | -1 = 1): Value {
  return values.at((values.indexOf(value) + way) % values.length) as Value;
}

/** For commands that come in fours, with the arrow of the same name as the direction. */
export const DIRECTIONS = [
  { name: "left", right: -1, up: 0 },
  { name: "right", right: 1, up: 0 },
  { name: "up", right: 0, up: 1 },
  { name: "down", right: 0, up: -1 },
] as const;
