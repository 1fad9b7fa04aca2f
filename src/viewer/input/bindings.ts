import type { OptionKeys } from "../options/option.js";
import { FIELD_ROWS, type OptionValues } from "../options/table.js";
import type { OpenPanel } from "../panels/open-panel.js";
import type { HelpEntry } from "../panels/panel.js";
import * as parts from "../parts/actions.js";
import { extentIn } from "../parts/looks.js";
import type { ViewerState } from "../state/state.js";
import * as timeline from "../timeline/actions.js";
import { argumentsFor, quoted } from "../view/command-line.js";
import * as walk from "../walk/actions.js";
import * as actions from "./actions.js";

/** What keys can do beyond changing the view. */
export interface Controls {
  readonly state: ViewerState;
  readonly panel: OpenPanel;
  step(by: 1 | -1): void;
  openGallery(): void;
  nextGlyphs(): void;
  savePicture(): void;
  suspend(): void;
  /** Closes what is open, or quits if nothing is. */
  escape(): void;
}

type ViewerAction = (viewer: Controls) => void;

/** Keys are named as blessed names them: `S-` is Shift, and `C-` is Ctrl. */
export interface Binding extends HelpEntry {
  readonly onView?: Readonly<Record<string, actions.Action>>;
  /** While walking, these take the place of what the same keys otherwise do. */
  readonly onWalk?: Readonly<Record<string, actions.Action>>;
  readonly onViewer?: Readonly<Record<string, ViewerAction>>;
  /** It is there only where the host has this ability. */
  readonly needs?: "savePicture" | "suspend";
}

const { face, pan, turn, zoom } = actions;
const [left, down, up, right] = [turn(-1, 0), turn(0, -1), turn(0, 1), turn(1, 0)];
const [next, back] = [actions.skip(1), actions.skip(-1)];
const quit: ViewerAction = ({ state }) => state.close();

/** Once the panel is open, it takes this key itself. */
const findPart: ViewerAction = ({ panel }) => {
  if (panel.current?.name !== "parts") panel.toggle("parts");
  panel.takesKey("/", "/");
};

/** Pauses too, so that the picture stays the one that the options draw. */
const printOptions: ViewerAction = ({ state }) => {
  const { live, settings } = state;
  if (!live) return;
  live.pause();
  state.print(argumentsFor(live.input, live.view, settings).map(quoted).join(" "));
};

const [faster, slower] = [walk.changeStride(1), walk.changeStride(-1)];

