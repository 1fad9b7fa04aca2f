import type { ViewSettings } from "../viewer/options/table.js";
import type { InputOptions } from "./listed-input.js";
import { sourcesOf } from "./listed-input.js";
import { listToShow } from "./shown-inputs.js";
import { statusAfter } from "./signals.js";
import { runTerminalViewer } from "./terminal-viewer.js";

/** Runs the viewer on what a command line names. Resolves to the exit status, or rejects if it could not go on. */
export async function runLocalViewer(
  args: readonly string[],
  settings: ViewSettings,
  { watch = false, listen, ...given }: InputOptions & { watch?: boolean; listen?: string } = {},
): Promise<number> {
  const inputOptions = { ...given, unconfined: true };
  // Standard input alone can never change.
  const waits = watch && (listen !== undefined || args.join() !== "-");
  const watched = waits ? await (await import("./watch.js")).watchListing(args, settings, inputOptions) : undefined;
  const sources = watched?.sources ?? sourcesOf(await listToShow(args, settings, inputOptions), settings.fps);
  return runSources({ sources, settings, listen, waits, inputOptions, started: watched?.follow });
}

/** The same, for sources that are already listed. */
export async function runSources(options: Parameters<typeof runTerminalViewer>[0]): Promise<number> {
  const { signal, hasFailed } = await runTerminalViewer(options).finally(() => {
    // A model that is still being piped in would keep the process alive.
    process.stdin.destroy();
  });
  return signal ? statusAfter(signal) : Number(hasFailed);
}
