import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { PNG } from "pngjs";
import { expect, it, onTestFinished } from "vitest";
import { fileControls } from "../../../src/hosts/files/controls.js";
import { sourceOf } from "../../../src/hosts/listed-input.js";
import { joinInputs } from "../../../src/hosts/sequences.js";
import { listWithTalks } from "../../../src/hosts/shown-inputs.js";
import { toDegrees } from "../../../src/math/angle.js";
import { Renderer } from "../../../src/render/renderer.js";
import { Controller } from "../../../src/viewer/commands/controller.js";
import { CONTROLS } from "../../../src/viewer/controls.js";
import { Input } from "../../../src/viewer/view/input.js";
import { Script } from "../../../src/viewer/view/script.js";
import { PROJECT } from "../../support/paths.js";
import { rasttyInPty } from "../../support/pty.js";
import { rastty } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";
import { until } from "../../viewer/in-process.js";
import { cubeScene } from "../../viewer/scenes.js";
import { stateOf } from "../../viewer/views.js";

const PAGE_DOWN = "\x1b[6~";
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const VIEWPORT = { width: 80, height: 46, columns: 80, rows: 23 };
const talkOf = (...commands: string[]) =>
  commands.map((command, at) => `## T${at + 1}\n${command && `\`\`\`\nrastty ${command}\n\`\`\`\n`}`).join("\n");

/** A viewer with no terminal. `press` waits for whatever a key opens. */
async function viewerOf(files, args = ["talk.md"], settings = {}) {
  const [folder, renderer] = [scratchFolder(files), new Renderer()];
  const paths = args.map((arg) => (arg in files || arg === "sim" ? path.join(folder, arg) : arg));
  const inputs = await joinInputs(await listWithTalks(paths, { unconfined: true }), paths, settings);
  const state = stateOf({ renderer, sources: inputs.map((input) => sourceOf(input)), settings });
  const controller = new Controller(state, { viewport: VIEWPORT }, [...CONTROLS, ...fileControls()]);
  onTestFinished(() => {
    state.close();
    renderer.dispose();
  });
  const press = async (...keys: string[]) => {
    for (const key of keys) {
      controller.press(key, Number.NaN);
      await state.settled();
      await until(() => !state.playlist.isLoading);
      state.live.showIn(VIEWPORT);
    }
    return state.live.view.caption?.title ?? state.playlist.name;
  };
  await once(state, "tried");
  state.live.showIn(VIEWPORT);
  return { state, press, run: controller.run, talk: path.join(folder, "talk.md") };
}

it("goes through the steps and the inputs and back, and never round, while Tab skips the steps", async () => {
  const { state, press, run } = await viewerOf({ "talk.md": talkOf("cube", "") }, ["talk.md", "lights"]);
  const seen = [];
  for (const key of ["pageup", "pagedown", "pagedown", "pagedown", "pageup", "pageup"]) seen.push(await press(key));
  expect(seen).toEqual(["T1", "T2", "lights", "lights", "T2", "T1"]);
  state.live.advance(1000);
  expect(await press()).toBe("T1");
  await run("next");
  expect(await press()).toBe("T2");
  expect(await press("pageup", "tab")).toBe("lights");
});

it("glides the short way round on one model, and cuts to another", async () => {
  const { state, press } = await viewerOf({ "talk.md": talkOf("cube --yaw 170", "cube --yaw=-170", "torus --yaw 10") });
  const yaw = () => (toDegrees(state.live.shown.orbit.yaw) + 360) % 360;
  await press("pagedown");
  expect(yaw()).toBeCloseTo(170);
  state.live.advance(0.3);
  expect(Math.abs(yaw() - 180)).toBeLessThan(3);
  state.live.advance(5);
  expect(yaw()).toBeCloseTo(190);
  await press("pagedown");
  expect([yaw(), state.live.moving]).toEqual([expect.closeTo(10), false]);
});

it("starts each step's clock, and keeps the user's pause but not a step's", async () => {
  const { state, press } = await viewerOf({ "talk.md": talkOf("mirror", "", "--time 2", "--yaw 9", "--yaw 8") });
  const clock = async (...keys) => {
    await press(...keys);
    state.live.advance(1);
    return state.live.view.time;
  };
  const times = [await clock(), await clock("n"), await clock("n"), await clock("n"), await clock("space", "n")];
  expect(times).toEqual([1, 2, 2, 1, 0]);
});

it("reads one step ahead, and lets go of the models that are further off", async () => {
  const read = [];
  const steps = [..."abcd"].map((name) => {
    const open = async () => read.push(name) && Input.of(cubeScene());
    return { model: { name, open }, settings: {}, caption: { title: name }, seconds: 4 };
  });
  const [renderer, released] = [new Renderer(), []];
  const open = (observer) => new Script(steps, false).open(0, observer);
  const state = stateOf({ renderer, sources: [{ name: "talk", open }], settings: {} });
  state.on("release", (scene) => released.push(scene));
  await once(state, "tried");
  const { scene } = state.live;
  await until(() => read.length === 2);
  for (const index of [1, 2, 1, 0]) await state.playlist.goToStep(index);
  expect(read.join("")).toBe("abcda");
  expect(released[0]).toBe(scene);
  state.close();
  renderer.dispose();
});

it("names a step that cannot be shown, and goes on past it", async () => {
  const { state, press } = await viewerOf({ "talk.md": talkOf("cube", "cube --hide bolt", "torus") });
  expect(await press("pagedown")).toBe("T1");
  expect(state.notices.current.text).toMatch(/^talk\.md:8: .*bolt/);
  expect(await press("pagedown")).toBe("T3");
});

it("stays at its step when it is reloaded, with the user's camera unless the step's view has changed", async () => {
  const text = talkOf("cube", "torus --yaw 10");
  const { state, press, talk } = await viewerOf({ "talk.md": text });
  await press("pagedown", "4");
  const { scene } = state.live;
  const reloaded = async (saved: string) => {
    writeFileSync(talk, saved);
    await state.playlist.open();
    const { caption, orbit } = state.live.view;
    return [caption.title, ...caption.paragraphs, Math.round(toDegrees(orbit.yaw))];
  };
  expect(await reloaded(`## New\n\n${text}Words`)).toEqual(["T2", "Words", 90]);
  expect(await reloaded(text.replace("10", "20"))).toEqual(["T2", 20]);
  expect(state.live.scene).toBe(scene);
});

