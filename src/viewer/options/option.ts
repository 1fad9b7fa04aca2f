// What a row of the table of options can hold.
import type { Orbit } from "../../scene/orbit.js";
import type { Extent, Scene } from "../../scene/scene.js";
import type { Parser } from "./parsers.js";

/** `Given` is what the user may give as a setting, and `Value` what a `View` holds. A row may have either or both. */
export interface Option<Given, Value> {
  /** Makes it a setting, and an option of the command line: `--color-by` for the row `colorBy`. */
  readonly flag?: Flag<Given>;
  /** Makes it a field of `View`, and gives its value when a scene opens. It throws if the setting does not suit the scene. */
  initial?(given: Given | undefined, context: OptionContext): Value;
  /** Its value once the scene has been replaced by a new version. By default it stays. */
  reloaded?(value: Value, scene: Scene): Value;
  /** Whether a change that the user made carries over to the next input. */
  readonly keptOnTab?: boolean;
  readonly keys?: readonly OptionKeys<Value>[];
  /** Its text in the status line. */
  status?(value: Value): string | undefined;
  /** What the user is told if a change to this value cannot be drawn at once. */
  preparing?(value: Value): string;
}

export interface Flag<Given> {
  readonly help: string;
  /** A switch has none. */
  readonly parser?: Parser<Given>;
  /** It may be given several times, for a list of values. */
  readonly repeats?: boolean;
  /** For a switch that may be on by default: the help for `--no-NAME`. */
  readonly helpWhenOff?: string;
}

export interface OptionContext {
  readonly scene: Scene;
  readonly orbit: Orbit;
  /** Of the parts that are shown. */
  readonly extent: Extent;
}

/** Keys that change an option, and their entry in the help. */
export interface OptionKeys<Value> {
  readonly group: "Inspect" | "Look" | "Parts";
  readonly help: string;
  /** It shares a line of the help with the entry before it. */
  readonly sharesLine?: boolean;
  /** By the key's name. `strength` is 1 for a tap, and less for each repeat of a held key. */
  readonly changes: Readonly<Record<string, (value: Value, context: OptionContext, strength: number) => Value>>;
  /** The picture eases to the new value. */
  readonly glides?: boolean;
  /** What to tell the user afterwards. */
  says?(value: Value): string | undefined;
}

/** Infers a row's two types. One that it does not use is `never`. */
export const option = <Given = never, Value = never>(row: Option<Given, Value>): Option<Given, Value> => row;

export const valued = <Given>(help: string, parser: Parser<Given>): Flag<Given> => ({ help, parser });
export const onOrOff = (help: string, helpWhenOff?: string): Flag<boolean> => ({ help, helpWhenOff });

export const offUnlessGiven = (given: boolean | undefined): boolean => given ?? false;

/** A key that turns a switch on and off, and says which. */
export function toggle(group: OptionKeys<boolean>["group"], key: string, help: string): OptionKeys<boolean> {
  return { group, help, changes: { [key]: (on) => !on }, says: (on) => `${help} ${on ? "on" : "off"}` };
}

/** The next or the previous of some values, going round. */
export function neighbor<Value>(values: readonly Value[], value: Value, way: 1 | -1 = 1): Value {
  return values.at((values.indexOf(value) + way) % values.length) as Value;
}
