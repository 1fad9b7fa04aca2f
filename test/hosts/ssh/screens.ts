import { execFileSync } from "node:child_process";
import { expect } from "vitest";

/** The cells above the status line. A space's foreground is whatever came before it, so it is left out. */
export function picture(session) {
  const { cols, rows } = session.terminal;
  const cells = Array.from({ length: cols * (rows - 1) }, (_, at) => session.cell(at % cols, Math.floor(at / cols)));
  const halves = ({ character, foreground, background }) =>
    [..."▀▄"].map((half) => (character === half ? foreground : background));
  return JSON.stringify(cells.map(halves));
}

/** What a QR reader makes of a picture of a dark terminal, whose cells are 4 by 8 pixels. */
export function scanned(session): string {
  const [width, height] = [4 * session.terminal.cols, 8 * session.terminal.rows];
  const pixels = Uint8Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const { character, foreground = 0xc0, background = 0x20 } = session.cell(x >> 2, y >> 3);
    return ["█", y & 4 ? "▄" : "▀"].includes(character) ? foreground : background;
  });
  const input = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]);
  return execFileSync("zbarimg", ["--quiet", "--raw", "--nodbus", "pgm:-"], { input }).toString().trim();
}

export function expectRestored({ terminal, bytes }) {
  expect(terminal.buffer.active.type).toBe("normal");
  expect(terminal.modes).toMatchObject({ mouseTrackingMode: "none", wraparoundMode: true, bracketedPasteMode: false });
  expect(bytes.lastIndexOf("\x1b[?25h")).toBeGreaterThan(bytes.lastIndexOf("\x1b[?25l"));
}
