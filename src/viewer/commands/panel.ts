import type { PanelSpec } from "../text/box.js";

/** A box of text over the picture. One is made each time that it is opened, so it may keep what is typed into it. */
export interface Panel {
  /** The model makes room for a panel on the right. */
  readonly place: "middle" | "right";
  /** Asked for in every frame, with the picture's size in cells. Undefined while it has nothing to show. */
  content(columns: number, rows: number): PanelSpec | undefined;
  /** Gets each key before the viewer does, by its name and as it was typed. Returns true to keep it. A frame follows. */
  onKey?(name: string, typed: string): boolean;
  /** Without this, the mouse goes through the panel to the model. */
  readonly mouse?: {
    /** On one of the lines of its content, at a column of that line. */
    click(line: number, column: number): void;
    /** A notch of the wheel, which is -1 upwards. A panel in the middle gets it from anywhere in the window. */
    scroll(notch: number): void;
  };
}