it("appends the view as a step that opens the same, in the file's own line ends", async () => {
  const text = `\ufeff${talkOf("cube --mode flat")}Last words`.replaceAll("\n", "\r\n");
  const { state, press, talk } = await viewerOf({ "talk.md": text, "it's.obj": TRIANGLE }, ["talk.md", "it's.obj"]);
  await press("4", "+", "S-s");
  const { orbit } = state.live.view;
  await press("tab", "S-s", "tab", "pagedown");
  const saved = readFileSync(talk, "utf8");
  expect(saved.startsWith(`${text}\r\n\r\n## Step 2\r\n`)).toBe(true);
  expect(saved).not.toMatch(/[^\r]\n/);
  expect(state.live.view).toMatchObject({ mode: "flat", orbit: { yaw: expect.closeTo(orbit.yaw) } });
  expect(state.live.view.orbit.radius / state.live.view.orbit.zoom).toBeCloseTo(orbit.radius / orbit.zoom, 3);
  expect(await press("pagedown")).toBe("Step 3");
});

it("appends a sequence by a pattern, and plays it in the step", async () => {
  const frames = Object.fromEntries([1, 2, 3].map((frame) => [`sim/f${frame}.obj`, TRIANGLE]));
  const { state, run, talk } = await viewerOf(frames, ["sim"], { sequence: true });
  await run(`add-step ${talk}`);
  expect(readFileSync(talk, "utf8")).toContain("rastty 'sim/f*.obj' --sequence");
  await run(`open ${talk}`);
  expect(state.live.input.clips).toMatchObject([{ frames: 3 }]);
});

it("adds a comparison as a step that compares the same inputs", async () => {
  const files = { "a.obj": TRIANGLE, "b.obj": TRIANGLE };
  const { state, run, talk } = await viewerOf(files, ["cube", "a.obj", "b.obj"], { sideBySide: true });
  await run(`add-step ${talk}`);
  await run(`open ${talk}`);
  expect(readFileSync(talk, "utf8")).toMatch(/rastty cube a\.obj b\.obj --yaw .*--side-by-side/);
  expect(state.live.scene.members.map(({ name }) => name)).toEqual(["cube", "a.obj", "b.obj"]);
});