/** Drives the keys, the help panel and the table in the manual. Entries with no action describe the mouse. */
export const BINDINGS: Readonly<Record<string, readonly Binding[]>> = {
  Move: [
    { label: "arrows, hjkl", help: "turn", onView: { left, down, up, right, h: left, j: down, k: up, l: right } },
    { label: "wasd", help: "pan", onView: { w: pan(0, 1), a: pan(-1, 0), s: pan(0, -1), d: pan(1, 0) } },
    { label: "+ -", help: "zoom", onView: { "+": zoom(1), "=": zoom(1), "-": zoom(-1), _: zoom(-1) } },
    { label: "1 2 3", help: "front, back, left", onView: { 1: face(0, 0), 2: face(180, 0), 3: face(-90, 0) } },
    { label: "4 5 6", help: "right, top, bottom", onView: { 4: face(90, 0), 5: face(0, 90), 6: face(0, -90) } },
    { label: "u U", help: "next up axis, flip", onView: { u: actions.nextUpAxis, "S-u": actions.reverseUpAxis } },
    { label: "f r", help: "fit, reset the view", onView: { f: actions.fit, r: actions.reset } },
    { label: "space", help: "pause or resume", onView: { space: actions.togglePause } },
  ],
  Inspect: [
    { label: "i", help: "information", onViewer: { i: ({ panel }) => panel.toggle("info") } },
    { label: "e", help: "measure", onView: { e: actions.toggleMeasuring } },
    ...optionBindings("Inspect"),
    { label: "y", help: "type a section's place", onViewer: { y: ({ panel }) => panel.toggle("sectionPlace") } },
  ],
  Look: [
    ...optionBindings("Look"),
    { label: "g", help: "next glyph set", onViewer: { g: (viewer) => viewer.nextGlyphs() } },
    { label: "o", help: "orthographic", onView: { o: actions.toggleOrthographic } },
    { label: "L", help: "arrows move the light", onView: { "S-l": actions.toggleLightSteering } },
    { label: "n N", help: "next, previous clip", onView: { n: next, "S-n": back, pagedown: next, pageup: back } },
  ],
  Parts: [
    {
      label: "B /",
      help: "list, find parts",
      onViewer: { "S-b": ({ panel }) => panel.toggle("parts"), "/": findPart },
    },
    { label: "; :", help: "next, previous part", onView: { ";": parts.selectNext(1), ":": parts.selectNext(-1) } },
    { label: "H I", help: "hide it, isolate it", onView: { "S-h": parts.toggleHidden, "S-i": parts.toggleIsolated } },
    { label: "V", help: "fit the view to it", onView: { "S-v": parts.fitToSelected } },
    { label: "R", help: "show all parts", onView: { "S-r": parts.showAll } },
    { label: "X", help: "explode", onView: { "S-x": parts.explodeFurther } },
    ...optionBindings("Parts"),
  ],
  Walk: [
    { label: "W", help: "walk, or stop", onView: { "S-w": walk.toggleWalking } },
    {
      label: "wasd",
      help: "step; arrows look",
      onWalk: { w: walk.step(0, 1), a: walk.step(-1, 0), s: walk.step(0, -1), d: walk.step(1, 0) },
    },
    { label: "Z z", help: "up, down", onWalk: { "S-z": walk.step(0, 0, 1), z: walk.step(0, 0, -1) } },
    { label: "+ -", help: "longer, shorter steps", onWalk: { "+": faster, "=": faster, "-": slower, _: slower } },
  ],
  Shot: [
    { label: ", .", help: "previous, next frame", onView: { ",": timeline.stepFrame(-1), ".": timeline.stepFrame(1) } },
    { label: "( )", help: "slower, faster", onView: { "(": timeline.changeSpeed(-1), ")": timeline.changeSpeed(1) } },
    { label: "9 0", help: "previous, next camera", onView: { 9: timeline.stepCamera(-1), 0: timeline.stepCamera(1) } },
    { label: "Y", help: "print the view's options", onViewer: { "S-y": printOptions } },
  ],
  Mouse: [
    { label: "click", help: "select a part" },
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
    { label: "T", help: "thumbnails, search", onViewer: { "S-t": (viewer) => viewer.openGallery() } },
    { label: "K", help: "keep the view on Tab", onViewer: { "S-k": ({ state }) => state.toggleKeepingView() } },
    { label: "p", help: "save a PNG", onViewer: { p: (viewer) => viewer.savePicture() }, needs: "savePicture" },
    { label: "?", help: "help", onViewer: { "?": ({ panel }) => panel.toggle("help") } },
    { label: "Esc", help: "close, or else quit", onViewer: { escape: (viewer) => viewer.escape() } },
    { label: "Ctrl+Z", help: "suspend", onViewer: { "C-z": (viewer) => viewer.suspend() }, needs: "suspend" },
    { label: "q, Ctrl+C", help: "quit", onViewer: { q: quit, "C-c": quit } },
  ],
};

export const viewKeysOf = (bindings: readonly Binding[]): Map<string, actions.Action> =>
  new Map(bindings.flatMap(({ onView = {} }) => Object.entries(onView)));

export const viewerKeysOf = (bindings: readonly Binding[]): Map<string, ViewerAction> =>
  new Map(bindings.flatMap(({ onViewer = {} }) => Object.entries(onViewer)));

/** The keys that the table of options puts in a group. */
function optionBindings(group: OptionKeys<unknown>["group"]): Binding[] {
  const bindings: Binding[] = [];
  for (const [name, { keys = [] }] of FIELD_ROWS) {
    for (const entry of keys.filter((each) => each.group === group)) {
      const own = optionBinding(name, entry);
      const before = entry.sharesLine && bindings.pop();
      const label = before ? `${before.label} ${own.label}` : own.label;
      const help = before ? `${before.help}, ${own.help}` : own.help;
      bindings.push({ label, help, onView: { ...(before ? before.onView : {}), ...own.onView } });
    }
  }
  return bindings;
}

function optionBinding(name: keyof OptionValues, { help, changes, glides, says }: OptionKeys<unknown>): Binding {
  const onView = Object.entries(changes).map(([key, change]): [string, actions.Action] => [
    key,
    (live, strength) => {
      const { scene, view } = live;
      const value = change(view[name], { scene, orbit: view.orbit, extent: extentIn(scene, view) }, strength);
      live[glides ? "glideTo" : "set"]({ [name]: value });
      return says?.(value);
    },
  ]);
  const labels = onView.map(([key]) => key.replace(/^S-(.)$/, (_, letter) => letter.toUpperCase()));
  return { label: labels.join(" "), help, onView: Object.fromEntries(onView) };
}
