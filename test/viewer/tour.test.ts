import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { THEME } from "../../src/hosts/export/theme.js";
import { listInputs } from "../../src/hosts/inputs.js";
import { Presentation } from "../../src/hosts/present/presentation.js";
import { Exhibit } from "../../src/hosts/ssh/exhibit.js";
import { decodeImage } from "../../src/image/decode.js";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { Renderer } from "../../src/render/renderer.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { SeparatePose } from "../../src/scene/pose.js";
import { CellGrid } from "../../src/terminal/cells.js";
import { openTour } from "../../src/tour/index.js";
import { writeLettering } from "../../src/viewer/overlay/lettering.js";
import { captionLines } from "../../src/viewer/text/caption.js";
import { drawPanes } from "../../src/viewer/view/panes.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { isRestored, KEYS, pixels, settle } from "./screen.js";
import { steered } from "./steered.js";
import { shotOf } from "./views.js";

const QUIET = { warn() {}, progress() {} };
const tour = await openTour(QUIET);
const indexOf = (title: string) => tour.steps.findIndex(({ caption }) => caption.title.startsWith(title));
const shotAt = async (title: string, time = 0) => shotOf({ step: 1, time }, await tour.openStep(indexOf(title), QUIET));

describe("the tour", () => {
  it("opens on a model whose faces all face outwards", async () => {
    const { stdout } = await rastty(["check", "tour", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ passed: true, flippedTriangles: 0, insideOutShells: 0 });
  });

  it("plays each step by itself in about two minutes, and rests on the last", async () => {
    const [{ live, state }, seen] = [await steered(tour), new Set()];
    let seconds = 0;
    for (; live.moving; seconds += 0.5) {
      const ended = live.view.time + 0.5 >= live.input.endsAt && once(state, "tried");
      live.advance(0.5);
      await ended;
      seen.add(live.view.caption);
    }
    expect([...seen]).toEqual(tour.steps.map(({ caption }) => caption));
    expect(Math.abs(seconds - 120)).toBeLessThan(20);
    expect(live.view.mode).toBe("pathtrace");
  });

  it("waits for a presenter, whose pause outlasts the step", async () => {
    const exhibit = new Exhibit(new Renderer(), {});
    await exhibit.add((await listInputs(["tour"]))[0], QUIET);
    new Presentation(exhibit);
    const { live, state, press, controller } = await steered(await exhibit.stateOptions.sources[0].open(QUIET));
    live.advance(600);
    expect([state.playlist.isLoading, live.input.index]).toEqual([false, 0]);
    press("space");
    await controller.run("next");
    expect(live.view).toMatchObject({ caption: { title: "Edges." }, paused: true });
  });

  it("keeps the user's camera between the steps of one stage, and no further", async () => {
    const { live, state } = await steered(tour);
    live.set({ orbit: { ...live.view.orbit, yaw: 2 } });
    await state.playlist.goToStep(indexOf("Edges"));
    expect(live.view.orbit.yaw).toBe(2);
    await state.playlist.goToStep(indexOf("Topologies"));
    expect(live.view.orbit.yaw).toBe(0);
  });

  it("has captions that fit two lines of 80 columns", () => {
    expect(tour.steps.filter(({ caption }) => captionLines(caption, 80).length > 2)).toEqual([]);
  });

  it("shows the lamp wherever a caption speaks of it, with a label that no theme can change", async () => {
    const steps = tour.steps.filter(({ caption }) => caption.text.includes("lamp"));
    expect(steps).toHaveLength(3);
    for (const { caption } of steps) {
      const cells = new CellGrid(80, 23);
      writeLettering(cells, 23, await shotAt(caption.title, 1), { width: 80, height: 46 }, []);
      const at = String.fromCodePoint(...cells.glyphs.subarray(0, 80 * 20)).indexOf("lamp");
      expect([cells.foregrounds[at], cells.backgrounds[at]]).toEqual([0xffffff, 0x14122b]);
    }
  });

  it("ends the two orders of a turn and a move where the matrices say", async () => {
    const [{ scene: stage }, pose] = [await shotAt("Order"), new SeparatePose()];
    stage.pose(60, 0, pose);
    const arrows = [...stage.children].map((board) => [...board.children].at(-1));
    const ends = arrows.map((arrow) => pose.transformOf(arrow).parts.position.map((value) => Math.round(value) + 0));
    expect(ends).toEqual([
      [3, 0, 0],
      [0, 0, -3],
    ]);
  });

  it("draws a mesh that only its animation fills", async () => {
    const [{ scene: stage, view }, picture] = [await shotAt("Topologies", 7), new Framebuffer(40, 20)];
    new Renderer().render(stage, orbitCamera(view.orbit), picture, { time: view.time, background: "transparent" });
    expect(picture.pixels.filter(Boolean).length).toBeGreaterThan(40);
  });

  it("draws each pane in its own mode", async () => {
    const shot = await shotAt("Shading");
    const [renderer, picture] = [new Renderer(), new Framebuffer(90, 30)];
    const draw = async (frame, options) => renderer.render(...frame, options);
    await drawPanes(shot, picture, {}, draw);
    for (const [index, mode] of ["flat", "gouraud", "phong"].entries()) {
      const alone = new Framebuffer(30, 30);
      await drawPanes({ ...shot, view: { ...shot.view, paneModes: undefined, mode } }, alone, {}, draw);
      expect(picture.pixels.filter((_, at) => Math.floor((at % 90) / 30) === index)).toEqual(alone.pixels);
    }
  });

  it("can be paused, turned and stepped both ways in a terminal", async () => {
    const session = rasttyInPty(["tour"]);
    await session.waitFor("A 3D model starts");
    await settle(session, "Nn ");
    expect(session.text).toMatch(/Edges\..*\n.*step 2\/22/);
    const before = pixels(session);
    await settle(session, KEYS.left);
    expect(pixels(session)).not.toEqual(before);
    session.type("\x1b[5~");
    await session.waitFor("Points.");
    session.type("q");
    expect(await session.exited).toMatchObject({ exitCode: 0 });
    expect(isRestored(session)).toBe(true);
  });

  it("exports its captions: as text in a recording, and as dots in a picture", async () => {
    const cwd = scratchFolder();
    await rastty(["render", "tour", "-o", "tour.cast", "--fps", "0.25", "--samples", "1"], { cwd });
    const events = readFileSync(join(cwd, "tour.cast"), "utf8").trim().split("\n").slice(1).map(JSON.parse);
    const emulator = new (await import("@xterm/headless")).default.Terminal({ allowProposedApi: true });
    let shown = "";
    for (const [, , bytes] of events) {
      await new Promise((written) => emulator.write(bytes, written));
      shown += [22, 23].map((row) => emulator.buffer.active.getLine(row).translateToString()).join();
    }
    for (const { caption } of tour.steps) expect(shown).toContain(caption.title);

    await rastty(["render", "tour", "-o", "tour.png"], { cwd });
    const { data, width } = await decodeImage(readFileSync(join(cwd, "tour.png")));
    const blues = data.subarray(-4 * 24 * width).filter((_, at) => at % 4 === 2);
    expect(blues.filter((blue) => Math.abs(blue - (THEME.foreground & 255)) < 10).length).toBeGreaterThan(500);
  });
});

describe("the first minute", () => {
  it("hints at the keys until one is pressed, names each mode, and gives the size when still", async () => {
    const session = rasttyInPty([]);
    await session.waitFor(/arrows turn.* m .*Tab.*tour/);
    session.type(" m");
    await session.waitFor("gouraud: lit at the vertices");
    await settle(session);
    expect(session.text).not.toContain("arrows turn");
    expect(session.lines.at(-1)).toContain("2 × 2 × 2");
  });
});
