import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { paint } from "./emulator.js";
import { connect } from "./far-terminal.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const [columns, rows] = [50, 10];

const PICTURES = [0, 1].map((n) =>
  paint(columns, 2 * rows, (x, y) => ((x * 37 + n * 128) & 255) * 0x010001 + ((y * 99) & 255) * 256),
);

/** Draws as the viewer does, at up to 30 frames a second, and reports on the last two seconds. */
function spin({ terminal, state }, seconds) {
  const frames = [];
  let dueAt = 0;
  for (let ms = 0; ms < 1000 * seconds; ms++) {
    const now = performance.now();
    if (now >= dueAt && terminal.mayDraw()) {
      const bytes = terminal.present({ glyphs: "half", picture: PICTURES[frames.length % 2], moving: true });
      frames.push({ ms, bytes, lag: state.arrivesAt - now });
      dueAt = now + 33;
    }
    vi.advanceTimersByTime(1);
  }
  const last = frames.filter(({ ms }) => ms >= 1000 * (seconds - 2));
  return { fps: last.length / 2, lag: Math.max(...last.map(({ lag }) => lag)), bytes: last.at(-1)?.bytes };
}

describe("pacing", () => {
  it("gives a distant, fast link the full rate", () => {
    expect(spin(connect({ bytesPerMs: 10_000, roundTrip: 300 }), 8).fps).toBeGreaterThan(29);
  });

  it("fills a slow link with fresh frames, and builds no backlog", () => {
    const { fps, lag, bytes } = spin(connect({ bytesPerMs: 200, roundTrip: 100 }), 12);
    expect(fps * bytes).toBeGreaterThan(0.9 * 200_000);
    expect(lag).toBeLessThan(50 + 60 + bytes / 200);
  });

  it("follows a link that narrows, and then recovers", () => {
    const link = { bytesPerMs: 10_000, roundTrip: 20 };
    const session = connect(link);
    spin(session, 2);
    link.bytesPerMs = 100;
    const { lag, bytes } = spin(session, 5);
    expect(lag).toBeLessThan(10 + 2 * (bytes / 100));
    Object.assign(link, { bytesPerMs: 10_000, roundTrip: 200 });
    expect(spin(session, 40).fps).toBeGreaterThan(29);
  });

  it("asks a fast link for an answer only after every few small frames", () => {
    const { terminal, state } = connect({ bytesPerMs: 10_000, roundTrip: 10 });
    for (let frame = 0; frame < 60; frame++) {
      terminal.present({ glyphs: "half", picture: paint(columns, 2 * rows, () => 4 * frame), moving: true });
      vi.advanceTimersByTime(33);
    }
    expect(state.written.split("\x1b[?2026l")).toHaveLength(61);
    const queries = state.written.split("\x1b[5n").length - 1;
    expect(queries).toBeGreaterThan(5);
    expect(queries).toBeLessThan(15);
  });

  it("gives a terminal that never answers a modest fixed rate", () => {
    expect(spin(connect({ bytesPerMs: 10_000, roundTrip: 1, answers: false }), 4).fps).toBe(10);
  });

  it("sends no frames to a terminal that has stopped, and goes on if only its answers were lost", () => {
    const link = { bytesPerMs: 10_000, roundTrip: 10, answers: true };
    const session = connect(link);
    spin(session, 1);
    link.answers = false;
    spin(session, 1);
    expect(session.terminal.mayDraw()).toBe(false);
    link.answers = true;
    expect(spin(session, 4).fps).toBeGreaterThan(29);
  });

  it("says when a refused frame may be drawn, and then runs no timer", () => {
    const { terminal } = connect({ bytesPerMs: 10, roundTrip: 100 });
    vi.advanceTimersByTime(500);
    const ready = vi.fn();
    terminal.on("ready", ready).present({ glyphs: "half", picture: PICTURES[0], moving: false });
    expect(terminal.mayDraw()).toBe(false);
    vi.advanceTimersByTime(5000);
    expect(ready).toHaveBeenCalledOnce();
    expect(vi.getTimerCount()).toBe(0);
  });
});

