import { writeOutput } from "../hosts/standard-output.js";
import { followSupervisor, needsRelaunch } from "../hosts/supervision.js";
import { isOutOfDescriptors, tooManyFiles } from "../threads/descriptors.js";
import { COMMANDS } from "./commands/index.js";
import { version } from "./version.js";

/** Starting yargs takes longer than drawing the first frame, so a line of nothing but inputs goes without it. */
function holdsOnlyInputs(args: readonly string[]): boolean {
  return args.every((arg) => !/^-./.test(arg) && arg !== "help" && !Object.hasOwn(COMMANDS, arg));
}

async function run(args: string[]): Promise<void> {
  if (needsRelaunch()) return (await import("../hosts/relaunch.js")).relaunch();
  followSupervisor();
  if (args.length === 1 && args[0] === "--version") return void (await writeOutput(`${version()}\n`));
  if (holdsOnlyInputs(args)) return (await import("./launch.js")).launchViewer(args, {});
  return (await import("./parser.js")).parseAndRun(args);
}

try {
  await run(process.argv.slice(2));
} catch (error) {
  // Loading the code that words a failure takes file descriptors too.
  await import("./messages.js").then(
    ({ reportFailure }) => reportFailure(error),
    (second) => {
      if (!isOutOfDescriptors(second)) throw error;
      console.error(`rastty: ${tooManyFiles()}`);
      process.exitCode = 1;
    },
  );
}
