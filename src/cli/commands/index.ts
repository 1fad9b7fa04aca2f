import type { NamedSubcommand, Subcommand } from "../command.js";

/** Every command but the viewer, in the order of `--help`. Each is loaded only when it may be wanted. */
export const COMMANDS: Readonly<Record<string, () => Promise<{ command: Subcommand }>>> = {
  render: () => import("./render.js"),
  info: () => import("./info.js"),
  measure: () => import("./measure.js"),
  check: () => import("./check.js"),
  diff: () => import("./diff.js"),
  serve: () => import("./serve.js"),
  bench: () => import("./bench.js"),
  completion: () => import("./completion.js"),
};

export function loadCommands(): Promise<NamedSubcommand[]> {
  return Promise.all(Object.entries(COMMANDS).map(async ([name, load]) => [name, (await load()).command]));
}
