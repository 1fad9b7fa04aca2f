// The viewer, for a program's own scene.

import { basename } from "node:path";
import { wrongArgument } from "../arguments/check.js";
import { Scene } from "../scene/scene.js";
import type { ProgramSettings } from "../viewer/program-settings.js";
import { settingsFrom } from "../viewer/program-settings.js";
import type { ViewerState } from "../viewer/state/state.js";
import { Input } from "../viewer/view/input.js";
import { runTerminalViewer } from "./terminal-viewer.js";

export interface ViewOptions extends ProgramSettings {
  /**
   * Called before each frame to change the scene, with the seconds since the start and since the last call. Time stands
   * still while the user has paused.
   */
  onFrame?(seconds: number, elapsed: number): unknown;
  /** Gets each key's name first, and returns `true` to keep it from the viewer. Ctrl+C always quits. */
  onKey?(name: string): unknown;
  /** Ends the viewer from the program's side. */
  readonly signal?: AbortSignal;
}

export async function runProgramViewer(scene: Scene, { onFrame, onKey, signal, ...given }: ViewOptions): Promise<void> {
  if (!(scene instanceof Scene)) throw wrongArgument("scene", "a Scene", scene);
  // A program that moves things itself would not expect the camera to move too.
  const settings = { ...(onFrame && { spin: 0 }), ...settingsFrom(given) };
  if (!process.stdout.isTTY) throw new Error("view() needs a terminal; printPicture gives a frame as text");
  if (signal?.aborted) return;
  // Before the view is fitted, which is to what the first frame shows.
  onFrame?.(0, 0);

  let state: ViewerState | undefined;
  const close = (): void => state?.close();
  signal?.addEventListener("abort", close);
  /** The viewer carries on after a fault of its own, but the program is told of one in its code. */
  const callProgram = (call: () => unknown): unknown => {
    try {
      return call();
    } catch (error) {
      state?.close(error instanceof Error ? error : new Error(String(error)));
    }
  };
  const beforeFrame = onFrame && ((seconds: number, elapsed: number) => callProgram(() => onFrame(seconds, elapsed)));
  const outcome = await runTerminalViewer({
    sources: [{ name: scene.name || basename(process.argv[1] ?? "scene"), open: async () => Input.of(scene) }],
    settings,
    started(own) {
      state = own.on("tried", () => Object.assign(own.live ?? {}, { onFrame: beforeFrame }));
    },
    onInput(name) {
      if (name === undefined || !onKey) return false;
      const isKept = callProgram(() => onKey(name)) === true;
      // The program may have changed the scene.
      state?.live?.refresh();
      return isKept;
    },
  }).finally(() => signal?.removeEventListener("abort", close));
  // The signal was held back only so that the terminal could be restored first.
  if (outcome.signal && process.listenerCount(outcome.signal) === 0) process.kill(process.pid, outcome.signal);
}
