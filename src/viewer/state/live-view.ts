import { toRadians } from "../../math/angle.js";
import { Memo } from "../../memo/memo.js";
import type { Viewport } from "../../scene/camera.js";
import type { Fitting } from "../../scene/fit.js";
import type { Orbit } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import { orbitThrough } from "../../scene/viewpoints.js";
import { DEFAULT_SPIN, type ViewSettings } from "../options/table.js";
import { departure, STEP_PACE } from "../view/departure.js";
import type { Features, Shot } from "../view/feature.js";
import { fittedOrbit } from "../view/fit.js";
import { Glide, type GlidingView } from "../view/glide.js";
import type { Input } from "../view/input.js";
import { facing, nearestTurn, panned } from "../view/moves.js";
import { cameraFor } from "../view/opening.js";
import type { View } from "../view/view.js";

/** Longer than a keyboard waits before it repeats a held key. */
const HOLD_SECONDS = 0.8;
const SPIN_UP_SECONDS = 0.5;

export interface ViewListener {
  /** It gets an error if the change is that an analysis has failed. */
  changed(error?: Error): void;
  /** The user has changed a view that was copying another's. */
  steered(): void;
  /** A step of a script that plays by itself has run its time. */
  stepEnded?(): void;
}

/** A view of an open scene as it changes: it spins, plays, and glides to where the user steers it. */
export class LiveView {
  /** A drag is under way. */
  grabbed = false;
  /** Someone else's view, which this one copies. It moves only as that one does, until the user changes it. */
  leader: LiveView | undefined;
  /** A program that changes the scene as time passes. */
  onFrame: ((seconds: number, elapsed: number) => unknown) | undefined;
  /** The scene that was read last, if that is not the step's own. Whoever draws the frames sets it. */
  frame: Scene | undefined;
  readonly features: Features;
  #input: Input;
  #view: View;
  #aside = 0;
  #revision = 0;
  #glidePace = 1;
  /** Seconds until the spin is back at full speed after being held. */
  #held = 0;
  #viewport: Viewport | undefined;
  /** What the view was last fitted for. */
  #fitted: { inputs: string; fitting: Fitting } | undefined;
  readonly #settings: ViewSettings;
  readonly #listener: ViewListener;
  readonly #glide: Glide;
  /** So that a view which has not changed is the same object, and is not drawn again. */
  readonly #shown = new Memo<View>();

  constructor({ input, view, features }: Shot, settings: ViewSettings, listener: ViewListener) {
    this.features = features;
    this.#input = input;
    this.#view = view;
    this.#settings = settings;
    this.#listener = listener;
    this.#glide = new Glide(features);
  }

  get input(): Input {
    return this.#input;
  }

  get scene(): Scene {
    return (this.leader ?? this).frame ?? this.#input.scene;
  }

  /** The view that is wanted, towards which `shown` glides. */
  get view(): View {
    return this.#view;
  }