describe("detection", () => {
  const silent = { bytesPerMs: 1000, roundTrip: 1, answers: false };

  it("draws at once, and takes late answers as news, not as keys", () => {
    const { terminal } = connect(silent, { environment: { TERM: "xterm-256color" } });
    const [key, change] = [vi.fn(), vi.fn()];
    expect([terminal.mayDraw(), terminal.traits.depth, terminal.traits.glyphSets.length]).toEqual([true, "256", 6]);
    vi.advanceTimersByTime(10_000);
    terminal.on("key", key).on("change", change);
    terminal.feed(Buffer.from("\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[6;20;8t\x1bP1$r48:2::1:2:3m\x1b\\\x1b[?62;4c"));
    expect([terminal.traits.depth, terminal.traits.background, terminal.traits.glyphSets[0]]).toEqual([
      "truecolor",
      0xffffff,
      "sixel",
    ]);
    expect(terminal.traits.pictureSize("half").pixelAspect).toBe(0.8);
    expect(change).toHaveBeenCalled();
    expect(key).not.toHaveBeenCalled();
  });

  it.for([
    [{ depth: "16" }, "16"],
    [{ environment: { NO_COLOR: "1" } }, "none"],
    [{ environment: { FORCE_COLOR: "2" } }, "256"],
    [{ environment: { FORCE_COLOR: "1" } }, "truecolor"],
  ])("gives %j the depth %s on a terminal that has truecolor", ([options, depth]) => {
    const { terminal } = connect(silent, options);
    terminal.feed(Buffer.from("\x1bP1+r524742=38\x1b\\"));
    expect(terminal.traits.depth).toBe(depth);
  });

  const XTERM = { TERM: "xterm-256color" };

  it.for([
    ["xterm", true, XTERM, "\x1b[>41;379;0c\x1b[?64;1;2c"],
    ["iTerm2", true, XTERM, "\x1b[>0;95;0c\x1b[?1;2c"],
    ["Alacritty", true, XTERM, "\x1b[>0;2400;1c\x1b[?6c"],
    ["Apple's Terminal", false, { ...XTERM, TERM_PROGRAM: "Apple_Terminal" }, "\x1b[?1;2c"],
    ["Apple's Terminal over SSH", false, XTERM, "\x1b[>1;95;0c\x1b[?1;2c"],
    ["GNU screen under another name", false, XTERM, "\x1b[>83;40900;0c\x1b[?1;2c"],
    ["the Linux console under another name", false, XTERM, "\x1b[?6c"],
    ["a terminal that never answers", false, XTERM, ""],
  ])("asks %s with control strings: %s", ([_, isAsked, environment, replies]) => {
    const { terminal, state } = connect(silent, { environment });
    terminal.feed(Buffer.from(replies));
    expect(["\x1bP", "\x1b_"].map((opening) => state.written.includes(opening))).toEqual([isAsked, isAsked]);
  });

  it("draws afresh over whatever an unknown terminal made of those strings", () => {
    const { terminal } = connect(silent);
    const present = () => terminal.present({ glyphs: "half", picture: PICTURES[0], moving: false });
    const whole = present();
    terminal.feed(Buffer.from("\x1b[?62c"));
    expect(present()).toBe(0);
    terminal.feed(Buffer.from("\x1b[?62c"));
    expect(present()).toBe(whole);
  });

  it.for([
    [true, { offered: true, allowed: true }],
    [false, { offered: false, allowed: false }],
    [undefined, { offered: false, allowed: true }],
  ])("takes tmux's claim to sixel by what is known of the outer terminal: %s", async ([sixel, expected]) => {
    const { terminal } = connect(silent, {
      askTmux: async () => (sixel === undefined ? undefined : { sixel, cell: { width: 16, height: 32 } }),
    });
    terminal.feed(Buffer.from("\x1b[6;32;16t\x1b[>84;0;0c\x1bP>|tmux 3.5a\x1b\\\x1b[?1;2;4c"));
    await vi.advanceTimersByTimeAsync(1);
    expect(terminal.detected).toBe(true);
    expect({
      offered: terminal.traits.glyphSets.includes("sixel"),
      allowed: !terminal.traits.obstacleTo("sixel"),
    }).toEqual(expected);
  });
});

it("takes no pasted text for keys, however slowly it comes, but goes on reading replies", () => {
  const { terminal } = connect({ bytesPerMs: 1000, roundTrip: 1, answers: false });
  const keys = [];
  terminal.on("key", (key) => keys.push(key));
  for (const piece of ["a\x1b[200~quit\r\x1b[C", "\x1b]11;rgb:f/f/f\x07p\x1b", "[201~b"]) {
    terminal.feed(Buffer.from(piece));
    vi.advanceTimersByTime(1000);
  }
  expect([keys, terminal.traits.background]).toEqual([["a", "b"], 0xffffff]);
});

describe("leaving", () => {
  it("restores the screen at once, and ends only when the last reply has come", async () => {
    const session = connect({ bytesPerMs: 200, roundTrip: 300 });
    spin(session, 2);
    const left = vi.fn();
    session.terminal.leave().then(left);
    expect(session.state.written.slice(-60)).toContain("\x1b[?1049l\x1b[?25h");
    await vi.advanceTimersByTimeAsync(290);
    expect(left).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(session.state.freeAt + 301 - performance.now());
    expect(left).toHaveBeenCalled();
    expect(vi.getTimerCount()).toBe(0);
  });

  it("does not wait long for a terminal that never answers", async () => {
    const left = vi.fn();
    connect({ bytesPerMs: 1000, roundTrip: 1, answers: false }).terminal.leave().then(left);
    await vi.advanceTimersByTimeAsync(500);
    expect(left).toHaveBeenCalled();
  });
});
