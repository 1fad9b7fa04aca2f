import type { Panel, PanelContext } from "./panel.js";
import { PANELS, type PanelName } from "./table.js";

/** Which panel is open, if any, and at which page. */
export class OpenPanel {
  /** `pages` is how many it had when it was last laid out. */
  current: { readonly name: PanelName; readonly panel: Panel; page: number; pages: number } | undefined;
  readonly #context: PanelContext;

  constructor(context: PanelContext) {
    this.#context = context;
  }

  /** Opens a panel, turns its page, or closes it after the last. */
  toggle(name: PanelName): void {
    const { current } = this;
    const open: (context: PanelContext, close: () => void) => Panel = PANELS[name];
    if (current?.name !== name)
      this.current = { name, panel: open(this.#context, () => this.close()), page: 0, pages: 1 };
    else if (++current.page >= current.pages) this.close();
  }

  /** Returns whether a panel was open. */
  close(): boolean {
    const wasOpen = this.current !== undefined;
    this.current = undefined;
    return wasOpen;
  }

  /** No panel can keep Ctrl+C from quitting. */
  takesKey(name: string, typed: string): boolean {
    return name !== "C-c" && (this.current?.panel.onKey?.(name, typed) ?? false);
  }
}