  get shown(): View {
    return this.#shown.of([this.#view, this.#aside], () => {
      if (!this.#glide.moving && this.#aside === 0) return this.#view;
      const { aside, ...view } = this.#glide.shown(this.#wanted);
      return aside && !view.orbit.stride ? { ...view, orbit: panned(view.orbit, -aside, 0) } : view;
    });
  }

  /** What is shown, but with no room made for a panel. */
  get centered(): View {
    const { aside, ...view } = this.#glide.shown(this.#wanted);
    return view;
  }

  /** The picture that it was last shown in. */
  get viewport(): Viewport | undefined {
    return this.#viewport;
  }

  get shot(): Shot {
    const revision = this.#revision + (this.leader ? this.leader.#revision : 0);
    const { input, scene, shown: view, features, refresh: onAnalysis } = this;
    return { input, scene, view, features, revision, onAnalysis };
  }

  /** The shot as it will be when the glide has ended. */
  get wantedShot(): Shot {
    return { ...this.shot, view: this.#view };
  }

  get moving(): boolean {
    if (this.leader) return this.leader.moving;
    const { paused, spin } = this.#view;
    return this.#glide.moving || (!paused && (this.#isAnimated || (spin !== 0 && !this.grabbed)));
  }

  get #wanted(): GlidingView {
    return { ...this.#view, aside: this.#aside };
  }

  get #isAnimated(): boolean {
    return this.onFrame !== undefined || this.#input.movesAt(this.#view);
  }

  get #hasMotion(): boolean {
    return this.#view.spin !== 0 || this.#isAnimated;
  }

  /** Has the picture drawn afresh, as when a program has changed the scene. */
  readonly refresh = (error?: Error): void => {
    this.#revision++;
    this.#listener.changed(error);
  };

  /** For a new version of the input, or the leader's latest view. */
  replace({ input, view }: Shot): void {
    if (input.scene !== this.#input.scene) this.frame = undefined;
    [this.#input, this.#view] = [input, view];
    this.#listener.changed();
  }

  /** Changes the view at once. */
  set(changes: Partial<View>): void {
    const before = this.#view;
    const view = { ...before, ...(changes.orbit && { camera: undefined }), ...changes };
    const { camera, orbit, time, animation } = view;
    const isCarried =
      camera !== undefined &&
      !changes.orbit &&
      view.spin === 0 &&
      (time !== before.time || animation !== before.animation);
    this.#view = isCarried ? { ...view, orbit: orbitThrough(this.scene, camera, orbit.up, view) } : view;
    if (this.leader) {
      [this.frame, this.leader] = [this.leader.frame, undefined];
      this.#listener.steered();
    }
    this.#listener.changed();
  }

  /** The same, and it ends any glide. */
  cutTo(changes: Partial<View>): void {
    this.#glide.finish();
    this.set(changes);
  }

  /** Goes on to another step of a script, which opens as `shot`. On the same model, the camera glides there. */
  enterStep({ input, view: opening }: Shot): void {
    const [left, last, shown] = [this.#input, this.#view, this.centered];
    const isSameModel = left.step?.model.name === input.step?.model.name;
    const sharesSettings = left.step?.settings === input.step?.settings;
    // A pause is the user's, unless the last step asked for it.
    const paused = opening.paused || (last.paused && left.step?.settings.time === undefined);
    const time = (paused ? input.step?.finishedAt : undefined) ?? opening.time;
    const camera = sharesSettings && { orbit: last.orbit, fills: last.fills };
    const next =
      sharesSettings && isSameModel
        ? { ...last, caption: opening.caption }
        : { ...opening, ...camera, paused, time, speed: last.speed };
    if (input.scene !== left.scene) this.frame = undefined;
    [this.#input, this.#view] = [input, next];
    if (isSameModel || !sharesSettings) {
      this.#fitted = undefined;
      if (next.fills) this.#view = { ...next, orbit: this.#fit(next, {}) };
      this.#glide.finish();
    }
    if (isSameModel)
      this.#glide.add({ ...departure(shown, this.#view, this.features), aside: this.#aside }, this.#wanted);
    this.#glidePace = STEP_PACE;
    this.#listener.changed();
  }

  /** Zooming or panning ends the fitting, unless the changes say otherwise. */
  glideTo(changes: Partial<View>): void {
    const { orbit: from, fills } = this.#view;
    const { orbit: to = from } = changes;
    this.#glidePace = 1;
    this.#glide.add(this.#wanted, { ...this.#wanted, ...changes });
    this.set({ fills: fills && to.zoom === from.zoom && to.target === from.target, ...changes });
  }

  /** Whoever draws the frames calls this before each. A view that fills its picture goes on doing so. */
  showIn(viewport: Viewport): void {
    const isResized = viewport.width !== this.#viewport?.width || viewport.height !== this.#viewport.height;
    this.#viewport = viewport;
    // Those who copy this view frame it by its picture.
    if (isResized) this.#listener.changed();
    if (!this.#view.fills || this.#fitted?.inputs === this.#fitInputs) return;
    this.set({ orbit: this.#fit(this.#view, this.#fitted?.fitting ?? {}) });
  }

  /** Makes the model, or `only` some of its parts, fill the picture from this side, or all through the spin. */
  fit(only?: Fitting["only"]): void {
    this.glideTo({ orbit: this.#fit(this.#view, { only }), fills: true });
  }

  /** Whether the camera is only fitted to the whole model, so that yaw and pitch are enough to describe it. */
  get isFittedToWhole(): boolean {
    return this.#view.fills && !this.#fitted?.fitting.only;
  }

  get #fitInputs(): string {
    const { orbit, animation, caption } = this.#view;
    const { width, height, pixelAspect } = this.#viewport ?? {};
    return [width, height, pixelAspect, orbit.up, orbit.orthographic, animation, caption?.paragraphs].join();
  }

  #fit(view: View, { only }: Fitting): Orbit {
    if (!this.#viewport) return view.orbit;
    const fitting = { only, turning: view.spin !== 0 && !view.paused };
    this.#fitted = { inputs: this.#fitInputs, fitting };
    return fittedOrbit({ ...this.shot, view }, this.#viewport, this.#settings, fitting);
  }

  /** For when the side or the spin has changed. */
  #refit(): void {
    if (this.#view.fills) this.fit(this.#fitted?.fitting.only);
  }

  /** Slides the model this far to the left of the middle, in the picture's narrower sides, without moving its pivot. */
  standAside(aside: number): void {
    if (aside === this.#aside || this.leader) return;
    this.#glide.add(this.#wanted, { ...this.#view, aside });
    this.#aside = aside;
    this.#listener.changed();
  }

  /** Moves the camera for the user. The spin waits meanwhile, rather than pull against them. */
  steer(orbit: Orbit): void {
    this.glideTo({ orbit });
    this.#held = HOLD_SECONDS + SPIN_UP_SECONDS;
  }

  /** Turns to an exact angle, and pauses if the spin would carry the view off it. */
  face(yaw: number, pitch: number): void {
    const { orbit, paused, spin } = this.#view;
    this.glideTo({ orbit: facing(orbit, yaw, pitch), paused: paused || spin !== 0 });
    this.#refit();
  }

  reset(): void {
    const { orbit, lightTurn } = this.#view;
    const { scene } = this.#input;
    const camera = cameraFor(
      { ...this.#input.settingsWith(this.#settings), up: orbit.up },
      { ...this.wantedShot, scene },
    );
    const opening = camera.fills ? this.#fit({ ...this.#view, ...camera, paused: false }, {}) : camera.orbit;
    this.steer({
      ...opening,
      yaw: nearestTurn(orbit.yaw, opening.yaw),
      pitch: nearestTurn(orbit.pitch, opening.pitch),
    });
    this.set({ fills: camera.fills });
    this.glideTo({ lightTurn: [nearestTurn(lightTurn[0], 0), nearestTurn(lightTurn[1], 0)] });
  }

  pause(): void {
    if (this.#hasMotion) this.set({ paused: true });
  }

  /** Where there is no motion to pause, this starts a spin. */
  togglePause(): void {
    this.set(this.#hasMotion ? { paused: !this.#view.paused } : { paused: false, spin: DEFAULT_SPIN });
    this.#held = SPIN_UP_SECONDS;
    if (!this.#view.paused && this.#view.spin !== 0 && !this.#fitted?.fitting.turning) this.#refit();
  }

  /** Lets time pass. Whoever draws the frames calls this once for each. */
  advance(seconds: number): void {
    if (this.leader) return;
    const { orbit, time, animation, spin, paused, speed } = this.#view;
    const wasMoving = this.moving;
    this.#glide.advance(seconds * this.#glidePace, this.#view);
    const played = paused ? 0 : seconds;
    this.#held = this.grabbed && !paused ? HOLD_SECONDS + SPIN_UP_SECONDS : Math.max(0, this.#held - played);
    if (!wasMoving) return;
    // A sequence whose files are slow to read plays slowly, rather than leave frames out.
    const { clips, rate } = this.#input;
    const passed = Math.min(played * speed, clips[animation]?.frames ? Math.max(1, speed) / rate : Infinity);
    if (passed > 0) this.onFrame?.(time + passed, passed);
    const turn = toRadians(spin) * Math.max(0, 1 - this.#held / SPIN_UP_SECONDS) * played;
    if (turn !== 0) this.#view = { ...this.#view, orbit: { ...orbit, yaw: orbit.yaw + turn } };
    this.set({ time: this.#isAnimated ? time + passed : time });
    if (passed > 0 && time + passed >= this.#input.endsAt) this.#listener.stepEnded?.();
  }
}
