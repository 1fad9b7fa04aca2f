import { basename } from "node:path";
import { listInputs } from "../hosts/inputs.js";
import { distinctNames } from "../hosts/listed-input.js";
import { writeOutput } from "../hosts/standard-output.js";
import type { Row } from "../inspect/wording.js";
import type { Scene } from "../scene/scene.js";
import { printable } from "../terminal/text.js";
import type { GivenOptions } from "./command.js";
import { chalkFor, reportFailure } from "./messages.js";
import { define, flag, root } from "./options.js";
import { withProgress } from "./progress.js";

const TONE_COLORS = { fault: "red", advice: "yellow", good: "green" } as const;

/** What every command that prints a report takes. */
export const reportOptions = { json: flag("Print one line of JSON for each model"), root, define };

/** What is known of one model, in both forms. Only the one that is printed is made. */
export interface Report {
  facts(): object;
  rows(): Row[];
}

/** Prints a report on each input. One that fails gets its line, and the others go on. */
export async function reportOnEach(
  args: readonly string[],
  options: GivenOptions<typeof reportOptions>,
  examine: (scene: Scene, name: string) => Report | Promise<Report>,
  { skipsPixels = true } = {},
): Promise<void> {
  let separator = "";
  const inputs = await listInputs(args, { roots: options.root, define: options.define });
  for (const [at, name] of distinctNames(inputs).entries()) {
    const input = inputs[at];
    let text: string;
    try {
      const scene = await withProgress(`reading ${name}`, (observer) => input.open({ ...observer, skipsPixels }));
      const { facts, rows } = await examine(scene, name);
      text = options.json
        ? json({ name: basename(name), path: input.path, ...facts() })
        : separator + table(name, rows());
    } catch (error) {
      reportFailure(error);
      continue;
    }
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
