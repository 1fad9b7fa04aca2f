import { Chalk, type ChalkInstance } from "chalk";
import { demandedColorDepth } from "../terminal/color-depth.js";
import { printable } from "../terminal/text.js";
import { isOutOfMemory, outOfMemory } from "../threads/address-space.js";
import { isOutOfDescriptors, tooManyFiles } from "../threads/descriptors.js";
import { UsageError } from "./command.js";

/** Chalk's own guess would take our `--color none` for a request for colour. */
export function chalkFor(stream: NodeJS.WriteStream): ChalkInstance {
  const depth = demandedColorDepth(process.env) ?? (stream.isTTY && process.env.TERM !== "dumb" ? "16" : "none");
  return new Chalk({ level: depth === "none" ? 0 : 1 });
}

// If standard error has been closed, there is nowhere left to say so.
process.stderr.on("error", () => {});

export function reportWarning(message: string): void {
  process.stderr.write(`${chalkFor(process.stderr).yellow("rastty: warning:")} ${printable(message)}\n`);
}

/** An error's message, or plainer words for one that Node throws when the process has run out of something. */
export function causeOf(error: unknown): string {
  if (isOutOfMemory(error)) return outOfMemory("the input is too large");
  if (isOutOfDescriptors(error)) return tooManyFiles();
  return error instanceof Error ? error.message : String(error);
}

/** Prints one line and sets the exit status. */
export function reportFailure(error: unknown): void {
  process.stderr.write(`${chalkFor(process.stderr).red("rastty:")} ${printable(causeOf(error))}\n`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
