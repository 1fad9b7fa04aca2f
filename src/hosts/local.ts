import { constants } from "node:os";
import type { Bitmap } from "../image/framebuffer.js";
import { Renderer } from "../render/renderer.js";
import type { SceneSource } from "../scene/source.js";
import { printable } from "../terminal/text.js";
import type { ViewSettings } from "../viewer/options/table.js";
import { ViewerState } from "../viewer/state/state.js";
import { Viewer } from "../viewer/viewer.js";
import { distinctNames, listInputs } from "./inputs.js";
import { ENDING_SIGNALS, Tty } from "./tty.js";

/** Why the viewer ended; nothing if the user quit. */
type Ending = Error | (typeof ENDING_SIGNALS)[number] | undefined;

/** An input that fails sooner than this is reported without the screen ever being taken. */
const TAKE_SCREEN_AFTER_MS = 200;

/**
 * Runs a viewer on this process's terminal, and restores the terminal however it ends. Resolves to the exit status,
 * or rejects with the reason why the viewer could not go on.
 */
export async function runLocalViewer(
  args: readonly string[],
  settings: ViewSettings,
  { watch = false }: { watch?: boolean } = {},
): Promise<number> {
  // Standard input alone can never change.
  const watcher =
    watch && args.some((arg) => arg !== "-") ? await (await import("./watch.js")).InputWatcher.of(args) : undefined;
  const sources = watcher?.sources ?? (await listSources(args));
  let end: (ending: Ending) => void = () => {};
  const ended = new Promise<Ending>((resolve) => {
    end = resolve;
  });
  const renderer = new Renderer();
  const tty = new Tty(settings.color === "auto" ? undefined : settings.color, () => end("SIGHUP"));
  const crash = (error: unknown): void => end(error instanceof Error ? error : new Error(String(error)));
  for (const signal of ENDING_SIGNALS) process.on(signal, end);
  process.on("uncaughtException", crash);

  const warnings = new Set<string>();
  const outcomes = new Set<boolean>();
  let saving: Promise<string> | undefined;
  const state = new ViewerState({ renderer, sources, settings, waits: watcher !== undefined })
    .on("close", end)
    .on("warning", (message) => warnings.add(message))
    .on("release", (scene) => renderer.forget(scene))
    .on("tried", (opened) => {
      outcomes.add(opened);
      tty.take();
    });
  new Viewer(state, tty.terminal, {
    savePicture: (picture, name) => {
      saving = save(picture, name);
      return saving;
    },
    suspend: tty.canSuspend ? () => tty.suspend() : undefined,
  });
  watcher?.start({ changed: () => state.reload(), listed: (latest) => state.setSources(latest) });
  const timer = setTimeout(() => tty.take(), TAKE_SCREEN_AFTER_MS);

  const ending = await ended;
  clearTimeout(timer);
  watcher?.close();
  state.close();
  await tty.close();
  for (const signal of ENDING_SIGNALS) process.off(signal, end);
  process.off("uncaughtException", crash);
  await Promise.allSettled([saving]);
  renderer.dispose();

  for (const warning of warnings) console.warn(`rastty: warning: ${printable(warning)}`);
  // On an ordinary exit, Node aborts when it cannot reset a terminal that has gone.
  if (ending === "SIGHUP") process.kill(process.pid, ending);
  if (ending instanceof Error) throw ending;
  if (ending) return 128 + constants.signals[ending];
  return outcomes.has(false) && !outcomes.has(true) ? 1 : 0;
}

async function listSources(args: readonly string[]): Promise<SceneSource[]> {
  const inputs = await listInputs(args, { unconfined: true });
  return distinctNames(inputs).map((name, at) => ({ name, open: inputs[at].open }));
}

async function save(picture: Promise<Bitmap>, inputName: string): Promise<string> {
  const [bitmap, { savePicture }] = await Promise.all([picture, import("./save-picture.js")]);
  return savePicture(bitmap, inputName);
}
