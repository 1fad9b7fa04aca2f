import type { MouseReport } from "../../terminal/input.js";
import { FRAME, type PlacedPanel } from "../text/box.js";
import type { Panel } from "./panel.js";

/** Which panel is open, if any, and at which page. It passes on the keys and clicks that are that panel's. */
export class OpenPanel {
  /** `drawn` is what the user last saw of it, and so what a click is aimed at. */
  current: { readonly name: string; readonly panel: Panel; page: number; drawn?: PlacedPanel } | undefined;

  /** Opens a panel, turns its page, or closes it after the last. */
  toggle(name: string, open: () => Panel): void {
    const { current } = this;
    if (current?.name !== name) this.current = { name, panel: open(), page: 0 };
    else if (++current.page >= (current.drawn?.pages ?? 1)) this.close();
  }

  close(): void {
    this.current = undefined;
  }

  /** Returns whether the panel has kept the key. */
  onKey(name: string, typed: string): boolean {
    return this.current?.panel.onKey?.(name, typed) ?? false;
  }

  /** The same for the mouse. A drag that began on the picture goes on over the panel. */
  onMouse({ action, button, column, row }: MouseReport): boolean {
    const { panel, drawn } = this.current ?? {};
    if (!panel?.mouse || !drawn || action === "drag" || action === "release") return false;
    const [x, y] = [column - drawn.left, row - drawn.top];
    const isOver = x >= 0 && x < drawn.cells.columns && y >= 0 && y < drawn.cells.rows;
    if (action !== "press") {
      const takesWheel = isOver || panel.place === "middle";
      if (takesWheel) panel.mouse.scroll(action === "wheel-up" ? -1 : 1);
      return takesWheel;
    }
    const [insetX, insetY] = drawn.framed ? [FRAME.columns / 2, FRAME.rows / 2] : [0, 0];
    const line = drawn.lineOfRow[y - insetY];
    if (isOver && button === "left" && line !== undefined) panel.mouse.click(line, x - insetX);
    return isOver;
  }
}
