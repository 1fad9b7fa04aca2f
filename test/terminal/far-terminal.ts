import { Terminal } from "../../src/terminal/terminal.js";

/** A terminal at the far end of a simulated link, which answers status and attribute queries. */
export function connect(link, options = {}) {
  const state = { written: "", freeAt: 0, arrivesAt: 0 };
  const write = (bytes) => {
    const text = Buffer.from(bytes).toString();
    state.written += text;
    state.freeAt = Math.max(state.freeAt, performance.now()) + bytes.length / link.bytesPerMs;
    state.arrivesAt = state.freeAt + link.roundTrip / 2;
    const replies = (text.includes("\x1b[5n") ? "\x1b[0n" : "") + (text.endsWith("\x1b[c") ? "\x1b[?62c" : "");
    if (link.answers === false) return;
    setTimeout(() => terminal.feed(Buffer.from(replies)), state.freeAt + link.roundTrip - performance.now());
  };
  const terminal = new Terminal({ write, columns: 50, rows: 10, environment: { COLORTERM: "truecolor" }, ...options });
  terminal.enter();
  return { terminal, state };
}
