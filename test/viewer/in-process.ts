import xterm from "@xterm/headless";
import { onTestFinished, vi } from "vitest";
import type { Renderer } from "../../src/render/renderer.js";
import { Terminal } from "../../src/terminal/terminal.js";
import { Viewer } from "../../src/viewer/viewer.js";
import { stateOf } from "./views.js";

export const until = (condition: () => unknown) => vi.waitUntil(condition, { timeout: 30_000, interval: 10 });

/** A viewer in this process, on an emulator. */
export function open(
  renderer: Renderer,
  sources,
  { release = () => {}, warn = () => {}, ...host } = {},
  settings = {},
  options = {},
) {
  const emulator = new xterm.Terminal({ cols: 80, rows: 24, allowProposedApi: true, logLevel: "off" });
  const seen = {
    closed: [] as unknown[],
    /** The text after each write. */
    screens: [] as string[],
    get text() {
      return Array.from({ length: 24 }, (_, y) => emulator.buffer.active.getLine(y).translateToString()).join("\n");
    },
  };
  const type = (keys: string) => terminal.feed(Buffer.from(keys));
  const write = (bytes: Uint8Array) => emulator.write(bytes.slice(), () => seen.screens.push(seen.text));
  emulator.onData(type);
  const terminal = new Terminal({ write, columns: 80, rows: 24, environment: {} });
  const state = stateOf({ renderer, sources, settings, ...options });
  state
    .on("close", (error) => seen.closed.push(error))
    .on("release", release)
    .on("warning", warn);
  const viewer = new Viewer(state, terminal, host);
  terminal.enter();
  onTestFinished(() => {
    state.close();
    terminal.abandon();
  });
  return { seen, type, terminal, state, viewer };
}
