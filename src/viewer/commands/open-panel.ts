import type { Panel } from "./panel.js";

/** Which panel is open, if any, and at which page. */
export class OpenPanel {
  /** `pages` is how many it had when it was last laid out. */
  current: { readonly name: string; readonly panel: Panel; page: number; pages: number } | undefined;

  /** Opens a panel, turns its page, or closes it after the last. */
  toggle(name: string, open: () => Panel): void {
    const { current } = this;
    if (current?.name !== name) this.current = { name, panel: open(), page: 0, pages: 1 };
    else if (++current.page >= current.pages) this.close();
  }

  close(): void {
    this.current = undefined;
  }
}
