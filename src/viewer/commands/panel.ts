import type { MouseReport } from "../../terminal/input.js";
import type { PanelSpec } from "../text/box.js";

/** A box of text over the picture. One is made each time that it is opened, so it may keep what is typed into it. */
export interface Panel {
  /** The model makes room for a panel on the right. */
  readonly place: "middle" | "right";
  /** Asked for in every frame, with the picture's size in cells. Undefined while it has nothing to show. */
  content(columns: number, rows: number): PanelSpec | undefined;
  /** Gets each key before the viewer does, by its name and as it was typed. Returns true to keep it. A frame follows. */
  onKey?(name: string, typed: string): boolean;
  /** The same for the mouse, wherever in the window it is. */
  onMouse?(report: MouseReport): boolean;
}
