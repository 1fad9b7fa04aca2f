import type { InferredOptionTypes, Options } from "yargs";

type Table = Record<string, Options>;

/** The options that were given, with `--color-by` as `colorBy`. */
export type Parsed<Given extends Table> = {
  [Name in keyof Given as CamelCase<Name>]: InferredOptionTypes<Given>[Name];
};

type CamelCase<Name> = Name extends `${infer Head}-${infer Rest}` ? `${Head}${Capitalize<CamelCase<Rest>>}` : Name;

export interface Command<Given extends Table = Table> {
  /** What follows the command's name in `--help`. */
  readonly usage: string;
  readonly summary: string;
  readonly options: Given;
  readonly examples: readonly [line: string, effect: string][];
  /** `inputs` are the arguments that are not options. To fail, throw an error whose message is one line. */
  run(inputs: string[], options: Parsed<Given>): Promise<void>;
}

/** Gives `run` the types of the options. */
export const defineCommand = <Given extends Table>(command: Command<Given>): Command<Given> => command;

/** The command line itself is wrong, so the exit status is 2. */
export class UsageError extends Error {}

export function requireInputs(inputs: readonly string[], command: string): void {
  if (inputs.length === 0) throw new UsageError(`${command} needs an input: a file, a folder, - or a demo's name`);
}
