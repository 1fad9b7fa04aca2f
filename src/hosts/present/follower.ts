import { isLight, WHITE } from "../../image/color.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import { isPixelProtocol } from "../../terminal/glyph-sets.js";
import type { MouseReport } from "../../terminal/input.js";
import type { Terminal } from "../../terminal/terminal.js";
import { Animator } from "../../viewer/frames/animator.js";
import { Display } from "../../viewer/frames/display.js";
import type { TakeTurn } from "../../viewer/host.js";
import { EventQueue, type UserEvent } from "../../viewer/input/event-queue.js";
import type { StatusItem } from "../../viewer/panels/status.js";
import type { ViewerState } from "../../viewer/state/state.js";
import { UserInterface } from "../../viewer/user-interface.js";
import { DEFAULT_FPS } from "../ssh/limits.js";
import type { Turns } from "../ssh/turns.js";
import { FOLLOWING, type Group, type Member, type WindowFormat } from "./group.js";
import type { Attendee, Presentation } from "./presentation.js";

const WANDERING: readonly StatusItem[] = [
  { text: "on your own: F to follow", short: "F to follow", tone: "warning", priority: 95 },
];

/**
 * The viewer of one visitor to a presentation. While they follow, they are sent their group's frames, and their own
 * state is brought up to date only for a key or for text of their own. Once they steer, it is drawn as any viewer's is.
 */
export class Follower implements Attendee, Member {
  readonly #presentation: Presentation;
  readonly #state: ViewerState;
  readonly #terminal: Terminal;
  readonly #turns: Turns;
  readonly #takeTurn: TakeTurn;
  readonly #display: Display;
  readonly #interface: UserInterface;
  /** Set while they follow. */
  #seat: { group: Group; format: string } | undefined;
  /** Set while they go their own way. */
  #animator: Animator | undefined;
  /** Their screen is behind their group's. */
  #isBehind = false;
  #isAwaitingTurn = false;

