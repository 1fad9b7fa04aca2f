import type { Widgets } from "blessed";
import { fromHex } from "../../image/color.js";
import { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import { CellGrid } from "../../terminal/cells.js";
import { type ColorDepth, colorDepthOf } from "../../terminal/color-depth.js";
import { defaultGlyphs, pictureSize, type TextGlyphSet } from "../../terminal/glyph-sets.js";
import { pictureToCells } from "../../terminal/glyphs/index.js";
import { discardColorings } from "../../viewer/colorings.js";
import { FrameLoop, type Pending } from "../../viewer/frames/frame-loop.js";
import { Painter } from "../../viewer/frames/painter.js";
import { BINDINGS, KeyStrength, subjectKeysOf } from "../../viewer/input/bindings.js";
import { Pointer, type Surface } from "../../viewer/input/pointer.js";
import type { ViewSettings } from "../../viewer/settings.js";
import { Subject } from "../../viewer/subject.js";
import { backgroundAt, copyToScreen } from "./cells.js";

/** Real pixels are left out, since blessed knows only cells. */
export interface BoxSettings extends ViewSettings {
  readonly glyphs?: TextGlyphSet;
}

const DEFAULT_FPS = 30;
/** The inspections are left out, since a box has nowhere to show their readings. */
const KEYS = subjectKeysOf([...BINDINGS.Move, ...BINDINGS.Look]);

/** Draws a scene into a box whenever blessed renders it, and has blessed render while the scene moves. */
export class BoxView {
  readonly #box: Widgets.BoxElement;
  readonly #settings: BoxSettings;
  readonly #depth: ColorDepth;
  readonly #painter: Painter;
  readonly #pointer: Pointer;
  readonly #loop: FrameLoop;
  readonly #strength = new KeyStrength();
  readonly #renderer: Renderer;
  readonly #ownsRenderer: boolean;
  /** The coloured copy of the scene that was last drawn, which the program cannot reach to have it forgotten. */
  #copy: Scene | undefined;
  #subject: Subject;
  #area: (Surface & { left: number; top: number }) | undefined;
  #cells = new CellGrid(0, 0);

  constructor(box: Widgets.BoxElement, scene: Scene, settings: BoxSettings, shared?: Renderer) {
    const renderer = shared ?? new Renderer();
    const { output } = box.screen.program;
    this.#renderer = renderer;
    this.#ownsRenderer = !shared;
    this.#box = box;
    this.#settings = settings;
    // A screen on some other stream is some other terminal, which this process's environment does not describe.
    const environment = output === process.stdout ? process.env : { TERM: box.screen.terminal };
    this.#depth = settings.color && settings.color !== "auto" ? settings.color : colorDepthOf(environment);
    this.#subject = this.#subjectFor(scene);
    this.#painter = new Painter(renderer);
    this.#pointer = new Pointer(renderer);
    this.#loop = new FrameLoop(settings.fps ?? DEFAULT_FPS, (work) => work(), {
      mayDraw: () => box.visible && !box.detached && !output.writableNeedDrain,
      draw: (seconds) => {
        this.#subject.advance(seconds);
        box.screen.render();
        return this.#pending;
      },
    });
    const resume = (): void => this.#loop.request();
    output.on("drain", resume);
    box.on("render", () => this.#draw());
    box.once("destroy", () => {
      output.off("drain", resume);
      this.#loop.stop();
      this.#holdCopy(undefined);
      if (this.#ownsRenderer) renderer.dispose();
    });
  }

  get #pending(): Pending {
    if (!this.#area) return "nothing";
    return this.#subject.moving ? "motion" : this.#painter.finished ? "nothing" : "refinement";
  }

  setScene(scene: Scene): void {
    const old = this.#subject.source;
    this.#subject = this.#subjectFor(scene);
    if (old !== scene && this.#ownsRenderer) this.#renderer.forget(old);
    this.refresh();
  }

  refresh(): void {
    discardColorings(this.#subject.source);
    this.#painter.invalidate();
    this.#loop.request();
  }

  onKey(key: string): void {
    KEYS.get(key)?.(this.#subject, this.#strength.of(key, performance.now()));
    this.#loop.request();
  }

  onMouse({
    action,
    button,
    x,
    y,
  }: {
    action: string;
    button?: "left" | "middle" | "right";
    x: number;
    y: number;
  }): void {
    const area = this.#area;
    // blessed calls a drag `mousedown` on most terminals and `mousemove` on some.
    const actions = this.#subject.grabbed
      ? ({ mousedown: "drag", mousemove: "drag", mouseup: "release" } as const)
      : ({ mousedown: "press", wheelup: "wheel-up", wheeldown: "wheel-down" } as const);
    const named = actions[action as keyof typeof actions];
    if (!area || !named) return;
    const report = { action: named, button: button ?? "none", column: x - area.left, row: y - area.top } as const;
    this.#pointer.handle(report, this.#subject, area, performance.now());
    this.#loop.request();
  }

  /** The button may be released anywhere on the screen. */
  letGo(): void {
    this.#subject.grabbed = false;
    this.#loop.request();
  }

  #holdCopy(copy: Scene | undefined): void {
    if (this.#copy && this.#copy !== copy) this.#renderer.forget(this.#copy);
    this.#copy = copy;
  }

  #subjectFor(scene: Scene): Subject {
    const subject = new Subject(scene, { detail: "auto", ...this.#settings });
    subject.colorBy = this.#settings.colorBy;
    return subject;
  }

  /** Called each time that blessed has filled the box in. */
  #draw(): void {
    const box = this.#box;
    const depth = this.#depth;
    const glyphs = this.#settings.glyphs ?? (defaultGlyphs(depth) as TextGlyphSet);
    const { xi, xl, yi, yl } = box.lpos;
    const [left, top] = [xi + Number(box.ileft), yi + Number(box.itop)];
    const [columns, rows] = [xl - xi - Number(box.iwidth), yl - yi - Number(box.iheight)];
    this.#area =
      columns > 0 && rows > 0 ? { ...pictureSize(glyphs, columns, rows), columns, rows, left, top } : undefined;
    if (!this.#area) return;

    const background = backgroundAt(box.screen, left, top);
    this.#painter.fit(this.#area, background === undefined ? undefined : fromHex(background));
    this.#holdCopy(this.#subject.coloring?.scene);
    this.#painter.paint(this.#subject.shot);
    if (this.#cells.columns !== columns || this.#cells.rows !== rows) this.#cells = new CellGrid(columns, rows);
    pictureToCells(this.#painter.picture, this.#cells, { glyphs, depth, background });
    copyToScreen(this.#cells, box.screen, left, top);
    for (const child of box.children) (child as Widgets.BlessedElement).render();
    if (this.#pending !== "nothing") this.#loop.request();
  }
}
