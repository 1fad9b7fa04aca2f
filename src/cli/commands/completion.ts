import { basename } from "node:path";
import { writeOutput } from "../../hosts/standard-output.js";
import { defineCommand, UsageError } from "../command.js";
import { completionScript, SHELLS } from "../completion.js";

export const command = defineCommand({
  usage: "[bash|zsh|fish]",
  summary: "Print a completion script for your shell",
  options: {},
  examples: [
    ["source <($0 completion bash)", "In ~/.bashrc; likewise for zsh, after compinit"],
    ["$0 completion fish > ~/.config/fish/completions/rastty.fish", "Once, for fish"],
  ],
  async run(args, _, loadCommands) {
    const own = SHELLS.find((name) => name === basename(process.env.SHELL ?? "")) ?? "bash";
    const shell = args.length === 0 ? own : SHELLS.find((name) => name === args.join(" "));
    if (!shell) throw new UsageError(`completion is for ${SHELLS.join(", ")}, not "${args.join(" ")}"`);
    await writeOutput(completionScript(shell, await loadCommands()));
  },
});
