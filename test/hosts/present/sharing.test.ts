import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import ssh2 from "ssh2";
import { expect, it, onTestFinished, vi } from "vitest";
import { listInputs } from "../../../src/hosts/inputs.js";
import { framedFor } from "../../../src/hosts/present/framing.js";
import { Presentation } from "../../../src/hosts/present/presentation.js";
import { Exhibit } from "../../../src/hosts/ssh/exhibit.js";
import { SharedCompression } from "../../../src/hosts/ssh/transport/shared-compression.js";
import { Turns } from "../../../src/hosts/ssh/turns.js";
import { Visit } from "../../../src/hosts/ssh/visit.js";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { Renderer } from "../../../src/render/renderer.js";
import { openingOrbit, orbitCamera } from "../../../src/scene/orbit.js";
import { Broadcast } from "../../../src/terminal/broadcast.js";
import { CellGrid } from "../../../src/terminal/cells.js";
import { Emulator } from "../../terminal/emulator.js";
import { open, until } from "../../viewer/in-process.js";
import { logIn } from "../ssh/clients.js";

const UNSEEN = { warn() {}, progress() {} };

it("draws once for one window, shares the bytes where colours agree, and waits for the transport but for no follower", async () => {
  const renderer = new Renderer();
  const exhibit = new Exhibit(renderer, { spin: 0 });
  await exhibit.add((await listInputs(["cube"]))[0], UNSEEN);
  const presentation = new Presentation(exhibit);
  const { state } = open(renderer, exhibit.stateOptions.sources, {}, { spin: 0 });
  presentation.lead(state);
  const turns = new Turns();
  const [ana, bo, plain, stuck] = ["truecolor", "truecolor", "", "truecolor"].map((COLORTERM) => {
    const arrival = { window: { columns: 60, rows: 20 }, environment: { TERM: "xterm-256color", COLORTERM } };
    const frames = [];
    const send = ({ bytes }) => Buffer.from(bytes).includes("?2026h") && frames.push(bytes);
    const visit = new Visit({ exhibit, presentation, idleTimeout: 0 }, arrival, turns, send);
    onTestFinished(() => visit.handle({ type: "drop" }));
    return { visit, frames };
  });
  const shows = ({ frames }, text) => frames.some((bytes) => Buffer.from(bytes).includes(text));
  await until(() => shows(ana, "cube"));
  stuck.visit.handle({ type: "flow", isBlocked: true });

  const draw = vi.spyOn(renderer, "draw");
  state.live.set({ mode: "depth" });
  await until(() => [ana, bo, plain].every((follower) => shows(follower, "depth")));
  const targets = draw.mock.calls.map(([, , target]) => target).filter(({ width }) => width === 60);
  expect(new Set(targets).size).toBe(1);
  expect(bo.frames.at(-1)).toBe(ana.frames.at(-1));
  expect(plain.frames.at(-1)).not.toEqual(ana.frames.at(-1));
  expect(shows(stuck, "depth")).toBe(false);
  stuck.visit.handle({ type: "flow", isBlocked: false });
  await until(() => shows(stuck, "depth"));

  presentation.backlog.onOutput();
  await until(() => presentation.backlog.isLong);
  state.live.set({ mode: "normals" });
  await sleep(300);
  expect(shows(ana, "normals")).toBe(false);
  presentation.backlog.onReceipt();
  await until(() => shows(ana, "normals"));
});

