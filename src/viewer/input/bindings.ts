import * as actions from "./actions.js";

/** What keys do beyond the open scene. */
export interface Controls {
  step(by: 1 | -1): void;
  nextGlyphs(): void;
  togglePanel(panel: "help" | "info"): void;
  savePicture(): void;
  suspend(): void;
  /** Closes what is open, or quits if nothing is. */
  escape(): void;
  quit(): void;
}

/** Keys are named as blessed names them: `S-` is Shift, and `C-` is Ctrl. */
export interface Binding {
  /** The keys or mouse action, as the help panel and the manual show them. */
  readonly label: string;
  readonly help: string;
  readonly onSubject?: Readonly<Record<string, actions.Action>>;
  readonly onViewer?: Readonly<Record<string, (viewer: Controls) => void>>;
  /** It is there only where the host has this ability. */
  readonly needs?: "savePicture" | "suspend";
}

const { face, moveSection, nextMode, pan, toggle, turn, zoom } = actions;
const [left, down, up, right] = [turn(-1, 0), turn(0, -1), turn(0, 1), turn(1, 0)];

/** Drives the keys, the help panel and the table in the manual. Entries with no action describe the mouse. */
export const BINDINGS: Readonly<Record<string, readonly Binding[]>> = {
  Move: [
    { label: "arrows, hjkl", help: "turn", onSubject: { left, down, up, right, h: left, j: down, k: up, l: right } },
    { label: "wasd", help: "pan", onSubject: { w: pan(0, 1), a: pan(-1, 0), s: pan(0, -1), d: pan(1, 0) } },
    { label: "+ -", help: "zoom", onSubject: { "+": zoom(1), "=": zoom(1), "-": zoom(-1), _: zoom(-1) } },
    { label: "1 2 3", help: "front, back, left", onSubject: { 1: face(0, 0), 2: face(180, 0), 3: face(-90, 0) } },
    { label: "4 5 6", help: "right, top, bottom", onSubject: { 4: face(90, 0), 5: face(0, 90), 6: face(0, -90) } },
    { label: "u", help: "next up axis", onSubject: { u: actions.nextUpAxis } },
    { label: "r", help: "reset the view", onSubject: { r: actions.reset } },
    { label: "space", help: "pause or resume", onSubject: { space: actions.togglePause } },
  ],
  Inspect: [
    { label: "i", help: "information", onViewer: { i: (viewer) => viewer.togglePanel("info") } },
    { label: "e", help: "measure by two clicks", onSubject: { e: actions.toggleMeasuring } },
    {
      label: "G A E",
      help: "grid, axes, edges",
      onSubject: { "S-g": toggle("grid"), "S-a": toggle("axes"), "S-e": toggle("edges") },
    },
    { label: "c C", help: "section, other side", onSubject: { c: actions.nextSection, "S-c": actions.flipSection } },
    { label: "[ ]", help: "move the section", onSubject: { "[": moveSection(-1), "]": moveSection(1) } },
    { label: "P", help: "print check", onSubject: { "S-p": actions.togglePrintCheck } },
    { label: "v", help: "colour by a value", onSubject: { v: actions.nextColoring } },
  ],
  Look: [
    { label: "m M", help: "next, previous mode", onSubject: { m: nextMode(1), "S-m": nextMode(-1) } },
    { label: "g", help: "next glyph set", onViewer: { g: (viewer) => viewer.nextGlyphs() } },
    { label: "t x", help: "textures, shadows", onSubject: { t: toggle("textures"), x: toggle("shadows") } },
    { label: "o", help: "orthographic", onSubject: { o: actions.toggleOrthographic } },
    { label: "L", help: "arrows move the light", onSubject: { "S-l": actions.toggleLightSteering } },
    { label: "n", help: "next animation", onSubject: { n: actions.nextAnimation } },
  ],
  Mouse: [
    { label: "drag", help: "turn" },
    { label: "right drag", help: "pan" },
    { label: "wheel", help: "zoom to the pointer" },
    { label: "double click", help: "orbit about a point" },
  ],
  Viewer: [
    {
      label: "Tab, Shift+Tab",
      help: "next, previous input",
      onViewer: { tab: (viewer) => viewer.step(1), "S-tab": (viewer) => viewer.step(-1) },
    },
    { label: "p", help: "save a PNG", onViewer: { p: (viewer) => viewer.savePicture() }, needs: "savePicture" },
    { label: "?", help: "help", onViewer: { "?": (viewer) => viewer.togglePanel("help") } },
    { label: "Esc", help: "close, or else quit", onViewer: { escape: (viewer) => viewer.escape() } },
    { label: "Ctrl+Z", help: "suspend", onViewer: { "C-z": (viewer) => viewer.suspend() }, needs: "suspend" },
    { label: "q, Ctrl+C", help: "quit", onViewer: { q: (viewer) => viewer.quit(), "C-c": (viewer) => viewer.quit() } },
  ],
};

export const subjectKeysOf = (bindings: readonly Binding[]): Map<string, actions.Action> =>
  new Map(bindings.flatMap(({ onSubject = {} }) => Object.entries(onSubject)));

const all = Object.values(BINDINGS).flat();
export const SUBJECT_KEYS = subjectKeysOf(all);
export const VIEWER_KEYS = new Map(all.flatMap(({ onViewer = {} }) => Object.entries(onViewer)));

/** The same key again this soon is being held down. */
const REPEAT_MS = 110;
const REPEAT_STRENGTH = 0.27;

/** Gives a tap a step that is easy to see, and the repeats of a held key small ones that run together. */
export class KeyStrength {
  #last = { key: "", time: 0 };

  of(key: string, time: number): number {
    const held = key === this.#last.key && time - this.#last.time < REPEAT_MS;
    this.#last = { key, time };
    return held ? REPEAT_STRENGTH : 1;
  }
}
