import { Framebuffer } from "../../image/framebuffer.js";
import { Memo } from "../../memo/memo.js";
import type { Viewport } from "../../scene/camera.js";
import type { Orbit } from "../../scene/orbit.js";
import { Broadcast } from "../../terminal/broadcast.js";
import { CONTROLS } from "../../viewer/controls.js";
import { Animator } from "../../viewer/frames/animator.js";
import type { ScreenFormat } from "../../viewer/frames/cell-viewport.js";
import { Overlay } from "../../viewer/overlay/overlay.js";
import { type StateOptions, ViewerState } from "../../viewer/state/state.js";
import { Offscreen } from "../../viewer/text/offscreen.js";
import type { StatusItem } from "../../viewer/text/status.js";
import { placePanes } from "../../viewer/view/panes.js";
import type { Backlog } from "../ssh/backlog.js";
import { DEFAULT_FPS } from "../ssh/limits.js";
import type { Turns } from "../ssh/turns.js";
import { framedFor } from "./framing.js";

export interface Member {
  readonly isFollowing: boolean;
  /** The presenter wants everyone back. */
  recall(): void;
  /** After a no, the member calls `request` once the answer is yes. */
  mayDraw(): boolean;
  /** The group's broadcast has a new frame. */
  onFrame(): void;
  onFault(error: Error): void;
}

export const FOLLOWING: readonly StatusItem[] = [{ text: "following", tone: "accent", priority: 95 }];

/** The followers whose windows have one format. What the presenter shows is drawn once for all of them. */
export class FollowerGroup {
  readonly members = new Set<Member>();
  readonly broadcast = new Broadcast();
  readonly state: ViewerState;
  readonly animator: Animator;
  readonly #format: ScreenFormat;
  readonly #overlay: Overlay;
  /** So that a still view keeps its orbit, and its picture goes on being refined. */
  readonly #orbit = new Memo<Orbit>();
  /** A frame is due, but the transport, or every member, had no room for it. */
  #isHeldUp = false;

  constructor(format: ScreenFormat, options: StateOptions, turns: Turns, backlog: Backlog) {
    const blessed = Offscreen.acquire();
    const state = new ViewerState(options).once("close", (error) => {
      blessed.release();
      if (error) for (const member of [...this.members]) member.onFault(error);
    });
    // It opens nothing itself.
    state.playlist.close();
    state.hostStatus = FOLLOWING;
    this.state = state;
    this.#format = format;
    this.#overlay = new Overlay(blessed);
    const target = {
      mayDraw: () => this.#mayDraw(backlog),
      measure: () => format,
      show: (picture: Framebuffer) => this.#show(picture),
    };
    const takeTurn = turns.join(() => this.members.size);
    this.animator = new Animator(state, target, options.settings.fps ?? DEFAULT_FPS, takeTurn);
  }

  /** Copies what the presenter shows now. While they have nothing open, the last picture stays. */
  copy({ live, playlist }: ViewerState): void {
    if (!live?.viewport) return;
    const { scene, centered, viewport } = live;
    const { width, height, pixelAspect } = viewport;
    const shot = { ...live.shot, view: centered };
    const paneOf = (whole: Viewport): Viewport => placePanes(shot, whole)[0].viewport;
    const isFramed = shot.features.all.some((feature) => feature.fitted?.(shot));
    const orbit = this.#orbit.of([centered.orbit, scene, width, height, pixelAspect, paneOf(viewport).width], () =>
      isFramed ? centered.orbit : framedFor(paneOf(this.#format.viewport), centered.orbit, paneOf(viewport), scene),
    );
    this.state.playlist.follow(playlist, live, { ...centered, orbit, fills: false });
  }

  remove(member: Member): void {
    this.members.delete(member);
    if (this.members.size === 0) this.state.close();
  }

  /** There may be room for a frame again. */
  request(): void {
    if (this.#isHeldUp) this.animator.request();
  }

  #mayDraw(backlog: Backlog): boolean {
    this.#isHeldUp = true;
    if (backlog.isLong) return false;
    for (const member of this.members) {
      this.#isHeldUp = !member.mayDraw();
      if (!this.#isHeldUp) break;
    }
    return !this.#isHeldUp;
  }

  #show(painted: Framebuffer): void {
    const { state, animator } = this;
    const notice = animator.notice === undefined ? state.notices.current : { text: animator.notice };
    const overlay = this.#overlay.draw({ state, screen: this.#format, controls: CONTROLS, fps: animator.rate, notice });
    // A slow member takes this frame later, when the painter may be part of the way through the next.
    const picture = new Framebuffer(painted.width, painted.height);
    picture.data.set(painted.data);
    this.broadcast.frame = { picture, overlay, moving: animator.isChanging };
    for (const member of this.members) member.onFrame();
  }
}
