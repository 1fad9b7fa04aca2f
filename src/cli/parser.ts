import yargs, { type ArgumentsCamelCase, type Argv, type Options } from "yargs";
import { WEB_PORT } from "../hosts/ssh/limits.js";
import { writeOutput } from "../hosts/standard-output.js";
import { flagName } from "../viewer/options/option.js";
import { type CommandOption, type Subcommand, UsageError } from "./command.js";
import { COMMANDS, loadCommands } from "./commands/index.js";
import { command as viewer } from "./commands/view.js";
import { helpWithChoices } from "./options.js";
import { version } from "./version.js";

declare module "yargs" {
  /** What the types, which were written for an older yargs, lack. */
  interface Argv {
    usageConfiguration(settings: { "hide-types": boolean }): this;
    updateStrings(strings: Record<string, string | { one: string; other: string }>): this;
  }
}

const HELP_WIDTH = { least: 60, most: 120 };

export async function parseAndRun(args: string[]): Promise<void> {
  const parser = createParser();
  let chosen: (() => Promise<void>) | undefined;
  // Inputs are not declared as positionals, because yargs would parse those again as options and lose `-`.
  const choose = (command: Subcommand, skipped: number) => (parsed: ArgumentsCamelCase) => {
    chosen = async () =>
      command.run(parsed._.slice(skipped).map(String), await optionsOf(command, parsed), loadCommands);
  };
  // A command that comes first is made the default: for any other, yargs lays out its whole help, in case that is needed.
  const isNamed = Object.hasOwn(COMMANDS, args[0]);
  const usual = isNamed ? (await COMMANDS[args[0]]()).command : viewer;
  parser.usage(usageOf(isNamed ? `$0 ${args[0]}` : "$0", usual));
  parser.command("$0", false, (own) => declare(own, usual), choose(usual, isNamed ? 1 : 0));
  const needsAll = !isNamed && args.some((arg) => /^(help|-h|--help)\b/.test(arg) || Object.hasOwn(COMMANDS, arg));
  for (const [name, command] of needsAll ? await loadCommands() : []) {
    const build = (own: Argv): Argv => declare(own.usage(usageOf(`$0 ${name}`, command)), command);
    parser.command(name, command.summary, build, choose(command, 1));
  }

  // Given a callback, yargs neither prints nor exits.
  const helpText = await new Promise<string>((resolve, reject) => {
    parser.parse(withValuesJoined(args), {}, (error, _, text) =>
      error ? reject(new UsageError(reword(error.message, args))) : resolve(text),
    );
  });
  if (helpText) await writeOutput(`${helpText}\n`);
  else await chosen?.();
}

/** yargs would take the `-y` of `--up -y` for another option, and an input after `--web` for its port. */
function withValuesJoined(args: readonly string[]): string[] {
  const isJoined = (at: number): boolean => args[at] === "--up" && /^-[xyz]$/.test(args[at + 1]);
  return args.flatMap((arg, at) => {
    if (arg === "--web" && !/^\d+$/.test(args[at + 1])) return `--web=${WEB_PORT}`;
    return isJoined(at) ? `${arg}=${args[at + 1]}` : isJoined(at - 1) ? [] : arg;
  });
}

/** yargs names an option without its dashes, which is not what the user typed. */
function reword(message: string, args: readonly string[]): string {
  const typed = (name: string): string =>
    args.map((arg) => arg.split("=")[0]).find((arg) => arg !== name && arg.replace(/^--?(no-)?/, "") === name) ?? name;
  const [, before, names, after] =
    /^(unknown options?: |the option )(.*)( \(see --help\)| needs a value)$/.exec(message) ?? [];
  if (!names) return message;
  const options = names.split(", ").map(typed);
  const meantRender = before.startsWith("unknown") && options.some((option) => ["-o", "--output"].includes(option));
  return before + options.join(", ") + (meantRender ? " (files are written by: rastty render INPUT -o OUTPUT)" : after);
}

function createParser(): Argv {
  return yargs()
    .scriptName("rastty")
    .locale("en")
    .parserConfiguration({
      "camel-case-expansion": false,
      "dot-notation": false,
      "parse-positional-numbers": false,
      "short-option-groups": false,
    })
    .usageConfiguration({ "hide-types": true })
    .updateStrings({
      "Argument unexpected for: %s": "--%s takes no value",
      "Not enough arguments following: %s": "the option %s needs a value",
      "Unknown argument: %s": { one: "unknown option: %s (see --help)", other: "unknown options: %s (see --help)" },
    })
    .strictOptions()
    .version(version())
    .alias("help", "h")
    .wrap(Math.min(HELP_WIDTH.most, Math.max(HELP_WIDTH.least, process.stdout.columns ?? HELP_WIDTH.most)));
}

const usageOf = (words: string, { usage, summary }: Subcommand): string => `Usage: ${words} ${usage}\n\n${summary}`;

function declare(parser: Argv, { options, examples }: Subcommand): Argv {
  for (const [name, option] of Object.entries(options)) parser.option(flagName(name), forYargs(name, option));
  // The effect goes on a line of its own, so that no command is wrapped beside it and each can be copied.
  return parser.epilogue(["Examples:", ...examples.map(([line, effect]) => `  # ${effect}\n  ${line}`)].join("\n"));
}

function forYargs(name: string, option: CommandOption): Options {
  const { parser, repeats, alias, hidden } = option;
  const described = { describe: helpWithChoices(option), alias, hidden };
  if (!parser) return { ...described, type: "boolean", nargs: 0 };
  const read = (given: unknown): unknown => {
    const value = typeof given === "string" ? parser.read(given) : undefined;
    if (value !== undefined) return value;
    const shown = given === false ? "off" : `"${given}"`;
    throw new UsageError(`--${flagName(name)} must be ${parser.expected}, not ${shown}`);
  };
  // Of any other option that is given twice, the last counts.
  const coerce = (all: unknown): unknown => (repeats ? [all].flat().map(read) : read([all].flat().at(-1)));
  return { ...described, type: "string", requiresArg: true, coerce };
}

async function optionsOf({ options }: Subcommand, parsed: ArgumentsCamelCase): Promise<Record<string, unknown>> {
  const given = Object.keys(options).filter((name) => parsed[flagName(name)] !== undefined);
  const values = Object.fromEntries(given.map((name) => [name, parsed[flagName(name)]]));
  const { path } = (values.environment ?? {}) as { path?: string };
  if (path) values.environment = await (await import("../hosts/panorama.js")).openPanorama(path);
  return values;
}
