import { demos } from "../hosts/demos.js";
import { flagName } from "../viewer/options/option.js";
import type { CommandOption, NamedSubcommand, Subcommand } from "./command.js";
import { command as viewer } from "./commands/view.js";
import { helpWithChoices } from "./options.js";

export const SHELLS = ["bash", "zsh", "fish"] as const;

interface Switch extends CommandOption {
  /** Without its dashes. */
  readonly name: string;
}

/**
 * A script that holds every word itself. The scripts of yargs start Node at each Tab, and hide the names of files
 * whenever a command begins the same way.
 */
export function completionScript(shell: (typeof SHELLS)[number], commands: readonly NamedSubcommand[]): string {
  if (shell === "fish") return fishScript(commands);
  return `${shell === "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : ""}${bashScript(commands)}`;
}

function switchesOf({ options }: Subcommand): Switch[] {
  const own = Object.entries(options).flatMap(([name, option]) => [
    { ...option, name: flagName(name) },
    ...(option.helpWhenOff ? [{ name: `no-${flagName(name)}`, help: option.helpWhenOff }] : []),
  ]);
  return [...own, { name: "help", help: "Show help" }];
}

const DEMO_NAMES = demos.map(({ name }) => name).join(" ");

function bashScript(commands: readonly NamedSubcommand[]): string {
  const all: NamedSubcommand[] = [...commands, ["*", viewer]];
  const options = all.map(([pattern, command]) => {
    const names = switchesOf(command).map(({ name }) => `--${name}`);
    return `      ${pattern}) words="${names.join(" ")}" ;;`;
  });
  const values = all
    .flatMap(([, command]) => switchesOf(command).filter(({ parser }) => parser))
    .map(({ name, parser }) => `      --${name}) words="${parser?.choices?.join(" ") ?? ""}" ;;`);
  return `_rastty() {
  local word="\${COMP_WORDS[COMP_CWORD]}" words= match
  COMPREPLY=()
  if [[ $word == -* ]]; then
    case "\${COMP_WORDS[1]}" in
${options.join("\n")}
    esac
  else
    case "\${COMP_WORDS[COMP_CWORD-1]}" in
${[...new Set(values)].join("\n")}
      -o) ;;
      *)
        words="${DEMO_NAMES}"
        [[ $COMP_CWORD == 1 ]] && words="$words ${commands.map(([name]) => name).join(" ")}"
        while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen -f -- "$word") ;;
    esac
  fi
  COMPREPLY+=($(compgen -W "$words" -- "$word"))
}
complete -o filenames -o default -F _rastty rastty
`;
}

function fishScript(commands: readonly NamedSubcommand[]): string {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const linesFor = (condition: string, command: Subcommand): string[] =>
    switchesOf(command).map(({ name, help, parser }) => {
      const value = parser?.choices ? ` -x -a ${quote(parser.choices.join(" "))}` : parser ? " -r" : "";
      return `-n ${quote(condition)} -l ${name}${value} -d ${quote(helpWithChoices({ help, parser }))}`;
    });
  const lines = [
    `-a ${quote(DEMO_NAMES)} -d demo`,
    ...commands.map(([name, { summary }]) => `-n __fish_use_subcommand -a ${name} -d ${quote(summary)}`),
    ...commands.flatMap(([name, command]) => linesFor(`__fish_seen_subcommand_from ${name}`, command)),
    ...linesFor(`not __fish_seen_subcommand_from ${commands.map(([name]) => name).join(" ")}`, viewer),
  ];
  return lines.map((line) => `complete -c rastty ${line}\n`).join("");
}
