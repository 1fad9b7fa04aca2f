import { Chalk, type ChalkInstance } from "chalk";
import { demandedColorDepth } from "../terminal/color-depth.js";
import { printable } from "../terminal/text.js";
import { isOutOfMemory, outOfMemory } from "../threads/address-space.js";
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

/** Prints one line and sets the exit status. */
export function reportFailure(error: unknown): void {
  const cause = error instanceof Error ? error.message : String(error);
  const message = isOutOfMemory(error) ? outOfMemory("the input is too large") : cause;
  process.stderr.write(`${chalkFor(process.stderr).red("rastty:")} ${printable(message)}\n`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
