// Options as yargs takes them.

import { Z_UP_FORMAT_NAMES } from "../formats/table.js";
import { MAX_SIDE } from "../render/options.js";
import { FEATURES } from "../viewer/features.js";
import type { Flag } from "../viewer/options/option.js";
import * as parse from "../viewer/options/parsers.js";
import { VIEW_OPTIONS, type ViewSettings } from "../viewer/options/table.js";
import { type CommandOption, UsageError } from "./command.js";

/** An option that takes a value. */
export function valuedOption<Value>(help: string, { expected, choices, read }: parse.Parser<Value>) {
  const coerce = (all: unknown): Value => {
    // Of an option that is given twice, the last counts.
    const given = [all].flat().at(-1);
    const value = typeof given === "string" ? read(given) : undefined;
    if (value === undefined) throw new UsageError(`must be ${expected}, not ${given === false ? "off" : `"${given}"`}`);
    return value;
  };
  const describe = choices ? `${help}: ${choices.join(", ")}` : help;
  return { type: "string", requiresArg: true, describe, coerce, ...(choices && { choices }) } as ValuedOption<Value>;
}

type ValuedOption<Value> = { type: "string"; describe: string; coerce(all: unknown): Value };

/** Lets an option be given several times, and makes a list of its values. */
function repeated<Value>(option: ValuedOption<Value>): ValuedOption<Value[]> {
  return { ...option, coerce: (all) => [all].flat().map(option.coerce) };
}

export const number = (help: string, min: number, max: number) => valuedOption(help, parse.number(min, max));
export const wholeNumber = (help: string, min: number, max: number) => valuedOption(help, parse.wholeNumber(min, max));
export const text = (help: string) => valuedOption(help, parse.name);
export const flag = (describe: string) => ({ type: "boolean", nargs: 0, describe }) satisfies CommandOption;

export const root = repeated(text("A further folder that a model's references may reach into; may be repeated"));

const assignment: parse.Parser<string> = {
  expected: "NAME=VALUE",
  read: (given) => (/^\s*\$?\w+\s*=./s.test(given) ? given : undefined),
};

export const define = {
  ...repeated(valuedOption("NAME=VALUE sets a variable of an OpenSCAD program; may be repeated", assignment)),
  alias: "D",
};

export function size(help: string) {
  const read = (given: string): [number, number] | undefined => {
    const sides = /^(\d+)x(\d+)$/i.exec(given)?.slice(1) ?? [];
    const [width, height] = sides.map(parse.number(1, MAX_SIDE).read);
    return width && height ? [width, height] : undefined;
  };
  return valuedOption(help, { expected: `WIDTHxHEIGHT, each from 1 to ${MAX_SIDE}`, read });
}

/** As in "a, b or c". */
export function listed(names: readonly string[], conjunction: "and" | "or"): string {
  return names.join(", ").replace(/, (?=[^,]*$)/, ` ${conjunction} `);
}

function fromFlag({ help, parser, repeats, helpWhenOff }: Flag<unknown>): CommandOption {
  if (parser && repeats) return repeated(valuedOption(help, parser));
  return parser ? valuedOption(help, parser) : { ...flag(help), helpWhenOff };
}

// The viewer knows no formats, so this part of the help is added here.
const up = VIEW_OPTIONS.up.flag as Flag<unknown>;

const environment = VIEW_OPTIONS.environment.flag as Required<Flag<unknown>>;
const isPath = (text: string): boolean => /[./\\]/.test(text);

/** A panorama is named by its path, and read once the whole line has been parsed. */
const environmentOrPath: CommandOption = {
  ...valuedOption(environment.help, {
    expected: `${environment.parser.expected}, or a panorama's path`,
    read: (text) => (isPath(text) ? { path: text } : environment.parser.read(text)),
  }),
  load: async ({ path }: { path?: string }) => path && (await import("../hosts/panorama.js")).openPanorama(path),
};

/** The table's settings. Parsed, these are a `ViewSettings`; what is not given stays undefined. */
export const viewOptions = {
  ...Object.fromEntries(FEATURES.settings.map(([name, row]) => [name, fromFlag(row.flag as Flag<unknown>)])),
  up: fromFlag({ ...up, help: `${up.help}, by default z for ${listed(Z_UP_FORMAT_NAMES, "and")}` }),
  environment: environmentOrPath,
} as { [Name in keyof ViewSettings]-?: ValuedOption<NonNullable<ViewSettings[Name]>> };
