import { PassThrough } from "node:stream";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import blessed from "blessed";
import { expect, it, onTestFinished, vi } from "vitest";
import { Renderer } from "../../src/render/renderer.js";
import { sceneBox } from "../../src/widget.js";
import { PROJECT } from "../support/paths.js";
import { PtySession } from "../support/pty.js";
import { readProjectFile } from "../support/sources.js";
import { until } from "../viewer/in-process.js";
import { cubeScene } from "../viewer/scenes.js";
import { isRestored, KEYS, outline, pixels } from "../viewer/screen.js";

const example = /```js\n(.*?)```/s.exec(readProjectFile("docs/viewing.md"))[1];

/**
 * Runs code such as the manual's example, which in the project's folder finds the package by its own name. The shell
 * keeps the pseudo-terminal open afterwards, since its last output can be lost when it closes.
 */
const dashboard = (code: string, env?: NodeJS.ProcessEnv) =>
  new PtySession(
    "sh",
    ["-c", '"$0" --input-type=module -e "$1"; echo "status $?"; read done', process.execPath, code],
    {
      cwd: PROJECT,
      env: { TERM: "xterm", ...env },
    },
  );
const still = (more: string) => example.replace("scene, width", "scene, settings: { spin: 0 }, width") + more;
const colors = (session: PtySession) =>
  pixels(session)
    .flat()
    .filter((color) => color !== undefined);

/** The picture, once all of it has arrived. */
async function stillPicture(session: PtySession) {
  await session.waitFor(() => outline(session).area > 300);
  for (let before = -1; before !== session.bytes.length; await sleep(300)) before = session.bytes.length;
  return pixels(session).join();
}

it("spins in truecolor inside its border, and ends with its screen", async () => {
  const session = dashboard(example);
  await session.waitFor(() => session.text.includes("The rest of the dashboard") && outline(session).area > 300);
  const first = pixels(session).join();
  await session.waitFor(() => pixels(session).join() !== first);
  expect(Math.max(...colors(session))).toBeGreaterThan(255);
  expect([outline(session).left > 0, outline(session).right < 39]).toEqual([true, true]);
  expect(session.cell(39, 12)).toEqual({ character: "│", foreground: undefined, background: undefined });
  session.type("q");
  await session.waitFor("status 0");
  expect(isRestored(session)).toBe(true);
});

it("keeps to the palette where the terminal has no truecolor", async () => {
  const session = dashboard(example, { COLORTERM: undefined });
  await session.waitFor(() => outline(session).area > 300);
  expect(Math.max(...colors(session))).toBeLessThan(256);
});

it("is covered by other elements, even their spaces, and comes back from under them", async () => {
  const session = dashboard(
    still(`
    const cover = blessed.box({ parent: screen, width: "50%", content: "covered", hidden: true });
    screen.key("z", () => { cover.toggle(); screen.render(); });`),
  );
  const before = await stillPicture(session);
  session.type("z");
  await session.waitFor(() => session.text.includes("covered") && outline(session).area === 0);
  session.type("z");
  await session.waitFor(() => pixels(session).join() === before);
});

it.each([
  ["an arrow", KEYS.up],
  ["a drag", "\x1b[<0;20;12M"],
  ["a change by the program", "z"],
])("follows %s", async (_, input) => {
  const session = dashboard(
    still(`
    screen.key("z", () => { scene.objects[0].transform.set({ scale: [1, 0.2, 1] }); box.refresh(); });
    box.once("mousedown", () => { box.setLabel("held"); screen.render(); });`),
  );
  const before = await stillPicture(session);
  session.type(input);
  if (input.endsWith("M")) {
    await session.waitFor("held");
    expect(pixels(session).join()).toBe(before);
    session.type("\x1b[<32;20;10M");
  }
  await session.waitFor(() => pixels(session).join() !== before && outline(session).area > 50);
});

function offscreenBox(options) {
  const output = Object.assign(new PassThrough().resume(), { columns: 20, rows: 10, isTTY: true });
  const screen = blessed.screen({ input: new PassThrough(), output, terminal: "xterm" });
  onTestFinished(() => screen.destroy());
  const box = sceneBox({ parent: screen, ...options });
  screen.render();
  return box;
}

it("draws the program's own scenes, again on refresh, and leaves them in a shared renderer", async () => {
  const [renderer, scene, next] = [new Renderer(), cubeScene(), cubeScene()];
  const [draw, forget] = [vi.spyOn(renderer, "draw"), vi.spyOn(renderer, "forget")];
  const box = offscreenBox({ scene, renderer, settings: { colorBy: "height", spin: 0 } });
  await until(() => draw.mock.calls.length === 1);
  scene.add(cubeScene().objects[0]);
  box.refresh();
  await until(() => draw.mock.calls.length === 2);
  box.setScene(next);
  await until(() => draw.mock.calls.length === 3);
  box.destroy();
  await setImmediate();
  expect(draw.mock.calls.map(([drawn]) => [scene, next].indexOf(drawn))).toEqual([0, 0, 1]);
  expect([draw.mock.lastCall[3].colorBy, forget.mock.calls]).toEqual(["height", []]);
});

it.each([256, "256"])("keeps to the palette with the color %j, as view does", async (color) => {
  const box = offscreenBox({ scene: cubeScene(), settings: { color, spin: 0 } });
  const characters = () => box.screen.lines.flatMap((line) => line.map(([, character]) => character)).join("");
  await until(() => characters().includes("▀"));
  expect(new Set(characters().match(/(?<=\[[34]8;)\d/g))).toEqual(new Set(["5"]));
});

it("refuses at once a setting that does not suit the scene", () => {
  expect(() => offscreenBox({ scene: cubeScene(), settings: { colorBy: "heat" } })).toThrow('no property "heat"');
});
