// The options that several commands have, and short ways to declare others.

import { Z_UP_FORMAT_NAMES } from "../formats/table.js";
import { MAX_SIDE } from "../render/options.js";
import { FEATURES } from "../viewer/features.js";
import { type Flag, valued } from "../viewer/options/option.js";
import * as parse from "../viewer/options/parsers.js";
import { VIEW_OPTIONS, type ViewSettings } from "../viewer/options/table.js";

export const number = (help: string, min: number, max: number) => valued(help, parse.number(min, max));
export const wholeNumber = (help: string, min: number, max: number) => valued(help, parse.wholeNumber(min, max));
export const text = (help: string) => valued(help, parse.name);
export const flag = (help: string): Flag<boolean> => ({ help });

export const root = {
  ...text("A further folder that a model's references may reach into; may be repeated"),
  repeats: true,
} as const;

const assignment: parse.Parser<string> = {
  expected: "NAME=VALUE",
  read: (given) => (/^\s*\$?\w+\s*=./s.test(given) ? given : undefined),
};

export const define = {
  ...valued("NAME=VALUE sets a variable of an OpenSCAD program; may be repeated", assignment),
  repeats: true,
  alias: "D",
} as const;

const side = parse.wholeNumber(1, MAX_SIDE);
const sides = parse.several<[number, number]>(`WIDTHxHEIGHT, each from 1 to ${MAX_SIDE}`, 2, side, /x/i);
export const size = (help: string) => valued(help, sides);

/** As in "a, b or c". */
export function listed(names: readonly string[], conjunction: "and" | "or"): string {
  return names.join(", ").replace(/, (?=[^,]*$)/, ` ${conjunction} `);
}

export const helpWithChoices = ({ help, parser }: Flag<unknown>): string =>
  parser?.choices ? `${help}: ${parser.choices.join(", ")}` : help;

// The viewer knows no formats, so this part of the help is added here.
const up = VIEW_OPTIONS.up.flag as Flag<unknown>;

const environment = VIEW_OPTIONS.environment.flag as Required<Flag<unknown>>;

/** A panorama is named by its path, and read once the whole line has been parsed. */
const environmentOrPath = valued(environment.help, {
  expected: `${environment.parser.expected}, or a panorama's path`,
  read: (text) => (parse.isPanoramaPath(text) ? { path: text } : environment.parser.read(text)),
});

/** The table's settings. Parsed, these are a `ViewSettings`; what is not given stays undefined. */
export const viewOptions = {
  ...Object.fromEntries(FEATURES.settings.map(([name, { flag }]) => [name, flag])),
  up: { ...up, help: `${up.help}, by default z for ${listed(Z_UP_FORMAT_NAMES, "and")}` },
  environment: environmentOrPath,
} as { [Name in keyof ViewSettings]-?: Flag<NonNullable<ViewSettings[Name]>> };
