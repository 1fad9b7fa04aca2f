import { readFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { expect, it } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { playInput } from "../../src/hosts/listed-input.js";
import { joinInputs } from "../../src/hosts/sequences.js";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { CONTROLS } from "../../src/viewer/controls.js";
import { argumentsFor, quoted } from "../../src/viewer/features/share/command-line.js";
import { Playhead } from "../../src/viewer/frames/playhead.js";
import { frameOptions } from "../../src/viewer/view/render-options.js";
import { RASTTY } from "../support/paths.js";
import { rasttyInPty } from "../support/pty.js";
import { run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { boxObj } from "./scenes.js";
import { steered } from "./steered.js";

const QUIET = { warn() {}, progress() {} };
const part = (name, x) => `o ${name}\nv ${x} 0 0\nv ${x + 1} 0 0\nv ${x} 1 1\nf -3 -2 -1\n`;
const FILES = {
  "box.obj": boxObj([30, 10, 20]),
  "parts.obj": part("-it's $HOME", -2) + part("b", 0) + part("b", 2),
  ...Object.fromEntries([1, 2, 3].map((at) => [`sim/frame_${at}.obj`, boxObj([at, 1, 4 - at])])),
};

it.each([
  ["box.obj", "left left up a w + + S-l right up S-g"],
  ["box.obj", "o u S-u down d - m m S-e b"],
  ["box.obj", "c c ] S-c right x"],
  ["box.obj", "1 c S-c left"],
  ["box.obj", "S-w w w d S-z left down"],
  ["parts.obj", "; S-h S-x S-d"],
  ["parts.obj", "; ; S-i"],
  ["sim", ". . left"],
  ["mirror-ball", ". . . . . . . + right"],
  ["tour", "n n n n n n n . . . left +"],
])("prints options with which render draws %s as it is after: %s", async (name, keys) => {
  const cwd = scratchFolder(FILES);
  const input = /\.obj|sim/.test(name) ? path.join(cwd, name) : name;
  const [source] = await joinInputs(await listInputs([input]), [], {});
  const { live, press, renderer, state } = await steered(await playInput(source, QUIET), {
    background: "transparent",
    aa: 2,
  });
  press(keys);
  const { view } = live;
  const scene = await new Playhead(renderer).seek(live.wantedShot, QUIET);
  const [width, height] = view.caption ? [400, 300] : [96, 72];
  const seen = new Framebuffer(width, height);
  await renderer.draw(scene, orbitCamera(view.orbit), seen, await frameOptions({ ...live.wantedShot, scene }, seen));

  const line = argumentsFor(live.wantedShot, state.settings, CONTROLS).map(quoted).join(" ");
  const command = `"${process.execPath}" "${RASTTY}" render ${name} ${line} --size ${width}x${height} -o out.png`;
  expect(await run("sh", ["-c", command], { cwd })).toMatchObject({ status: 0, stderr: "" });
  const { data } = PNG.sync.read(readFileSync(path.join(cwd, "out.png")));
  // An export draws a caption over the bottom of the picture.
  const bytes = new Uint8Array(seen.pixels.buffer).subarray(0, view.caption ? 4 * width * 150 : undefined);
  const pixels = Array.from({ length: bytes.length / 4 }, (_, at) => 4 * at);
  const differs = (at) =>
    bytes[at + 3] !== data[at + 3] ||
    (bytes[at + 3] === 255 && [0, 1, 2].some((c) => Math.abs(bytes[at + c] - data[at + c]) > 2));
  expect(pixels.filter((at) => bytes[at + 3] === 255).length).toBeGreaterThan(20);
  expect(pixels.filter(differs).length).toBeLessThan(8);
});

it("keeps each option on one row with its value", async () => {
  const session = rasttyInPty(["box.obj", "--spin", "0"], { cwd: scratchFolder(FILES), columns: 32, rows: 12 });
  await session.waitFor("box.obj");
  session.type("4Y");
  await session.waitFor(/^ *--yaw 90 --pitch 0 *\n *--target[ =]\S+/m);
});

it("shows the line in the viewer, and prints it again at the end", async () => {
  const session = rasttyInPty(["box.obj", "--spin", "0"], { cwd: scratchFolder(FILES) });
  await session.waitFor("12 triangles");
  session.type("4Y");
  await session.waitFor("--yaw 90 --pitch 0 --target");
  session.type("q");
  await session.waitFor(/^--yaw 90 --pitch 0 --target/m);
});
