export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Whether a job can be stopped and continued, as by Ctrl+Z. Windows has no SIGTSTP. */
export const hasJobControl = (): boolean => process.platform !== "win32";