it("opens one of a comparison's files as an input of its own", async () => {
  const files = { "a.obj": TRIANGLE, "b.obj": TRIANGLE };
  const { state, run, talk } = await viewerOf(files, ["a.obj", "b.obj"], { overlay: true });
  await run(`open ${path.join(path.dirname(talk), "a.obj")}`);
  expect([state.playlist.name, state.playlist.length]).toEqual(["a.obj", 2]);
});

it("gives the example from start to end with only PageDown", async () => {
  const example = path.join(PROJECT, "examples/demos.md");
  const titles = readFileSync(example, "utf8").match(/(?<=^## ).*/gm);
  const args = ["serve", example, "--present", "--port", "0", "--host-key", "key"];
  const session = rasttyInPty(args, { cwd: scratchFolder() });
  await session.waitFor("comes back here");
  expect(titles).toHaveLength(5);
  for (const [at, title] of titles.entries()) {
    session.type(PAGE_DOWN);
    await session.waitFor(new RegExp(`[▀▄].*${title}.*step ${at + 1}/5`, "s"));
  }
  session.type(PAGE_DOWN);
  await session.waitFor(/this is the end.*step 5\/5/s);
  session.type("q");
  expect(await session.exited).toMatchObject({ exitCode: 0 });
  expect(session.text).not.toContain("warning");
});

it("reloads as it is written, and keeps the last good version through a mistake", async () => {
  const cwd = scratchFolder({ "talk.md": talkOf("cube", "a.obj"), "a.obj": TRIANGLE });
  const session = rasttyInPty(["talk.md", "--watch", "--step", "2"], { cwd });
  await session.waitFor("T2");
  writeFileSync(path.join(cwd, "talk.md"), talkOf("cube --jaw", "a.obj"));
  await session.waitFor(/talk\.md:3: unknown option.*T2/s);
  writeFileSync(path.join(cwd, "talk.md"), `${talkOf("cube", "a.obj")}Red \x1b[31m{bold}`);
  await session.waitFor(/T2\s+Red \ufffd\[31m\{bold\}/);
  writeFileSync(path.join(cwd, "a.obj"), TRIANGLE.replace("v 1", "v 7"));
  await session.waitFor("7 × 1");
});

it("exports a later step without reading the first one's model", async () => {
  const cwd = scratchFolder({ "talk.md": talkOf("bad.obj", "cube"), "bad.obj": "f 1 2 3\n" });
  const { status, stdout, stderr } = await rastty(["render", "talk.md", "--step", "2", "-o", "-"], { cwd });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("T2");
});

it("exports a picture of each step, and a film in which the camera glides", async () => {
  const cwd = scratchFolder({ "talk.md": talkOf("cube --yaw 0", "--yaw 60", "torus --background ff0000") });
  const render = (...args) => rastty(["render", "talk.md", ...args], { cwd });
  expect(await render("-o", "s/%d.png", "--size", "96x96")).toMatchObject({ status: 0, stderr: "" });
  const slides = readdirSync(path.join(cwd, "s")).map((name) => PNG.sync.read(readFileSync(path.join(cwd, "s", name))));
  expect(new Set(slides.map(({ data }) => data.join())).size).toBe(3);
  expect([...slides[2].data.subarray(0, 3)]).toEqual([255, 0, 0]);

  const { stdout } = await render("-o", "-", "--size", "20x8", "--step", "2");
  expect(stripVTControlCharacters(stdout)).toMatch(/^(.*\n){7} {9}T2\n$/);

  await render("-o", "talk.cast", "--fps", "2", "--size", "40x12");
  const frames = readFileSync(path.join(cwd, "talk.cast"), "utf8").trim().split("\n").slice(2, -1).map(JSON.parse);
  const changes = frames.filter(([, , text]) => /[▀▄]/.test(text)).map(([time]) => time);
  expect(changes.slice(0, 2)).toEqual([4.5, 5]);
  expect([changes.at(-1), frames.length + 1]).toEqual([8, 24]);
});
