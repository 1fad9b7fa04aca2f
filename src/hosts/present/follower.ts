import { isLight, WHITE } from "../../image/color.js";
import { isPixelProtocol } from "../../terminal/glyph-sets.js";
import type { Terminal } from "../../terminal/terminal.js";
import type { ScreenFormat } from "../../viewer/frames/cell-viewport.js";
import type { Display } from "../../viewer/frames/display.js";
import type { TakeTurn } from "../../viewer/frames/frame-loop.js";
import type { ViewerState } from "../../viewer/state/state.js";
import type { StatusItem } from "../../viewer/text/status.js";
import { Viewer } from "../../viewer/viewer.js";
import type { Turns } from "../ssh/turns.js";
import { FOLLOWING, type FollowerGroup, type Member } from "./group.js";
import type { Presentation } from "./presentation.js";
import { HOW_TO_FOLLOW } from "./sharing.js";

const WANDERING: readonly StatusItem[] = [
  { text: `on your own: ${HOW_TO_FOLLOW}`, short: HOW_TO_FOLLOW, tone: "warning", priority: 95 },
];

/**
 * The viewer of one visitor to a presentation. While they follow, they are sent their group's frames, and their own
 * state is brought up to date only for a key or for text of their own. Once they steer, it is drawn as any viewer's is.
 */
export class Follower implements Member {
  readonly #presentation: Presentation;
  readonly #state: ViewerState;
  readonly #terminal: Terminal;
  readonly #turns: Turns;
  readonly #viewer: Viewer;
  /** Theirs, while they follow. */
  #group: FollowerGroup | undefined;
  /** Their screen is behind their group's. */
  #isBehind = false;
  #isAwaitingTurn = false;

  /** It runs until the state is closed. The host enters and leaves the terminal. */
  constructor(presentation: Presentation, state: ViewerState, terminal: Terminal, turns: Turns, takeTurn: TakeTurn) {
    const follow = {
      name: "follow",
      help: "follow the presenter",
      keys: ["S-f"],
      isSuggested: true,
      run: () => this.follow(),
    };
    this.#presentation = presentation;
    this.#state = state;
    this.#terminal = terminal;
    this.#turns = turns;
    this.#viewer = new Viewer(state, terminal, {
      takeTurn,
      follows: true,
      controls: { commands: [{ ...follow, needsNoModel: true }] },
      onInput: () => this.#copyGroup(),
    });
    state.on("steered", () => this.#wander());
    state.once("close", () => {
      presentation.attendees.delete(this);
      presentation.emit("attendance");
    });
    presentation.attendees.add(this);
    presentation.arrivals++;
    this.follow();
  }

  get isFollowing(): boolean {
    return this.#group !== undefined;
  }

  follow(): void {
    if (this.#group) return;
    this.#state.cover?.close();
    this.#state.playlist.close();
    this.#state.hostStatus = FOLLOWING;
    this.#viewer.takeFramesFrom({
      request: () => this.#joinGroup(),
      resume: () => {
        this.#group?.request();
        this.#catchUp();
      },
      stop: () => this.#leaveGroup(),
    });
    this.#presentation.emit("attendance");
  }

  recall(): void {
    this.#state.say("the presenter has called everyone back");
    this.follow();
  }

  mayDraw(): boolean {
    return this.#viewer.display.mayDraw();
  }

  onFrame(): void {
    this.#isBehind = true;
    this.#catchUp();
  }

  onFault(error: Error): void {
    this.#state.close(error);
  }

  /** Joins the group that suits the window and glyphs as they are now, and shows its latest frame. */
  #joinGroup(): void {
    const group = this.#presentation.groupFor(formatOf(this.#viewer.display), this.#turns);
    if (group !== this.#group) this.#leaveGroup();
    this.#group = group;
    group.members.add(this);
    group.request();
    this.onFrame();
  }

  #leaveGroup(): void {
    this.#group?.remove(this);
    this.#group = undefined;
  }

  #wander(): void {
    if (!this.#group) return;
    this.#viewer.takeFramesFrom();
    const { live } = this.#state;
    this.#state.hostStatus = WANDERING;
    live?.set({ pointedAt: undefined });
    this.#presentation.emit("attendance");
  }

  #copyGroup(): void {
    const { live, playlist, tracing } = this.#group?.state ?? {};
    if (!live || !playlist) return;
    this.#state.playlist.follow(playlist, live, live.view);
    this.#state.tracing = tracing;
  }

  /** Sends the group's latest frame, unless the link has no room: then it is sent whichever is the latest once there is. */
  #catchUp(): void {
    const broadcast = this.#group?.broadcast;
    if (!this.#isBehind || !broadcast?.frame || !this.mayDraw()) return;
    const { glyphs } = this.#viewer.display;
    if (isPixelProtocol(glyphs) || this.#group?.animator.sharp || this.#viewer.hasOwnText) {
      if (!this.#isAwaitingTurn) this.#viewer.takeTurn(() => this.#catchUpAlone());
      this.#isAwaitingTurn = true;
    } else {
      this.#isBehind = false;
      this.#terminal.relay(broadcast, glyphs);
    }
  }

  /** The group's picture, on a screen that is like nobody else's. Encoding it is charged to this visitor. */
  #catchUpAlone(): void {
    this.#isAwaitingTurn = false;
    const group = this.#group;
    if (!this.#isBehind || !group?.broadcast.frame) return;
    this.#isBehind = false;
    this.#copyGroup();
    this.#viewer.show(group.broadcast.frame.picture, group.animator);
  }
}

/** Terminals have countless backgrounds. Pictures are drawn for a light one or a dark one, so that they can be shared. */
function formatOf({ viewport, hasStatusRow, backdrop, sharpSize }: Display): ScreenFormat {
  return { viewport, hasStatusRow, backdrop: backdrop && isLight(backdrop) ? WHITE : undefined, sharpSize };
}
