import blessed, { type Widgets } from "blessed";
import { fromHex } from "../../image/color.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import { CellGrid } from "../../terminal/cells.js";
import { type ColorDepth, colorDepthOf } from "../../terminal/color-depth.js";
import { glyphsFor, pictureSize, type TextGlyphSet } from "../../terminal/glyph-sets.js";
import { pictureToCells } from "../../terminal/glyphs/index.js";
import type { MouseReport } from "../../terminal/input.js";
import { Controller } from "../../viewer/commands/controller.js";
import { cameraControls } from "../../viewer/features/camera/controls.js";
import { lightControls } from "../../viewer/features/light/controls.js";
import { lookControls } from "../../viewer/features/look/controls.js";
import { timelineControls } from "../../viewer/features/timeline/controls.js";
import { FEATURES } from "../../viewer/features.js";
import { Animator } from "../../viewer/frames/animator.js";
import type { CellViewport } from "../../viewer/frames/cell-viewport.js";
import type { ViewSettings } from "../../viewer/options/table.js";
import { type ProgramSettings, settingsFrom } from "../../viewer/program-settings.js";
import { ViewerState } from "../../viewer/state/state.js";
import { Input } from "../../viewer/view/input.js";
import { openingShot } from "../../viewer/view/opening.js";
import { backgroundAt, copyToScreen } from "./cells.js";

/** Real pixels are left out, since blessed knows only cells. */
export interface BoxSettings extends ProgramSettings {
  readonly glyphs?: TextGlyphSet | "auto";
}

export interface SceneBoxOptions extends Widgets.BoxOptions {
  readonly scene: Scene;
  readonly settings?: BoxSettings;
  /** One to share among several boxes. By default a box makes its own, and disposes of it when destroyed. */
  readonly renderer?: Renderer;
}

export interface SceneBox extends Widgets.BoxElement {
  /** Shows another scene, from its opening view. */
  setScene(scene: Scene): void;
  /** Draws the scene again after the program has changed it. */
  refresh(): void;
}

/** A blessed box that shows a scene. With `keys` and `mouse`, it can be handled as in the viewer. */
export function sceneBox(options: SceneBoxOptions): SceneBox {
  const { scene, settings, renderer, ...boxOptions } = options;
  const box = blessed.box(boxOptions);
  const view = new BoxView(box, options);
  return Object.assign(box, { setScene: (next: Scene) => view.setScene(next), refresh: () => view.refresh() });
}

const DEFAULT_FPS = 30;
/** The inspections are left out, since a box has nowhere to show their readings. */
const BOX_CONTROLS = [lightControls, cameraControls, lookControls, timelineControls];

/** Where the picture goes on the screen, and the colour that blessed has filled the box with. */
interface Area extends CellViewport {
  readonly left: number;
  readonly top: number;
  readonly background: number | undefined;
}

