import type { Framebuffer } from "../image/framebuffer.js";
import type { MouseReport } from "../terminal/input.js";
import type { Terminal } from "../terminal/terminal.js";
import { Animator } from "./frames/animator.js";
import { Display } from "./frames/display.js";
import type { TakeTurn, ViewerHost } from "./host.js";
import { EventQueue } from "./input/event-queue.js";
import type { ViewerState } from "./state/state.js";
import type { UserInterface } from "./user-interface.js";

const DEFAULT_FPS = 60;

/** Shows a viewer's state on a terminal, whose keys and mouse change it, until the state is closed. */
export class Viewer {
  readonly #state: ViewerState;
  readonly #host: ViewerHost;
  readonly #display: Display;
  readonly #animator: Animator;
  readonly #events: EventQueue;
  #interface: UserInterface | undefined;
  #interfaceLoad: Promise<void> | undefined;
  #hasNamedLackingGlyphs = false;

  /** The host enters and leaves the terminal. */
  constructor(state: ViewerState, terminal: Terminal, host: ViewerHost = {}) {
    const takeTurn: TakeTurn = (work) => (host.takeTurn ?? ((now) => now()))(() => state.attempt(work));
    const display = new Display(terminal, state.settings.glyphs);
    const target = {
      mayDraw: () => display.mayDraw(),
      measure: () => display,
      show: (picture: Framebuffer) => this.#show(picture),
    };
    this.#state = state;
    this.#host = host;
    this.#display = display;
    this.#events = new EventQueue(takeTurn);
    this.#animator = new Animator(state, target, state.settings.fps ?? DEFAULT_FPS, takeTurn);

    const redraw = this.#animator.request;
    terminal.on("key", this.#onKey).on("mouse", this.#onMouse).on("change", redraw).on("ready", redraw);
    state.on("tried", (opened) => opened && this.#events.putBack(this.#interface?.takeEarlyKeys() ?? []));
    state.prependOnceListener("close", () => {
      terminal.off("key", this.#onKey).off("mouse", this.#onMouse).off("change", redraw).off("ready", redraw);
      this.#events.deliverTo(undefined);
      this.#interface?.dispose();
    });
  }

  readonly #onKey = (key: string): void => {
    this.#loadInterface();
    this.#events.push({ key, time: performance.now() });
  };

  readonly #onMouse = (mouse: MouseReport): void => this.#events.push({ mouse, time: performance.now() });

  #show(picture: Framebuffer): void {
    const { live, failure, progress } = this.#state.playlist;
    if (live || failure || progress !== undefined) this.#loadInterface();
    this.#nameLackingGlyphs();
    const animator = this.#animator;
    const overlay = this.#interface?.draw(animator.rate, animator.notice);
    this.#display.present({ picture, overlay, moving: animator.pending !== "nothing" });
  }

  /** Text and keys need blessed, which takes longer to load than the first frame takes to draw. */
  #loadInterface(): void {
    const load = async (): Promise<void> => {
      const { UserInterface } = await import("./user-interface.js");
      if (this.#state.isClosed) return;
      const loaded = new UserInterface(this.#state, this.#display, this.#host);
      this.#interface = loaded;
      this.#animator.request();
      this.#events.deliverTo((event) => {
        this.#state.attempt(() => loaded.handle(event));
        this.#animator.request();
      });
    };
    this.#interfaceLoad ??= load().catch((error) => this.#state.close(error));
  }

  #nameLackingGlyphs(): void {
    const { lacking, glyphs } = this.#display;
    if (!lacking || this.#hasNamedLackingGlyphs) return;
    this.#hasNamedLackingGlyphs = true;
    // Not `warn`, which a server keeps from its visitors.
    const message = `this terminal cannot show ${lacking} graphics, so ${glyphs} glyphs are used`;
    this.#state.say(message, "warning");
    this.#state.emit("warning", message);
  }
}
