import type { Framebuffer } from "../image/framebuffer.js";
import { isPixelProtocol } from "../terminal/glyph-sets.js";
import type { MouseReport } from "../terminal/input.js";
import type { Terminal } from "../terminal/terminal.js";
import { letEventsThrough } from "../threads/steps.js";
import type { ViewerHost } from "./commands/command.js";
import type { UserEvent } from "./commands/event-queue.js";
import { EventQueue } from "./commands/event-queue.js";
import { Animator } from "./frames/animator.js";
import { Display } from "./frames/display.js";
import type { TakeTurn } from "./frames/frame-loop.js";
import type { ViewerState } from "./state/state.js";
import type { UserInterface } from "./user-interface.js";

const DEFAULT_FPS = 60;
/** The most that a viewer which shares its thread may spend on a sharp picture, in milliseconds as they are planned. */
const SHARED_SHARPENING_MS = 400;

/** What makes a viewer's frames: its own `Animator`, or a group that it follows. */
export interface FrameSource {
  /** Something that is shown may have changed. */
  request(): void;
  /** The terminal has room for a frame again. */
  resume?(): void;
  stop(): void;
}

/** Shows a viewer's state on a terminal, whose keys and mouse change it, until the state is closed. */
export class Viewer {
  readonly display: Display;
  /** All of the viewer's work goes through this. A fault in it is shown as one line. */
  readonly takeTurn: TakeTurn;
  readonly #state: ViewerState;
  readonly #host: ViewerHost;
  readonly #events: EventQueue;
  #frames: FrameSource;
  #interface: UserInterface | undefined;
  #interfaceLoad: Promise<void> | undefined;
  #hasNamedLackingGlyphs = false;

  /** The host enters and leaves the terminal. */
  constructor(state: ViewerState, terminal: Terminal, host: ViewerHost = {}) {
    this.display = new Display(terminal, state.settings.glyphs, host.takeTurn && SHARED_SHARPENING_MS);
    this.takeTurn = (work) => (host.takeTurn ?? ((now) => now()))(() => state.attempt(work));
    this.#state = state;
    this.#host = host;
    this.#events = new EventQueue(this.takeTurn);
    this.#frames = this.#ownFrames();

    const redraw = (): void => this.#frames.request();
    const resume = (): void => (this.#frames.resume ? this.#frames.resume() : redraw());
    const onKey = (key: string): void => this.#receive({ key, time: performance.now() });
    const onMouse = (mouse: MouseReport): void => this.#receive({ mouse, time: performance.now() });
    terminal.on("key", onKey).on("mouse", onMouse).on("change", redraw).on("ready", resume);
    state.on("tried", (opened) => opened && this.#events.putBack(this.#interface?.takeEarlyKeys() ?? []));
    state.prependOnceListener("close", () => {
      terminal.off("key", onKey).off("mouse", onMouse).off("change", redraw).off("ready", resume);
      this.#events.deliverTo(undefined);
      this.#frames.stop();
      this.#interface?.dispose();
    });
  }

  /** Whether a panel or a notice makes its screen differ from that of others with the same view. */
  get hasOwnText(): boolean {
    return Boolean(this.#interface?.controller.panel.current ?? this.#state.notices.current);
  }

  /** Without a source, it draws its own frames again. */
  takeFramesFrom(source?: FrameSource): void {
    this.#frames.stop();
    this.#frames = source ?? this.#ownFrames();
    this.#frames.request();
  }

  /** Shows a picture under this viewer's text. `animator` is what drew it. */
  show(picture: Framebuffer, { rate, notice, pending, isChanging, sharp }: Animator): void {
    const { live, failure, progress } = this.#state.playlist;
    if (live || failure || progress !== undefined) this.#loadInterface();
    this.#nameLackingGlyphs();
    const overlay = this.#interface?.draw(rate, notice);
    // A moving image may be sent coarser, which would hide all that refining it gains.
    const moving = isPixelProtocol(this.display.glyphs) ? pending === "motion" : isChanging;
    this.display.present({ picture, sharp, overlay, moving });
    this.#state.emit("shown", picture, overlay);
  }

  /** Runs a command for a program, and resolves once its effect is on the screen. It rejects with one line. */
  async run(line: string): Promise<void> {
    this.#loadInterface();
    const [{ runToCompletion }] = await Promise.all([import("./commands/remote.js"), this.#interfaceLoad]);
    if (!this.#interface) throw new Error("the viewer has closed");
    await runToCompletion(this.#interface.controller, line);
  }

  #ownFrames(): Animator {
    const { display } = this;
    const target = {
      mayDraw: () => display.mayDraw(),
      measure: () => display,
      show: (picture: Framebuffer) => this.#frames === animator && this.show(picture, animator),
    };
    const animator: Animator = new Animator(
      this.#state,
      target,
      this.#state.settings.fps ?? DEFAULT_FPS,
      this.takeTurn,
    );
    return animator;
  }

  #receive(event: UserEvent): void {
    this.#loadInterface();
    this.#events.push(event);
  }

  /** Text and keys need blessed, which takes longer to load than the first frame takes to draw. */
  #loadInterface(): void {
    const state = this.#state;
    const load = async (): Promise<void> => {
      await letEventsThrough();
      const [{ UserInterface }, fileControls = []] = await Promise.all([
        import("./user-interface.js"),
        this.#host.loadFileControls?.(),
      ]);
      if (state.isClosed) return;
      const loaded = new UserInterface(state, this.display, this.#host, fileControls);
      this.#interface = loaded;
      this.#frames.request();
      this.#events.deliverTo((event) => {
        state.attempt(() => loaded.handle(event));
        if (!state.isClosed) this.#frames.request();
      });
    };
    this.#interfaceLoad ??= load().catch((error) => state.close(error));
  }

  #nameLackingGlyphs(): void {
    const obstacle = this.display.obstacleTo(this.display.choice);
    if (!obstacle || this.#hasNamedLackingGlyphs) return;
    this.#hasNamedLackingGlyphs = true;
    // Not `warn`, which a server keeps from its visitors.
    const message = `${obstacle}, so ${this.display.glyphs} glyphs are used`;
    this.#state.say(message, "warning");
    this.#state.emit("warning", message);
  }
}