it("brings a terminal that skips any frames to the very screen of one that takes them all", async () => {
  const [columns, rows] = [14, 2];
  const pixel = fc.constantFrom(0, 0xff808080, 0xff818280, 0xff868080, 0xff2040c0);
  const pixels = fc.array(pixel, { minLength: 2 * columns * rows, maxLength: 2 * columns * rows });
  const step = fc.record({ pixels, text: fc.constantFrom("", "a漢b"), takes: fc.boolean(), isRough: fc.boolean() });
  const property = fc.asyncProperty(fc.array(step, { minLength: 1 }), async (steps) => {
    const broadcast = new Broadcast();
    const [steady, fitful] = [0, 1].map(() => ({ emulator: new Emulator(columns, rows), shown: undefined }));
    const receive = async (terminal, isRough) => {
      const budget = isRough ? 60 : Number.POSITIVE_INFINITY;
      const { bytes, shown } = broadcast.update({ glyphs: "half", depth: "truecolor", budget }, terminal.shown);
      terminal.shown = shown;
      await terminal.emulator.write(bytes);
    };
    for (const { pixels, text, takes, isRough } of steps) {
      const [picture, overlay] = [new Framebuffer(columns, 2 * rows), new CellGrid(columns, rows)];
      picture.pixels.set(pixels);
      overlay.write(3, 1, text);
      broadcast.frame = { picture, overlay, moving: true };
      await receive(steady, false);
      if (takes) await receive(fitful, isRough);
    }
    await receive(fitful, false);
    const halves = ({ emulator }) =>
      Array.from({ length: columns * rows }, (_, at) => {
        const { character, foreground, background } = emulator.cell(at % columns, Math.floor(at / columns));
        const isText = /[a漢b]/.test(character);
        return isText
          ? character
          : [..."▀▄"].map((half) => ([half, "█"].includes(character) ? foreground : background));
      });
    expect(halves(fitful)).toEqual(halves(steady));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it("shows in any window every corner of the model that the presenter sees, from the same place", async () => {
  const scene = await (await listInputs(["cube"]))[0].open(UNSEEN);
  const { min, max } = scene.extent.box;
  const corners = Array.from({ length: 8 }, (_, bits) =>
    min.map((low, axis) => ((bits >> axis) & 1 ? max[axis] : low)),
  );
  const viewport = fc.record({ width: fc.integer({ min: 10, max: 400 }), height: fc.integer({ min: 10, max: 240 }) });
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const target = fc.tuple(between(-1, 1), between(-1, 1), between(-1, 1));
  const choices = fc.record({ yaw: between(0, 7), zoom: between(0.3, 4), target, orthographic: fc.boolean() });
  const property = fc.property(viewport, viewport, choices, (presenters, window, chosen) => {
    const orbit = openingOrbit(scene, chosen);
    const [theirs, own] = [orbitCamera(orbit), orbitCamera(framedFor(window, orbit, presenters, scene))];
    const sees = (camera, { width, height }, point, slack) => {
      const [x, y, depth] = camera.project(point, { width, height });
      return depth > 0 && x >= -slack && x <= width + slack && y >= -slack && y <= height + slack;
    };
    expect(own.distance).toBeCloseTo(theirs.distance, 6);
    for (const corner of corners.filter((each) => sees(theirs, presenters, each, 0))) {
      expect(sees(own, window, corner, 1e-6)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("takes the place of ssh2's compressor, with packets that every client can read", async () => {
  const compression = new SharedCompression();
  const text = "the same frame ".repeat(10_000);
  const served = [];
  const hostKeys = [ssh2.utils.generateKeyPairSync("ed25519").private];
  const server = new ssh2.Server({ hostKeys, algorithms: { compress: ["zlib@openssh.com"] } }, (client) => {
    client
      .on("error", () => {})
      .on("authentication", (context) => context.accept())
      .on("ready", () => served.push(compression.serve(client)))
      .on("session", (accept) => accept().on("exec", (start) => start().end(text)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  for (const _ of [1, 2]) {
    const client = await logIn(server.address().port);
    const channel = await new Promise((resolve) => client.exec("", (_, opened) => resolve(opened)));
    let received = "";
    await once(
      channel.on("data", (data) => (received += data)),
      "end",
    );
    expect(received).toBe(text);
    client.destroy();
  }
  expect(served).toEqual([true, true]);
});

it("draws one sharp picture for the followers that have pixels, and takes it away when the view moves", async () => {
  const renderer = new Renderer();
  const exhibit = new Exhibit(renderer, { spin: 0 });
  await exhibit.add((await listInputs(["cube"]))[0], UNSEEN);
  const presentation = new Presentation(exhibit);
  const { state } = open(renderer, exhibit.stateOptions.sources, {}, { spin: 0 });
  presentation.lead(state);
  const turns = new Turns();
  const draw = vi.spyOn(renderer, "draw");
  const [ana, bo, plain] = [true, true, false].map((hasKitty) => {
    const arrival = { window: { columns: 30, rows: 10 }, environment: { COLORTERM: "truecolor" } };
    const seen = { text: "" };
    const answers = { "\x1b[5n": "\x1b[0n", "i=31": hasKitty ? "\x1b_Gi=31;OK\x1b\\" : "", "\x1b[c": "\x1b[?62c" };
    const send = ({ bytes }) => {
      const text = Buffer.from(bytes).toString();
      const replies = Object.entries(answers).map(([query, reply]) => (text.includes(query) ? reply : ""));
      seen.text += text;
      setImmediate(() => visit.handle({ type: "input", bytes: Buffer.from(replies.join("")) }));
    };
    const visit = new Visit({ exhibit, presentation, idleTimeout: 0 }, arrival, turns, send);
    onTestFinished(() => visit.handle({ type: "drop" }));
    return seen;
  });
  const count = ({ text }, action) => text.split(`a=${action}`).length - 1;
  await until(() => count(ana, "T") > 0 && count(bo, "T") > 0);
  expect(new Set(draw.mock.calls.map(([, , target]) => target).filter(({ width }) => width === 300)).size).toBe(1);
  expect(count(plain, "T")).toBe(0);
  state.live.set({ spin: 1 });
  await until(() => count(ana, "d") === count(ana, "T") && count(bo, "d") === count(bo, "T"));
});
