const ignore = (): void => {};

/** Writes and waits. Resolves to false if the reader has gone, as `head` does, which is no failure. */
export function writeOutput(data: string | Uint8Array): Promise<boolean> {
  const { stdout } = process;
  // The callback gets the error too, but an error event that nobody listens to would be thrown.
  // Others' listeners do not count: the one that pipes a thread's output throws when it is alone.
  stdout.off("error", ignore).on("error", ignore);
  return new Promise((resolve, reject) => {
    stdout.write(data, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === "EPIPE") resolve(!error);
      // Loaded only now, since it brings the table of formats with it.
      else
        import("./read-file.js").then(
          ({ explainSystemError }) => reject(explainSystemError(error, "standard output")),
          reject,
        );
    });
  });
}
