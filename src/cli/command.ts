import type { Flag } from "../viewer/options/option.js";

export interface CommandOption extends Flag<unknown> {
  /** A letter that stands for it. */
  readonly alias?: string;
  /** It is taken, but left out of `--help`. */
  readonly hidden?: boolean;
}

/** By name: `colorBy` is `--color-by`. */
type Table = Record<string, CommandOption>;

type ValueOf<Row> = Row extends Flag<infer Value> ? (Row extends { repeats: true } ? Value[] : Value) : never;

/** What was given for each option of a table. */
export type GivenOptions<Given> = { [Name in keyof Given]?: ValueOf<Given[Name]> };

export type NamedSubcommand = readonly [name: string, command: Subcommand];

export interface Subcommand<Given extends Table = Table> {
  /** What follows the command's name in `--help`. */
  readonly usage: string;
  readonly summary: string;
  readonly options: Given;
  readonly examples: readonly [line: string, effect: string][];
  /** `inputs` are the arguments that are not options. To fail, throw an error whose message is one line. */
  run(inputs: string[], options: GivenOptions<Given>, loadCommands: () => Promise<NamedSubcommand[]>): Promise<void>;
}

/** Gives `run` the types of the options. */
export const defineCommand = <Given extends Table>(command: Subcommand<Given>): Subcommand<Given> => command;

/** The command line itself is wrong, so the exit status is 2. */
export class UsageError extends Error {}

export function requireInputs(inputs: readonly string[], command: string): void {
  if (inputs.length === 0) throw new UsageError(`${command} needs an input: a file, a folder, - or a demo's name`);
}
