import type { ProgramSettings } from "../viewer/program-settings.js";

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
