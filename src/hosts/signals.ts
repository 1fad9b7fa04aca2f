import { constants } from "node:os";

export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Whether a job can be stopped and continued, as by Ctrl+Z. Windows has no SIGTSTP. */
export const hasJobControl = (): boolean => process.platform !== "win32";

/** The exit status after a signal. SIGHUP is sent again instead: on an ordinary exit, Node aborts if it cannot reset a terminal that has gone. */
export function statusAfter(signal: NodeJS.Signals): number {
  if (signal === "SIGHUP" && hasJobControl()) process.removeAllListeners(signal).kill(process.pid, signal);
  return 128 + constants.signals[signal];
}

/**
 * Calls `tidy` if the process exits or one of the signals ends it, until the function that is returned is called. Call it
 * before making what is to be tidied, since a signal with no listener ends the process between any two statements.
 */
export function beforeEnding(signals: readonly NodeJS.Signals[], tidy: () => void): () => void {
  const onSignal = (signal: NodeJS.Signals): void => {
    tidy();
    forget();
    // Unless something else is handling the signal, the process dies of it, so that a shell loop around it stops too.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  const forget = (): void => {
    process.off("exit", tidy);
    for (const signal of signals) process.off(signal, onSignal);
  };
  process.on("exit", tidy);
  for (const signal of signals) process.prependListener(signal, onSignal);
  return forget;
}
