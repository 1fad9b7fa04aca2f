import { basename } from "node:path";
import { distinctNames } from "../hosts/distinct-names.js";
import { type InputOptions, listInputs } from "../hosts/inputs.js";
import { writeOutput } from "../hosts/standard-output.js";
import type { Scene } from "../scene/scene.js";
import { printable } from "../terminal/text.js";
import { chalkFor, reportFailure } from "./messages.js";
import { withProgress } from "./progress.js";

const TONE_COLORS = { fault: "red", advice: "yellow", good: "green" } as const;

type Row = [label: string, text: string, tone?: keyof typeof TONE_COLORS];

export interface Report<Facts> {
  examine(scene: Scene, name: string): Facts | Promise<Facts>;
  /** The report draws nothing, so textures are not decoded. */
  readonly skipsPixels?: boolean;
  /** Undefined to print the facts themselves, as one line of JSON. */
  readonly rows: ((facts: Facts) => Row[]) | undefined;
}

/** Prints a report on each input. One that fails gets its line, and the others go on. */
export async function reportOnEach<Facts>(
  args: readonly string[],
  options: InputOptions,
  { examine, rows, skipsPixels }: Report<Facts>,
): Promise<void> {
  let separator = "";
  const inputs = await listInputs(args, options);
  for (const [at, name] of distinctNames(inputs).entries()) {
    const input = inputs[at];
    let facts: Facts;
    try {
      facts = await examine(
        await withProgress(`reading ${name}`, (observer) => input.open({ ...observer, skipsPixels })),
        name,
      );
    } catch (error) {
      reportFailure(error);
      continue;
    }
    const text = rows
      ? separator + table(name, rows(facts))
      : json({ name: basename(name), path: input.path, ...facts });
    if (!(await writeOutput(`${text}\n`))) return;
    separator = "\n";
  }
}

export function table(name: string, rows: Row[]): string {
  const chalk = chalkFor(process.stdout);
  const width = Math.max(...rows.map(([label]) => label.length));
  const lines = rows.map(([label, text, tone]) => {
    if (!label && !text) return "";
    const paint = tone ? chalk[TONE_COLORS[tone]] : String;
    return `  ${chalk.cyan(label.padEnd(width))}  ${paint(printable(text))}`;
  });
  return [chalk.bold(printable(name)), ...lines].join("\n");
}

/** JSON leaves some controls as they are, so all but ASCII is escaped: a parser reads the same, and a terminal is safe. */
export function json(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
