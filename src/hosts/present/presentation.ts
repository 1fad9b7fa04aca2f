import { EventEmitter } from "node:events";
import { getOrMake } from "../../memo/get-or-make.js";
import type { ScreenFormat } from "../../viewer/frames/cell-viewport.js";
import type { ViewerState } from "../../viewer/state/state.js";
import { ScriptInput } from "../../viewer/view/script.js";
import { Backlog } from "../ssh/backlog.js";
import type { Exhibit } from "../ssh/exhibit.js";
import type { Turns } from "../ssh/turns.js";
import { FollowerGroup, type Member } from "./group.js";

/** A presenter's viewer and those who watch it. Nothing passes from a visitor to the presenter's view, or to another's. */
export class Presentation extends EventEmitter<{ attendance: [] }> {
  readonly attendees = new Set<Member>();
  readonly backlog = new Backlog();
  /** How many have joined so far, including those who have left. */
  arrivals = 0;
  readonly #exhibit: Exhibit;
  /** By format. */
  readonly #groups = new Map<string, FollowerGroup>();
  #presenter: ViewerState | undefined;

  constructor(exhibit: Exhibit) {
    super();
    this.#exhibit = exhibit;
    exhibit.waitForSpeaker();
    this.backlog.on("cleared", () => {
      for (const group of this.#groups.values()) group.request();
    });
  }

  /** From now on, followers see what this viewer shows. */
  lead(presenter: ViewerState): void {
    this.#presenter = presenter.on("change", () => {
      for (const group of this.#groups.values()) group.copy(presenter);
    });
    // The presenter may open the tour though it is no part of the exhibit.
    presenter.on("tried", () => {
      const input = presenter.live?.input;
      if (input instanceof ScriptInput) input.script.playsByItself = false;
    });
  }

  get wandering(): number {
    return [...this.attendees].filter(({ isFollowing }) => !isFollowing).length;
  }

  recall(): void {
    for (const attendee of this.attendees) if (!attendee.isFollowing) attendee.recall();
  }

  /** It is made if need be, and lasts until its last member is removed. */
  groupFor(format: ScreenFormat, turns: Turns): FollowerGroup {
    const key = JSON.stringify(format);
    return getOrMake(this.#groups, key, () => {
      const group = new FollowerGroup(format, this.#exhibit.stateOptions, turns, this.backlog);
      group.state.on("release", this.#exhibit.release).prependOnceListener("close", () => this.#groups.delete(key));
      if (this.#presenter) group.copy(this.#presenter);
      return group;
    });
  }
}