/** Has blessed render each new frame of a scene, and puts the latest into a box whenever blessed renders that. */
class BoxView {
  readonly #box: Widgets.BoxElement;
  readonly #settings: ViewSettings;
  readonly #depth: ColorDepth;
  readonly #glyphs: TextGlyphSet;
  readonly #renderer: Renderer;
  readonly #ownsRenderer: boolean;
  #showing: { scene: Scene; state: ViewerState; animator: Animator; controller: Controller };
  #area: Area | undefined;
  /** As `#area` last was. */
  readonly #screen = {
    viewport: { width: 1, height: 1, columns: 1, rows: 1 },
    hasStatusRow: false,
    backdrop: undefined,
  };
  #picture: Framebuffer | undefined;
  #cells = new CellGrid(0, 0);
  /** A frame could not be drawn, or the box has changed since the last. */
  #isFrameDue = false;

  constructor(box: Widgets.BoxElement, { scene, settings = {}, renderer: shared, keys, mouse }: SceneBoxOptions) {
    const { output } = box.screen.program;
    this.#renderer = shared ?? new Renderer();
    this.#ownsRenderer = !shared;
    this.#box = box;
    this.#settings = settingsFrom(settings);
    // A screen on some other stream is some other terminal, which this process's environment does not describe.
    const environment = output === process.stdout ? process.env : { TERM: box.screen.terminal };
    const { color = "auto" } = this.#settings;
    this.#depth = color === "auto" ? colorDepthOf(environment) : color;
    this.#glyphs = glyphsFor(settings.glyphs, this.#depth) as TextGlyphSet;
    this.#showing = this.#open(scene);
    const resume = (): void => this.#resume();
    output.on("drain", resume);
    box.on("render", () => this.#onRender());
    if (keys) box.on("keypress", (_character, key) => this.#showing.controller.press(key.full, performance.now()));
    if (mouse) {
      box.on("mouse", (event) => this.#onMouse(event));
      box.onScreenEvent("mouseup", () => this.#letGo());
    }
    box.once("destroy", () => {
      output.off("drain", resume);
      this.#showing.state.close();
      if (this.#ownsRenderer) this.#renderer.dispose();
    });
  }

  setScene(scene: Scene): void {
    const old = this.#showing;
    this.#showing = this.#open(scene);
    old.state.close();
  }

  refresh(): void {
    this.#showing.state.live?.refresh();
  }

  #onMouse({ action, button, x, y }: Widgets.Events.IMouseEventArg & { button?: MouseReport["button"] }): void {
    const area = this.#area;
    // blessed calls a drag `mousedown` on most terminals and `mousemove` on some.
    const actions = this.#showing.state.live?.grabbed
      ? ({ mousedown: "drag", mousemove: "drag", mouseup: "release" } as const)
      : ({ mousedown: "press", wheelup: "wheel-up", wheeldown: "wheel-down" } as const);
    const named = actions[action as keyof typeof actions];
    if (!area || !named) return;
    const report = { action: named, button: button ?? "none", column: x - area.left, row: y - area.top } as const;
    this.#showing.controller.onMouse(report, performance.now());
  }

  /** The button may be released anywhere on the screen. */
  #letGo(): void {
    const { state, animator } = this.#showing;
    if (state.live) state.live.grabbed = false;
    animator.request();
  }

  #open(scene: Scene) {
    const [box, renderer, settings] = [this.#box, this.#renderer, this.#settings];
    // A setting that does not suit the scene is thrown to the caller here, rather than from a timer later.
    const { input } = openingShot(FEATURES, Input.of(scene), settings);
    const sources = [{ name: "sceneBox", open: async () => input }];
    const state = new ViewerState({ renderer, features: FEATURES, settings, sources });
    state.on("release", () => this.#ownsRenderer && this.#showing.scene !== scene && renderer.forget(scene));
    state.on("close", (error) => {
      if (error) throw error;
    });
    // A box has nowhere to show a line.
    state.on("warning", (message) => process.emitWarning(message));
    const screen = this.#screen;
    const target = {
      mayDraw: () => this.#mayDraw(),
      measure: () => screen,
      show: (picture: Framebuffer) => {
        this.#picture = picture;
        box.screen.render();
      },
    };
    const animator = new Animator(state, target, settings.fps ?? DEFAULT_FPS);
    return { scene, state, animator, controller: new Controller(state, screen, BOX_CONTROLS) };
  }

  #mayDraw(): boolean {
    const box = this.#box;
    const isSeen = this.#area !== undefined && box.visible && !box.detached;
    this.#isFrameDue = !isSeen || box.screen.program.output.writableNeedDrain;
    return !this.#isFrameDue;
  }

  #resume(): void {
    if (this.#isFrameDue) this.#showing.animator.request();
  }

  /** Called each time that blessed has filled the box in. */
  #onRender(): void {
    const [box, picture, glyphs, depth] = [this.#box, this.#picture, this.#glyphs, this.#depth];
    const [before, area] = [this.#area, this.#measure()];
    this.#area = area;
    if (!area) return;
    const { columns, rows, left, top, background } = area;
    Object.assign(this.#screen, {
      viewport: area,
      backdrop: background === undefined ? undefined : fromHex(background),
    });
    if (before?.columns !== columns || before.rows !== rows || before.background !== background)
      this.#isFrameDue = true;
    this.#resume();
    if (picture?.width !== area.width || picture.height !== area.height) return;

    if (this.#cells.columns !== columns || this.#cells.rows !== rows) this.#cells = new CellGrid(columns, rows);
    pictureToCells(picture, this.#cells, { glyphs, depth, background });
    copyToScreen(this.#cells, box.screen, left, top);
    for (const child of box.children) (child as Widgets.BlessedElement).render();
  }

  #measure(): Area | undefined {
    const box = this.#box;
    const { xi, xl, yi, yl } = box.lpos;
    const [left, top] = [xi + Number(box.ileft), yi + Number(box.itop)];
    const [columns, rows] = [xl - xi - Number(box.iwidth), yl - yi - Number(box.iheight)];
    if (columns <= 0 || rows <= 0) return undefined;
    const background = backgroundAt(box.screen, left, top);
    return { ...pictureSize(this.#glyphs, columns, rows), columns, rows, left, top, background };
  }
}
