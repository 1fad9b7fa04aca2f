// A terminal at the far end of a slow link, for the benchmarks that time keys.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Emulator } from "../terminal/emulator.js";

const SEGMENT = 1448;

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Carries bytes one way at the link's speed and delay, through a queue without limit, as the worst links do. */
function throttle(from, to, { kilobits, roundTrip }) {
  const queue = [];
  let freeAt = 0;
  const timer = setInterval(() => {
    while (queue[0]?.dueAt <= performance.now()) to.write(queue.shift().segment);
  }, 1);
  from
    .setNoDelay()
    .on("error", () => {})
    .on("close", () => clearInterval(timer));
  from.on("data", (data) => {
    for (let at = 0; at < data.length; at += SEGMENT) {
      const segment = data.subarray(at, at + SEGMENT);
      freeAt = Math.max(freeAt, performance.now()) + (8 * segment.length) / kilobits;
      queue.push({ segment, dueAt: freeAt + roundTrip / 2 });
    }
  });
}

/** Another port on loopback that leads to this one. `bytes` counts what comes back. */
export async function slowLinkTo(port, speed) {
  const proxy = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    throttle(near, far, speed);
    throttle(far, near, speed);
    far.on("data", (data) => (link.bytes += data.length));
    near.on("close", () => far.destroy());
  });
  const link = { port: await listen(proxy), bytes: 0, close: () => proxy.close() };
  return link;
}

/** Joins a pseudo-terminal to an emulator that counts frames. `shows` waits for a match in the status line, or in other `lines`. */
export function onEmulator(pty) {
  const { cols, rows } = pty;
  const emulator = new Emulator(cols, rows);
  const { terminal } = emulator;
  pty.onData((data) => terminal.write(data));
  terminal.onData((reply) => pty.write(reply));
  const screen = {
    pty,
    emulator,
    frames: 0,
    onFrame() {},
    async shows(pattern, lines = [rows - 1]) {
      for (;;) {
        const match = pattern.exec(lines.map((y) => terminal.buffer.active.getLine(y).translateToString()).join("\n"));
        if (match) return match;
        await sleep(2);
      }
    },
  };
  terminal.parser.registerCsiHandler({ prefix: "?", final: "l" }, ([mode]) => {
    if (mode !== 2026) return false;
    screen.frames++;
    screen.onFrame();
    return false;
  });
  return screen;
}
