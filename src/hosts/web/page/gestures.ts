// Keys, the mouse and fingers, as the sequences that a terminal would send for them.
import type { CellCanvas } from "./cells.js";

const KEYS: Readonly<Record<string, string>> = {
  ...{ Enter: "\r", Escape: "\x1b", Backspace: "\x7f", Tab: "\t" },
  ...{ PageUp: "\x1b[5~", PageDown: "\x1b[6~", Home: "\x1b[H", End: "\x1b[F" },
};
const ARROWS: Readonly<Record<string, string>> = { ArrowUp: "A", ArrowDown: "B", ArrowRight: "C", ArrowLeft: "D" };
const BUTTON = { drag: 32, wheelUp: 64, wheelDown: 65 };
/** A pinch by this factor is one notch of the wheel, which zooms by as much. A touchpad scrolls this many pixels to a notch. */
const NOTCH = { pinch: 1.15, pixels: 60 };

/** Undefined for a key that is the browser's own. */
function sequenceOf({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string | undefined {
  // AltGr, which types characters, is Ctrl and Alt together.
  if (metaKey || (ctrlKey && !altKey)) return undefined;
  if (key in ARROWS) return `\x1b[${shiftKey ? "1;2" : ""}${ARROWS[key]}`;
  if (key === "Tab" && shiftKey) return "\x1b[Z";
  return KEYS[key] ?? ([...key].length === 1 ? key : undefined);
}

export function forwardGestures(canvas: CellCanvas, send: (text: string) => void): void {
  const { element } = canvas;
  const fingers = new Map<number, PointerEvent>();
  /** The button that is down, and the cell at which it was last reported. */
  let held: { button: number; cell: string } | undefined;
  let [spread, scrolled] = [0, 0];

  const cellAt = (x: number, y: number): string => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const within = (fraction: number, cells: number): number =>
      1 + Math.max(0, Math.min(cells - 1, Math.floor(fraction * cells)));
    return `${within((x - left) / width, canvas.columns)};${within((y - top) / height, canvas.rows)}`;
  };
  const turnWheel = (notches: number, cell: string): void =>
    send(`\x1b[<${notches > 0 ? BUTTON.wheelUp : BUTTON.wheelDown};${cell}M`.repeat(Math.min(20, Math.abs(notches))));
  const release = (): void => {
    if (held) send(`\x1b[<${held.button};${held.cell}m`);
    held = undefined;
  };

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    release();
    spread = 0;
    if (fingers.size > 1) return;
    held = { button: Math.min(2, event.button), cell: cellAt(event.x, event.y) };
    send(`\x1b[<${held.button};${held.cell}M`);
  });
  element.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const [first, second] = fingers.set(event.pointerId, event).values();
    if (second) {
      const distance = Math.max(1, Math.hypot(first.x - second.x, first.y - second.y));
      spread ||= distance;
      const notches = Math.trunc(Math.log(distance / spread) / Math.log(NOTCH.pinch));
      spread *= NOTCH.pinch ** notches;
      turnWheel(notches, cellAt((first.x + second.x) / 2, (first.y + second.y) / 2));
    } else if (held && held.cell !== cellAt(event.x, event.y)) {
      held.cell = cellAt(event.x, event.y);
      send(`\x1b[<${held.button + BUTTON.drag};${held.cell}M`);
    }
  });
  for (const ending of ["pointerup", "pointercancel"] as const) {
    element.addEventListener(ending, ({ pointerId }) => fingers.delete(pointerId) && release());
  }
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    scrolled -= event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY / NOTCH.pixels : Math.sign(event.deltaY);
    turnWheel(Math.trunc(scrolled), cellAt(event.x, event.y));
    scrolled %= 1;
  });
  addEventListener("keydown", (event) => {
    const sequence = sequenceOf(event);
    if (sequence === undefined) return;
    event.preventDefault();
    send(sequence);
  });
}
