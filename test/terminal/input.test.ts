import fc from "fast-check";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { InputSplitter } from "../../src/terminal/input.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function listen(expectsReply = false) {
  const events = [];
  const splitter = new InputSplitter({
    key: (key) => events.push(["key", key]),
    mouse: (report) => events.push(["mouse", report]),
    reply: (reply) => events.push(["reply", reply]),
    expectsReply: () => expectsReply,
  });
  return { events, feed: (input) => splitter.feed(Buffer.from(input)) };
}

const mouse = (action, button) => ["mouse", { action, button, column: 9, row: 4 }];
const KEYS = [
  "q",
  "M",
  "[",
  "\t",
  "\r",
  "\x03",
  "é",
  "😀",
  "\x1b[A",
  "\x1bOD",
  "\x1b[Z",
  "\x1b[1;2C",
  "\x1b[15~",
  "\x1b[[A",
  "\x1bx",
];
const REPLIES = [
  "\x1b[0n",
  "\x1b[?62;4c",
  "\x1b[6;20;10t",
  "\x1b]11;rgb:0000/1111/2222\x07",
  "\x1b]11;rgb:00/11/22\x1b\\",
  "\x1bP1$r0;48:2::1:2:3m\x1b\\",
  "\x1bP>|tmux 3.3a\x1b\\",
  "\x1b_Gi=31;OK\x1b\\",
];
const SAMPLES = [
  ...KEYS.map((key) => [key, ["key", key]]),
  ...REPLIES.map((reply) => [reply, ["reply", reply]]),
  ["\x1b[<0;10;5M", mouse("press", "left")],
  ["\x1b[<34;10;5M", mouse("drag", "right")],
  ["\x1b[<1;10;5m", mouse("release", "middle")],
  ["\x1b[<64;10;5M", mouse("wheel-up", "none")],
  ["\x1b[<85;10;5M", mouse("wheel-down", "none")],
  ["\x1b[<66;10;5M"],
  ["\x1b[M qq"],
];

it("gives the same events however the input is split or run together", () => {
  const property = fc.property(
    fc.array(fc.constantFrom(...SAMPLES)),
    fc.infiniteStream(fc.integer({ min: 1, max: 12 })),
    (samples, sizes) => {
      const { events, feed } = listen();
      const bytes = Buffer.from(samples.map(([input]) => input).join(""));
      for (let at = 0; at < bytes.length; ) {
        const size = sizes.next().value;
        feed(bytes.subarray(at, at + size));
        at += size;
      }
      expect(events).toEqual(samples.map(([, event]) => event).filter(Boolean));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("takes a lone ESC for the key only after a pause", () => {
  const { events, feed } = listen();
  feed("\x1b");
  expect(events).toEqual([]);
  vi.advanceTimersByTime(100);
  expect(events).toEqual([["key", "\x1b"]]);
});

it("takes ESC for the key at once when a reply follows it", () => {
  const { events, feed } = listen(true);
  feed("\x1b\x1b[0n");
  expect(events).toEqual([
    ["key", "\x1b"],
    ["reply", "\x1b[0n"],
  ]);
});

it.for(REPLIES)("never takes %j for keys, wherever it stalls", (reply) => {
  for (let cut = 1; cut < reply.length; cut++) {
    const { events, feed } = listen(true);
    feed(reply.slice(0, cut));
    vi.advanceTimersByTime(cut === 1 ? 400 : 60_000);
    feed(reply.slice(cut));
    expect(events).toEqual([["reply", reply]]);
  }
});

it.for(["\x1b]11;rgb:00", "\x1b[12;", "\x1b[<0;1", `\x1bP1$r${"x".repeat(1e6)}`])(
  "lets Ctrl+C through after a sequence that is cut short (%#)",
  (start) => {
    const { events, feed } = listen();
    feed(start);
    feed("\x03");
    expect(events).toEqual([["key", "\x03"]]);
  },
);
