import { Renderer } from "../render/renderer.js";
import { printable } from "../terminal/text.js";
import type { ViewerHost } from "../viewer/commands/command.js";
import { FEATURES } from "../viewer/features.js";
import { type StateOptions, ViewerState } from "../viewer/state/state.js";
import { Viewer } from "../viewer/viewer.js";
import type { InputOptions } from "./listed-input.js";
import { ENDING_SIGNALS } from "./signals.js";
import { Tty } from "./tty.js";

export interface TerminalViewerOptions
  extends Omit<StateOptions, "renderer" | "features">,
    Pick<ViewerHost, "onInput" | "controls" | "presents"> {
  /** The renderer of a server in this process, which the viewer leaves as it is. Such a viewer has no key that suspends. */
  readonly sharedRenderer?: Renderer;
  /** The path of a socket on which to take commands. */
  readonly listen?: string;
  /** For the files that a command opens. */
  readonly inputOptions?: InputOptions;
  /** Gets the viewer's state as soon as there is one. */
  started?(state: ViewerState, viewer: Viewer): void;
}

export interface Outcome {
  /** The signal that ended the viewer, unless the user quit. SIGHUP also stands for a terminal that has gone. */
  readonly signal?: (typeof ENDING_SIGNALS)[number];
  /** Whether inputs were tried, and none of them opened. */
  readonly hasFailed: boolean;
}

/** An input that fails sooner than this is reported without the screen ever being taken. */
const TAKE_SCREEN_AFTER_MS = 200;

/**
 * Runs a viewer on this process's terminal, and restores the terminal however it ends. It rejects with the reason if
 * the viewer could not go on.
 */
export async function runTerminalViewer({
  started,
  onInput,
  controls,
  presents,
  listen,
  inputOptions,
  sharedRenderer,
  ...options
}: TerminalViewerOptions): Promise<Outcome> {
  let end: (ending: Error | Outcome["signal"]) => void = () => {};
  const ended = new Promise<Error | Outcome["signal"]>((resolve) => {
    end = resolve;
  });
  const renderer = sharedRenderer ?? new Renderer();
  if (options.settings.device === "gpu") await renderer.openGpu();
  const watching = options.waits ? await import("./watch.js") : undefined;
  // No line can come before the viewer is made, since nothing is awaited in between.
  const run = (line: string): Promise<void> => viewer.run(line);
  const socket = listen === undefined ? undefined : await (await import("./listen.js")).CommandSocket.open(listen, run);
  const { color } = options.settings;
  const tty = new Tty(color === "auto" ? undefined : color, () => end("SIGHUP"));
  const crash = (error: unknown): void => end(error instanceof Error ? error : new Error(String(error)));
  for (const signal of ENDING_SIGNALS) process.on(signal, end);
  process.on("uncaughtException", crash);

  const warnings = new Set<string>();
  const printed = new Set<string>();
  const outcomes = new Set<boolean>();
  const state = new ViewerState({ ...options, renderer, features: FEATURES })
    .on("close", end)
    .on("warning", (message) => warnings.add(message))
    .on("output", (line) => printed.add(line))
    .on("release", (scene) => sharedRenderer || renderer.forget(scene))
    .on("tried", (opened) => {
      outcomes.add(opened);
      tty.take();
    });
  const viewer = new Viewer(state, tty.terminal, {
    onInput,
    controls,
    presents,
    loadFileControls: async () => (await import("./files/controls.js")).fileControls(inputOptions),
    suspend: tty.canSuspend && !sharedRenderer ? () => tty.suspend() : undefined,
  });
  watching?.reloadOnChange(state);
  started?.(state, viewer);
  const timer = setTimeout(() => tty.take(), TAKE_SCREEN_AFTER_MS);

  const ending = await ended;
  clearTimeout(timer);
  state.close();
  await tty.close();
  for (const signal of ENDING_SIGNALS) process.off(signal, end);
  process.off("uncaughtException", crash);
  await socket?.close();
  await state.settled();
  if (!sharedRenderer) renderer.dispose();

  for (const warning of warnings) console.warn(`rastty: warning: ${printable(warning)}`);
  for (const line of printed) console.log(printable(line));
  if (ending instanceof Error) throw ending;
  return { signal: ending, hasFailed: outcomes.has(false) && !outcomes.has(true) };
}