  /** It runs until the state is closed. The host enters and leaves the terminal. */
  constructor(presentation: Presentation, state: ViewerState, terminal: Terminal, turns: Turns, takeTurn: TakeTurn) {
    const follow = { name: "S-f", label: "F", help: "follow the presenter", press: () => this.follow() };
    this.#presentation = presentation;
    this.#state = state;
    this.#terminal = terminal;
    this.#turns = turns;
    this.#takeTurn = (work) => takeTurn(() => state.attempt(work));
    this.#display = new Display(terminal, state.settings.glyphs);
    this.#interface = new UserInterface(state, this.#display, { keys: [follow], takeTurn: this.#takeTurn });

    const events = new EventQueue(this.#takeTurn);
    const onKey = (key: string): void => events.push({ key, time: performance.now() });
    const onMouse = (mouse: MouseReport): void => events.push({ mouse, time: performance.now() });
    events.deliverTo((event) => state.attempt(() => this.#handle(event)));
    terminal.on("key", onKey).on("mouse", onMouse).on("change", this.#onChange).on("ready", this.#onReady);
    state.on("tried", (opened) => opened && events.putBack(this.#interface.takeEarlyKeys()));
    state.prependOnceListener("close", () => {
      terminal.off("key", onKey).off("mouse", onMouse).off("change", this.#onChange).off("ready", this.#onReady);
      events.deliverTo(undefined);
      this.#leaveGroup();
      this.#interface.dispose();
      presentation.attendees.delete(this);
      presentation.emit("attendance");
    });
    presentation.attendees.add(this);
    presentation.arrivals++;
    this.follow();
  }

  get isFollowing(): boolean {
    return this.#seat !== undefined;
  }

  follow(): void {
    if (this.#seat) return;
    this.#animator?.stop();
    this.#animator = undefined;
    this.#state.cover?.close();
    this.#state.playlist.close();
    this.#state.hostStatus = FOLLOWING;
    this.#takeSeat();
    this.#presentation.emit("attendance");
  }

  recall(): void {
    this.#state.say("the presenter has called everyone back");
    this.follow();
  }

  mayDraw(): boolean {
    return this.#display.mayDraw();
  }

  onFrame(): void {
    this.#isBehind = true;
    this.#catchUp();
  }

  onFault(error: Error): void {
    this.#state.close(error);
  }

  readonly #onChange = (): void => {
    if (this.#seat) this.#takeSeat();
    else this.#animator?.request();
  };

  readonly #onReady = (): void => {
    this.#animator?.request();
    this.#seat?.group.request();
    this.#catchUp();
  };

  /** Joins the group that suits the window and glyphs as they are now, and shows its latest frame. */
  #takeSeat(): void {
    const format = formatOf(this.#display);
    const key = JSON.stringify(format);
    if (this.#seat?.format !== key) {
      this.#leaveGroup();
      this.#seat = { group: this.#presentation.join(this, format, this.#turns), format: key };
    }
    this.#seat.group.request();
    this.onFrame();
  }

  #leaveGroup(): void {
    if (this.#seat) this.#presentation.leave(this, this.#seat.group);
    this.#seat = undefined;
  }

  /** Whatever changes their own view or input is steering. Opening a panel or choosing glyphs is not. */
  #handle(event: UserEvent): void {
    const state = this.#state;
    const wasFollowing = this.isFollowing;
    this.#copyGroup();
    const [live, view] = [state.live, state.live?.view];
    this.#interface.handle(event);
    if (state.isClosed) return;
    if (wasFollowing && (state.live !== live || live?.view !== view || live?.steersLight || state.cover))
      this.#wander();
    this.#onChange();
  }

  #wander(): void {
    const [state, display] = [this.#state, this.#display];
    this.#leaveGroup();
    if (state.live) Object.assign(state.live, { leader: undefined, pointedAt: undefined });
    state.hostStatus = WANDERING;
    const target = {
      mayDraw: () => display.mayDraw(),
      measure: () => display,
      show: (picture: Framebuffer) => this.#animator === animator && this.#show(picture, animator),
    };
    const animator: Animator = new Animator(state, target, state.settings.fps ?? DEFAULT_FPS, this.#takeTurn);
    this.#animator = animator;
    this.#presentation.emit("attendance");
  }

  #copyGroup(): void {
    const { live, playlist, tracing } = this.#seat?.group.state ?? {};
    if (!live || !playlist) return;
    this.#state.playlist.follow(playlist, live, live.view);
    this.#state.tracing = tracing;
  }

  /** Sends the group's latest frame, unless the link has no room: then it is sent whichever is the latest once there is. */
  #catchUp(): void {
    const broadcast = this.#seat?.group.broadcast;
    if (!this.#isBehind || !broadcast?.frame || !this.mayDraw()) return;
    const { glyphs } = this.#display;
    if (isPixelProtocol(glyphs) || this.#interface.panel.current || this.#state.notices.current) {
      if (!this.#isAwaitingTurn) this.#takeTurn(() => this.#catchUpAlone());
      this.#isAwaitingTurn = true;
    } else {
      this.#isBehind = false;
      this.#terminal.relay(broadcast, glyphs);
    }
  }

  /** The group's picture, on a screen that is like nobody else's. Encoding it is charged to this visitor. */
  #catchUpAlone(): void {
    this.#isAwaitingTurn = false;
    const group = this.#seat?.group;
    if (!this.#isBehind || !group?.broadcast.frame) return;
    this.#isBehind = false;
    this.#copyGroup();
    this.#show(group.broadcast.frame.picture, group.animator);
  }

  #show(picture: Framebuffer, { rate, notice, pending }: Animator): void {
    this.#display.present({ picture, overlay: this.#interface.draw(rate, notice), moving: pending !== "nothing" });
  }
}

/** Terminals have countless backgrounds. Pictures are drawn for a light one or a dark one, so that they can be shared. */
function formatOf({ viewport, hasStatusRow, backdrop }: Display): WindowFormat {
  return { viewport, hasStatusRow, backdrop: backdrop && isLight(backdrop) ? WHITE : undefined };
}
