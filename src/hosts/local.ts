import type { ViewSettings } from "../viewer/options/table.js";
import type { InputSource } from "../viewer/view/input.js";
import { distinctNames } from "./distinct-names.js";
import { sourceOf } from "./inputs.js";
import { joinInputs } from "./sequences.js";
import { statusAfter } from "./signals.js";
import { listWithTalks } from "./talk/with-talks.js";
import { runTerminalViewer } from "./terminal-viewer.js";

/** Runs the viewer on what a command line names. Resolves to the exit status, or rejects if it could not go on. */
export async function runLocalViewer(
  args: readonly string[],
  settings: ViewSettings,
  { watch = false, listen, roots }: { watch?: boolean; listen?: string; roots?: readonly string[] } = {},
): Promise<number> {
  // Standard input alone can never change.
  const watcher =
    watch && args.some((arg) => arg !== "-")
      ? await (await import("./watch.js")).InputWatcher.of(args, roots, settings)
      : undefined;
  const sources = watcher?.sources ?? (await listSources(args, settings, roots));
  return runSources({
    sources,
    settings,
    listen,
    waits: watcher !== undefined,
    started: (state) => watcher?.start({ changed: () => state.reload(), listed: (latest) => state.setSources(latest) }),
  }).finally(() => watcher?.close());
}

/** The same, for sources that are already listed. */
export async function runSources(options: Parameters<typeof runTerminalViewer>[0]): Promise<number> {
  const { signal, hasFailed } = await runTerminalViewer(options).finally(() => {
    // A model that is still being piped in would keep the process alive.
    process.stdin.destroy();
  });
  return signal ? statusAfter(signal) : Number(hasFailed);
}

async function listSources(
  args: readonly string[],
  settings: ViewSettings,
  roots?: readonly string[],
): Promise<InputSource[]> {
  const inputs = await joinInputs(await listWithTalks(args, { unconfined: true, roots }), args, settings);
  return distinctNames(inputs).map((name, at) => sourceOf(inputs[at], settings.fps, name));
}
