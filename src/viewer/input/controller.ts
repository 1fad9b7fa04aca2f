import type { CellViewport } from "../frames/cell-viewport.js";
import type { ViewerState } from "../state/state.js";
import { isWalking } from "../walk/actions.js";
import type { Action } from "./actions.js";
import { type Binding, viewKeysOf } from "./bindings.js";
import { KeyStrength } from "./key-strength.js";
import { Pointer, type PointerReport } from "./pointer.js";
import { TOOLS } from "./tools.js";

/** Applies named keys and the mouse to a viewer's view. It knows no terminal, so every host can use it. */
export class Controller {
  readonly #state: ViewerState;
  readonly #actions: ReadonlyMap<string, Action>;
  readonly #walkActions: ReadonlyMap<string, Action>;
  readonly #pointer: Pointer;
  readonly #strength = new KeyStrength();

  constructor(state: ViewerState, bindings: readonly Binding[], tools = TOOLS) {
    this.#state = state;
    this.#actions = viewKeysOf(bindings);
    this.#walkActions = new Map(bindings.flatMap(({ onWalk = {} }) => Object.entries(onWalk)));
    this.#pointer = new Pointer(state.renderer, tools);
  }

  binds(key: string): boolean {
    return this.#actions.has(key);
  }

  /** With the `viewport`, keys can stand in for the mouse. */
  onKey(key: string, time: number, viewport?: CellViewport): void {
    const { live, notices } = this.#state;
    if (!live) return;
    notices.dismiss();
    if (viewport && this.#pointer.takesKey(key, live, viewport)) return;
    const action = (isWalking(live) ? this.#walkActions.get(key) : undefined) ?? this.#actions.get(key);
    this.#report(action?.(live, this.#strength.of(key, time)));
  }

  onMouse(report: PointerReport, viewport: CellViewport, time: number): void {
    const { live, notices } = this.#state;
    if (report.action === "press") notices.dismiss();
    this.#report(live && this.#pointer.handle(report, live, viewport, time));
  }

  /** Returns whether there was one to leave. */
  leaveTool(): boolean {
    const { live } = this.#state;
    const tool = live && TOOLS.find(({ isActive, leave }) => leave && isActive(live));
    if (live) tool?.leave?.(live);
    return tool !== undefined;
  }

  #report(said: string | undefined): void {
    if (said) this.#state.say(said);
    else this.#state.emit("change");
  }
}
