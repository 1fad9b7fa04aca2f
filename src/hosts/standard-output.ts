import { explainSystemError } from "./read-file.js";

/** Writes and waits. Resolves to false if the reader has gone, as `head` does, which is no failure. */
export function writeOutput(data: string | Uint8Array): Promise<boolean> {
  const { stdout } = process;
  // The callback gets the error too, but an error event that nobody listens to would be thrown.
  if (stdout.listenerCount("error") === 0) stdout.on("error", () => {});
  return new Promise((resolve, reject) => {
    stdout.write(data, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === "EPIPE") resolve(!error);
      else reject(explainSystemError(error, "standard output"));
    });
  });
}
