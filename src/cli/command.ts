import type { InferredOptionTypes, Options } from "yargs";

export interface CommandOption extends Options {
  /** For a switch that may be on by default: the help for `--no-NAME`, which completion offers. */
  readonly helpWhenOff?: string;
  /** For a value that may name a file: what takes its place before the command runs, if anything. */
  load?(value: never): Promise<unknown>;
}

/** By name: `colorBy` is `--color-by`. */
type Table = Record<string, CommandOption>;

export type NamedSubcommand = readonly [name: string, command: Subcommand];

export interface Subcommand<Given extends Table = Table> {
  /** What follows the command's name in `--help`. */
  readonly usage: string;
  readonly summary: string;
  readonly options: Given;
  readonly examples: readonly [line: string, effect: string][];
  /** `inputs` are the arguments that are not options. To fail, throw an error whose message is one line. */
  run(
    inputs: string[],
    options: InferredOptionTypes<Given>,
    loadCommands: () => Promise<NamedSubcommand[]>,
  ): Promise<void>;
}

/** Gives `run` the types of the options. */
export const defineCommand = <Given extends Table>(command: Subcommand<Given>): Subcommand<Given> => command;

/** The command line itself is wrong, so the exit status is 2. */
export class UsageError extends Error {}

export function requireInputs(inputs: readonly string[], command: string): void {
  if (inputs.length === 0) throw new UsageError(`${command} needs an input: a file, a folder, - or a demo's name`);
}
