import { toRadians } from "../math/angle.js";
import type { Vec3 } from "../math/vec3.js";
import type { Orbit } from "../scene/orbit.js";
import type { Scene } from "../scene/scene.js";
import { type Coloring, coloringOf } from "./colorings.js";
import type { Shot } from "./frames/shot.js";
import { Glide, type GlidingView } from "./glide.js";
import { facing, nearestTurn, panned } from "./moves.js";
import { DEFAULT_SPIN, openingView, spinRate, type View, type ViewSettings } from "./settings.js";

/** Longer than a keyboard waits before it repeats a held key. */
const HOLD_SECONDS = 0.8;
const SPIN_UP_SECONDS = 0.5;

const SWITCHES = ["mode", "textures", "shadows", "edges", "grid", "axes", "printCheck"] as const;

/** What the user has changed, and expects to find again on the next input. */
export interface Habits {
  readonly paused: boolean;
  readonly switches: Partial<View>;
}

/** An open scene, and the state of one person's look at it. */
export class Subject {
  paused: boolean;
  /** A drag is under way. */
  grabbed = false;
  steersLight = false;
  animation = 0;
  seconds = 0;
  /** The property that the scene is coloured by. */
  colorBy: string | undefined;
  /** While measuring: the none, one or two points that have been clicked. */
  measured: readonly Vec3[] | undefined;
  #source: Scene;
  #view: GlidingView;
  /** Kept so that a view which has not changed is the same object, and is not drawn again. */
  #shown: { from: GlidingView; view: View } | undefined;
  #spin: number;
  /** Seconds until the spin is back at full speed after being held. */
  #held = 0;
  readonly #settings: ViewSettings;
  readonly #glide = new Glide();

  constructor(source: Scene, settings: ViewSettings, habits?: Habits) {
    this.#source = source;
    this.#settings = settings;
    this.#view = { ...openingView(settings, source), ...habits?.switches };
    this.#spin = spinRate(settings, source);
    this.paused = habits?.paused ?? false;
  }

  /** The scene as it was opened. */
  get source(): Scene {
    return this.#source;
  }

  /** Puts a new version of the scene under the same view. */
  set source(scene: Scene) {
    this.#source = scene;
    this.measured &&= [];
    if (this.animation >= scene.animations.length) this.animation = 0;
  }

  get coloring(): Coloring | undefined {
    return this.colorBy === undefined ? undefined : coloringOf(this.#source, this.colorBy, this.#view.orbit.up);
  }

  /** The scene that is drawn. */
  get scene(): Scene {
    return this.coloring?.scene ?? this.#source;
  }

  /** The view that is wanted, towards which `shown` glides. */
  get view(): View {
    return this.#view;
  }

  get shown(): View {
    const from = this.#glide.shown(this.#view);
    if (this.#shown?.from !== from) {
      const { aside, ...view } = from;
      this.#shown = { from, view: aside ? { ...view, orbit: panned(view.orbit, -aside, 0) } : view };
    }
    return this.#shown.view;
  }

  get shot(): Shot {
    const { scene, seconds, animation, shown: view, measured } = this;
    return { scene, seconds, animation, view, measured };
  }

  get habits(): Habits {
    const opening = openingView(this.#settings, this.#source);
    const changed = SWITCHES.filter((name) => this.#view[name] !== opening[name]);
    return { paused: this.paused, switches: Object.fromEntries(changed.map((name) => [name, this.#view[name]])) };
  }

  get moving(): boolean {
    return this.#glide.moving || (!this.paused && (this.#animated || (this.#spin !== 0 && !this.grabbed)));
  }

  get #animated(): boolean {
    return (this.#source.animations[this.animation]?.duration ?? 0) > 0;
  }

  /** Changes the view at once. */
  set(changes: Partial<GlidingView>): void {
    this.#view = { ...this.#view, ...changes };
  }

  glideTo(changes: Partial<GlidingView>): void {
    const before = this.#view;
    this.set(changes);
    this.#glide.add(before, this.#view);
  }

  /** Slides the model this far to the left of the middle, in the picture's narrower sides, without moving its pivot. */
  standAside(aside: number): void {
    if (aside !== (this.#view.aside ?? 0)) this.glideTo({ aside });
  }

  /** Moves the camera for the user. The spin waits meanwhile, rather than pull against them. */
  steer(orbit: Orbit): void {
    this.glideTo({ orbit });
    this.#held = HOLD_SECONDS + SPIN_UP_SECONDS;
  }

  /** Turns to an exact angle, and pauses if the spin would carry the view off it. */
  face(yaw: number, pitch: number): void {
    this.glideTo({ orbit: facing(this.#view.orbit, yaw, pitch) });
    this.paused ||= this.#spin !== 0;
  }

  reset(): void {
    const { orbit, lightTurn = [0, 0] } = this.#view;
    const opening = openingView({ ...this.#settings, up: orbit.up }, this.#source).orbit;
    // A reloaded scene may have another size. The glide needs both views in the same terms.
    this.set({ orbit: { ...orbit, radius: opening.radius, zoom: (orbit.zoom * opening.radius) / orbit.radius } });
    this.steer({
      ...opening,
      yaw: nearestTurn(orbit.yaw, opening.yaw),
      pitch: nearestTurn(orbit.pitch, opening.pitch),
    });
    this.glideTo({ lightTurn: [nearestTurn(lightTurn[0], 0), nearestTurn(lightTurn[1], 0)] });
  }

  pause(): void {
    this.paused ||= this.#spin !== 0 || this.#animated;
  }

  /** Where there is no motion to pause, this starts a spin. */
  togglePause(): void {
    const hasMotion = this.#spin !== 0 || this.#animated;
    if (!hasMotion) this.#spin = toRadians(DEFAULT_SPIN);
    this.paused = hasMotion && !this.paused;
    this.#held = SPIN_UP_SECONDS;
  }

  advance(seconds: number): void {
    this.#glide.advance(seconds, this.#view);
    if (this.paused) return;
    if (this.#animated) this.seconds += seconds;
    this.#held = this.grabbed ? HOLD_SECONDS + SPIN_UP_SECONDS : Math.max(0, this.#held - seconds);
    const speed = this.#spin * Math.max(0, 1 - this.#held / SPIN_UP_SECONDS);
    const { orbit } = this.#view;
    if (speed !== 0) this.set({ orbit: { ...orbit, yaw: orbit.yaw + speed * seconds } });
  }
}
