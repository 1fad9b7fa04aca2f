import type { LoadObserver } from "../scene/source.js";
import { cutToWidth, printable } from "../terminal/text.js";
import { chalkFor, reportWarning } from "./messages.js";

// In milliseconds.
const SHOW_AFTER = 500;
const REDRAW_EVERY = 100;

const BAR_CELLS = 24;
const ERASE_LINE = "\r\x1b[K";

/** Runs a job with an observer that prints its warnings and, on a terminal, shows a bar once the job proves long. */
export async function withProgress<Result>(
  label: string,
  job: (observer: LoadObserver) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let dueAt = performance.now() + SHOW_AFTER;
  let isShown = false;
  const erase = (): void => {
    if (isShown) stderr.write(ERASE_LINE);
    isShown = false;
  };
  const observer: LoadObserver = {
    warn(message) {
      erase();
      reportWarning(message);
    },
    progress(fraction) {
      if (!stderr.isTTY || process.env.TERM === "dumb" || performance.now() < dueAt) return;
      dueAt = performance.now() + REDRAW_EVERY;
      isShown = true;
      stderr.write(ERASE_LINE + barLine(label, fraction, stderr.columns || 80));
    },
  };
  try {
    return await job(observer);
  } finally {
    erase();
  }
}

/** Narrower than the terminal, since a line that wraps cannot be drawn over. */
function barLine(label: string, fraction: number, columns: number): string {
  const chalk = chalkFor(process.stderr);
  const cells = Math.min(BAR_CELLS, Math.floor(columns / 3));
  const done = Math.round(cells * Math.min(1, Math.max(0, fraction)));
  const percent = ` ${String(Math.floor(100 * fraction)).padStart(3)}% `;
  const room = columns - 1 - cells - percent.length;
  const fitting = room > 1 ? cutToWidth(printable(label), room)[0] : "";
  return chalk.cyan("█".repeat(done)) + chalk.dim("░".repeat(cells - done)) + percent + fitting;
}
