import { constants } from "node:os";
import type { Bitmap } from "../image/framebuffer.js";
import { Renderer } from "../render/renderer.js";
import { printable } from "../terminal/text.js";
import type { ViewerHost } from "../viewer/host.js";
import type { ViewSettings } from "../viewer/settings.js";
import { Viewer } from "../viewer/viewer.js";
import type { Input } from "./inputs.js";
import { ENDING_SIGNALS, Tty } from "./tty.js";
import { InputWatcher } from "./watch.js";

/** Why the viewer ended; nothing if the user quit. */
type Ending = Error | (typeof ENDING_SIGNALS)[number] | undefined;

/** An input that fails sooner than this is reported without the screen ever being taken. */
const TAKE_SCREEN_AFTER_MS = 200;

/**
 * Runs a viewer on this process's terminal, and restores the terminal however it ends. Resolves to the exit status,
 * or rejects with the reason why the viewer could not go on.
 */
export async function runLocalViewer(
  inputs: readonly Input[],
  settings: ViewSettings,
  { watch = false }: { watch?: boolean } = {},
): Promise<number> {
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
  const host: ViewerHost = {
    closed: end,
    tried(opened) {
      outcomes.add(opened);
      tty.take();
    },
    warn: (message) => warnings.add(message),
    release: (scene) => renderer.forget(scene),
    savePicture: (picture, name) => {
      saving = save(picture, name);
      return saving;
    },
    suspend: () => tty.suspend(),
  };
  const watcher = new InputWatcher(() => viewer.reload());
  const sources = watch ? inputs.map((input) => watcher.wrap(input)) : inputs;
  const viewer: Viewer = new Viewer({ terminal: tty.terminal, renderer, sources, settings, host });
  const timer = setTimeout(() => tty.take(), TAKE_SCREEN_AFTER_MS);

  const ending = await ended;
  clearTimeout(timer);
  watcher.close();
  viewer.dispose();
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

async function save(picture: Promise<Bitmap>, inputName: string): Promise<string> {
  const [bitmap, { savePicture }] = await Promise.all([picture, import("./save-picture.js")]);
  return savePicture(bitmap, inputName);
}
