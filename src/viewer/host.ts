import type { Bitmap } from "../image/framebuffer.js";
import type { HelpEntry } from "./panels/panel.js";

/** Runs a piece of work now, or when others have had their turn. */
export type TakeTurn = (work: () => void) => void;

/** A key that only one host has. */
export interface HostBinding extends HelpEntry {
  /** As in `BINDINGS`. */
  readonly name: string;
  press(): void;
}

/** What a viewer asks of whoever runs it. Where an ability is missing, its key does nothing and is not in the help. */
export interface ViewerHost {
  /** All of a viewer's work goes through this, so that viewers can share a thread fairly. */
  readonly takeTurn?: TakeTurn;
  /** The picture is still being drawn. Resolves to where it went. */
  savePicture?(picture: Promise<Bitmap>, inputName: string): Promise<string>;
  suspend?(): void;
  readonly keys?: readonly HostBinding[];
  /** Gets each key's name before the viewer does, and returns true to keep it. */
  onKey?(name: string): boolean;
}
