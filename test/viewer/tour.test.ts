import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { THEME } from "../../src/hosts/export/theme.js";
import { decodeImage } from "../../src/image/decode.js";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { Renderer } from "../../src/render/renderer.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { SeparatePose } from "../../src/scene/pose.js";
import { CellGrid } from "../../src/terminal/cells.js";
import { openTour } from "../../src/tour/index.js";
import { writeLettering } from "../../src/viewer/overlay/lettering.js";
import { drawPanes } from "../../src/viewer/view/panes.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { isRestored, KEYS, pixels, settle } from "./screen.js";
import { liveOf, openingView, shotOf } from "./views.js";

const tour = await openTour({ warn() {}, progress() {} });
const stepTitled = (title: string) => tour.steps.find(({ caption }) => caption.title.startsWith(title));
const liveTour = () => liveOf(tour, {});

describe("the tour", () => {
  it("opens on a model whose faces all face outwards", async () => {
    const { stdout } = await rastty(["check", "tour", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ passed: true, flippedTriangles: 0, insideOutShells: 0 });
  });

  it("plays each step by itself in about two minutes, and rests on the last", () => {
    const [live, seen] = [liveTour(), new Set()];
    let seconds = 0;
    for (; live.moving; seconds += 0.25) {
      live.advance(0.25);
      seen.add(live.view.caption);
    }
    expect([...seen]).toEqual(tour.steps.map(({ caption }) => caption));
    expect(Math.abs(seconds - 120)).toBeLessThan(15);
    expect(live.view.mode).toBe("pathtrace");
  });

  it("keeps the user's camera between the steps of one stage, and no further", () => {
    const live = liveTour();
    live.set({ orbit: { ...live.view.orbit, yaw: 2 } });
    live.set({ time: stepTitled("Edges").start });
    expect(live.view.orbit.yaw).toBe(2);
    live.set({ time: stepTitled("Topologies").start });
    expect(live.view.orbit.yaw).toBe(0);
  });

  it("puts a follower at the same step, with the leader's camera", () => {
    const [leader, follower] = [liveTour(), liveTour()];
    leader.set({ time: stepTitled("Shadows").start + 1 });
    leader.set({ orbit: { ...leader.view.orbit, yaw: 2 } });
    follower.set(structuredClone(leader.view));
    expect(follower.scene).toBe(leader.scene);
    expect(follower.view).toEqual(leader.view);
  });

  it("has captions that fit two lines of 80 columns", () => {
    for (const { start } of tour.steps) {
      const shot = shotOf({ time: start }, tour);
      expect(writeLettering(new CellGrid(80, 23), 23, shot, { width: 80, height: 46 }, [])).toBeGreaterThanOrEqual(21);
    }
  });

  it("ends the two orders of a turn and a move where the matrices say", () => {
    const [{ start, scene: stage }, pose] = [stepTitled("Order"), new SeparatePose()];
    stage.pose(start + 5.9, 0, pose);
    const arrows = [...stage.children].map((board) => [...board.children].at(-1));
    const ends = arrows.map((arrow) => pose.transformOf(arrow).parts.position.map((value) => Math.round(value) + 0));
    expect(ends).toEqual([
      [3, 0, 0],
      [0, 0, -3],
    ]);
  });

  it("draws a mesh that only its animation fills", () => {
    const { start, scene: stage } = stepTitled("Topologies");
    const [view, picture] = [openingView({ time: start + 7 }, tour), new Framebuffer(40, 20)];
    new Renderer().render(stage, orbitCamera(view.orbit), picture, { time: view.time, background: "transparent" });
    expect(picture.pixels.filter(Boolean).length).toBeGreaterThan(40);
  });

  it("draws each pane in its own mode", async () => {
    const { start, scene: stage } = stepTitled("Shading");
    const [view, renderer, picture] = [openingView({ time: start }, tour), new Renderer(), new Framebuffer(90, 30)];
    const draw = async (pane, options) => renderer.render(stage, orbitCamera(view.orbit), pane, options);
    await drawPanes(view, picture, {}, draw);
    for (const [index, mode] of ["flat", "gouraud", "phong"].entries()) {
      const alone = new Framebuffer(30, 30);
      await draw(alone, { mode });
      expect(picture.pixels.filter((_, at) => Math.floor((at % 90) / 30) === index)).toEqual(alone.pixels);
    }
  });

  it("can be paused, turned and stepped both ways in a terminal", async () => {
    const session = rasttyInPty(["tour"]);
    await session.waitFor("A 3D model starts");
    await settle(session, "Nnn ");
    expect(session.text).toMatch(/Edges\..*\n.*step 2\/20/);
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
