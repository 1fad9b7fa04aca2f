import { expect } from "vitest";

/** The cells above the status line. A space's foreground is whatever came before it, so it is left out. */
export function picture(session) {
  const { cols, rows } = session.terminal;
  const cells = Array.from({ length: cols * (rows - 1) }, (_, at) => session.cell(at % cols, Math.floor(at / cols)));
  const halves = ({ character, foreground, background }) =>
    [..."▀▄"].map((half) => (character === half ? foreground : background));
  return JSON.stringify(cells.map(halves));
}

export function expectRestored({ terminal, bytes }) {
  expect(terminal.buffer.active.type).toBe("normal");
  expect(terminal.modes).toMatchObject({ mouseTrackingMode: "none", wraparoundMode: true, bracketedPasteMode: false });
  expect(bytes.lastIndexOf("\x1b[?25h")).toBeGreaterThan(bytes.lastIndexOf("\x1b[?25l"));
}
