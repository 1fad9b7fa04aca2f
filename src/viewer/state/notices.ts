export interface Notice {
  readonly text: string;
  readonly tone?: "warning" | "error";
}

const SHOWN_MS = { plain: 2000, warning: 8000 };

/**
 * The one line that the viewer has to say. It goes with the next key, or in time if frames are being drawn anyway:
 * there is no timer, so a still picture stays at rest. An error stays until it is no longer true.
 */
export class Notices {
  #passing: { notice: Notice; until: number } | undefined;
  #error: Notice | undefined;

  get current(): Notice | undefined {
    return this.#passing && performance.now() < this.#passing.until ? this.#passing.notice : this.#error;
  }

  show(text: string, tone?: Notice["tone"]): void {
    if (tone === "error") [this.#error, this.#passing] = [{ text, tone }, undefined];
    else this.#passing = { notice: { text, tone }, until: performance.now() + SHOWN_MS[tone ?? "plain"] };
  }

  /** It stays until the next key, so that it can be copied. */
  hold(text: string): void {
    this.#passing = { notice: { text }, until: Infinity };
  }

  dismiss(): void {
    this.#passing = undefined;
  }

  clear(): void {
    this.#passing = undefined;
    this.#error = undefined;
  }
}
