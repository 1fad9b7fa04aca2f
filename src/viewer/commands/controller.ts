import type { MouseReport } from "../../terminal/input.js";
import type { ScreenFormat } from "../frames/cell-viewport.js";
import type { LiveView } from "../state/live-view.js";
import type { ViewerState } from "../state/state.js";
import { Click } from "./click.js";
import type { Command, Context, Controls, ViewerContext, ViewerHost } from "./command.js";
import { OpenPanel } from "./open-panel.js";
import { optionCommands } from "./option-commands.js";
import { Pointer } from "./pointer.js";

/** The same key again this soon is being held down. */
const REPEAT_MS = 110;
/** A tap makes a step that is easy to see, and the repeats of a held key small ones that run together. */
const REPEAT_STRENGTH = 0.27;

/** Runs a viewer's commands: from named keys, from the mouse, and from lines of text. It knows no terminal. */
export class Controller implements ViewerContext {
  readonly panel = new OpenPanel();
  readonly commands: readonly Command[];
  readonly #pointer: Pointer;
  #lastPress = { key: "", time: 0 };

  /** Where two commands that apply have one key, the one in the earlier of the `controls` gets it. */
  constructor(
    readonly state: ViewerState,
    readonly screen: ScreenFormat,
    readonly controls: readonly Controls[],
    readonly host: ViewerHost = {},
  ) {
    const own = controls.flatMap(({ commands }) => commands);
    this.commands = [...own, ...optionCommands(state, new Set(own.map(({ name }) => name)))];
    this.#pointer = new Pointer(state.renderer);
  }

  /** Returns false if the key has to wait for a model to open. */
  press(key: string, time: number, click?: Click): boolean {
    const { state } = this;
    const bound = this.commands.filter(({ keys }) => keys?.includes(key));
    const isHeld = key === this.#lastPress.key && time - this.#lastPress.time < REPEAT_MS;
    this.#lastPress = { key, time };
    const context = this.#context(isHeld ? REPEAT_STRENGTH : 1, click);
    const verdicts = bound.map((command) => verdictOn(command, context));
    const command = bound[verdicts.indexOf(true)];
    if (!state.live && !command) return bound.length === 0;
    state.notices.dismiss();
    this.#tell(command ? command.run(context, undefined as never) : verdicts.find(Boolean));
    return true;
  }

  readonly run = (line: string): Promise<unknown> | undefined => {
    const [, name, text] = /^\s*(\S*)\s*(.*?)\s*$/s.exec(line) ?? [];
    const command = this.commands.find((each) => each.name === name);
    if (!command) throw new Error(`no command "${name}"`);
    const { argument } = command;
    const value = argument?.read(text);
    if (argument ? value === undefined : text !== "") {
      throw new Error(argument ? `${name} must be ${argument.expected}, not "${text}"` : `${name} takes no value`);
    }
    const context = this.context;
    const verdict = verdictOn(command, context);
    if (verdict !== true) throw new Error(verdict || `${name} does not apply now`);
    return this.#tell(command.run(context, value as never));
  };

  onMouse(report: MouseReport, time: number): void {
    const { live, notices } = this.state;
    if (report.action === "press") notices.dismiss();
    const click = live && this.#pointer.handle(report, live, this.screen.viewport, time);
    if (click) this.press(click.isDouble ? "double-click" : "click", time, click);
    else this.#tell(undefined);
  }

  /** For a command that no key or click has caused. */
  get context(): Context {
    return this.#context(1);
  }

  /** `live` is missing while no model is open, when only the commands that need none are run. */
  #context(strength: number, click?: Click): Context {
    const { state, screen, host, panel, controls, commands, run } = this;
    return {
      ...{ state, screen, host, panel, controls, commands, run, strength },
      // A panel keeps its context while one input follows another.
      get live() {
        return state.live as LiveView;
      },
      get click() {
        const { viewport } = screen;
        return click ?? new Click(state.renderer, this.live, viewport, [viewport.width / 2, viewport.height / 2]);
      },
    };
  }

  /** Returns the work that is still under way, if any. The user is told how that ends. */
  #tell(said: unknown): Promise<unknown> | undefined {
    if (said instanceof Promise) {
      said.then(
        (later) => this.#tell(later),
        (error) => this.state.warn(error.message),
      );
      return said;
    }
    if (typeof said === "string") this.state.say(said);
    else this.state.emit("change");
  }
}

/** True if a command applies; else the reason, or false. */
export function verdictOn(command: Command, context: ViewerContext): boolean | string {
  if (command.needsNoModel) return command.when?.(context) ?? true;
  return context.state.live ? (command.when?.(context as Context) ?? true) : "no model is open";
}
