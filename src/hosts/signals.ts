import { constants } from "node:os";

export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Whether a job can be stopped and continued, as by Ctrl+Z. Windows has no SIGTSTP. */
export const hasJobControl = (): boolean => process.platform !== "win32";

/** The exit status after a signal. SIGHUP is sent again instead: on an ordinary exit, Node aborts if it cannot reset a terminal that has gone. */
export function statusAfter(signal: NodeJS.Signals): number {
  if (signal === "SIGHUP" && hasJobControl()) process.removeAllListeners(signal).kill(process.pid, signal);
  return 128 + constants.signals[signal];
}
