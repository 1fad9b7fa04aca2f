// What a row of the table of options can hold.
import { MODES, type Mode } from "../../render/options.js";

import type { Scene } from "../../scene/scene.js";
import type { Named } from "./named.js";
import type { Parser } from "./parsers.js";

/** `Given` is what the user may give as a setting, and `Value` what a `View` holds. A row may have either or both. */
export interface Option<Given, Value> {
  /** Makes it a setting, and an option of the command line: `--color-by` for the row `colorBy`. */
  readonly flag?: Flag<Given>;
  /** Makes it a field of `View`, and gives its value when a scene opens. It throws if the setting does not suit the scene. */
  initial?(given: Given | undefined, context: OptionContext): Value;
  /** Its value once the scene has been replaced by a new version. By default it stays. */
  reloaded?(value: Value, context: OptionContext): Value;
  /** Whether a change that the user made carries over to the next input. */
  readonly keptOnTab?: boolean;
  /** The picture does not depend on it, so a change does not start that again. */
  readonly isNotDrawn?: boolean;
  /** Lets the picture ease to a new value, by way of one number. A length is taken as a fraction of `radius`. */
  readonly glides?: {
    read(value: Value, radius: number): number;
    write(value: Value, number: number, radius: number): Value;
  };
  /** What the user is told if a change to this value cannot be drawn at once. */
  preparing?(value: Value): string;
}

export interface Flag<Given> {
  readonly help: string;
  /** A switch has none. */
  readonly parser?: Parser<Given>;
  /** It may be given several times, for a list of values. */
  readonly repeats?: boolean;
  /** Values to offer for a command, where they depend on the model. */
  complete?(scene: Scene, clips: readonly Named[]): string[];
  /** It decides how much of the machine is used, so a visitor cannot change it. */
  readonly isForOwner?: boolean;
  /** The modes in which it has an effect, if not all. */
  readonly modes?: readonly Mode[];
  /** For a switch that may be on by default: the help for `--no-NAME`. */
  readonly helpWhenOff?: string;
}

export interface OptionContext {
  readonly scene: Scene;
  readonly clips: readonly Named[];
}

export type AnyOption = Option<unknown, unknown>;

/** Infers a row's two types. One that it does not use is `never`. */
export const option = <Given = never, Value = never>(row: Option<Given, Value>): Option<Given, Value> => row;

export const valued = <Given>(help: string, parser: Parser<Given>): Flag<Given> => ({ help, parser });
export const onOrOff = (help: string, helpWhenOff?: string): Flag<boolean> => ({ help, helpWhenOff });

export const inModes = <Given>(modes: readonly Mode[], flag: Flag<Given>): Flag<Given> => ({ ...flag, modes });

const modesBut = (...others: Mode[]): Mode[] => MODES.filter((mode) => !others.includes(mode));
export const MODES_WITH = {
  surfaces: modesBut("wireframe", "points"),
  shading: modesBut("wireframe", "points", "hidden-line"),
  colors: modesBut("normals", "depth"),
  light: modesBut("wireframe", "points", "hidden-line", "normals", "depth", "unlit"),
  environment: ["pbr", "pathtrace"],
} as const;

export const offUnlessGiven = (given: boolean | undefined): boolean => given ?? false;

/** `color-by` for `colorBy`. */
export const flagName = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
