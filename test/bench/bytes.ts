// What a spinning model's frames cost to encode and send: npm run bench:bytes -- INPUT...

import { constants, deflateRawSync } from "node:zlib";
import { listInputs } from "../../src/hosts/inputs.js";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { toRadians } from "../../src/math/angle.js";
import { Renderer } from "../../src/render/renderer.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { pictureSize } from "../../src/terminal/glyph-sets.js";
import { ASK_STATUS, LEAST_TOLERANCE } from "../../src/terminal/pacer.js";
import { Screen } from "../../src/terminal/pixels/index.js";
import { fittedOrbit } from "../../src/viewer/view/fit.js";
import { sceneOptions } from "../../src/viewer/view/render-options.js";
import { shotOf } from "../viewer/views.js";

const [columns, rows] = [200, 50];
/** One turn at 45 degrees a second and 30 frames a second. */
const FRAMES = 240;
/** A frame's share of 1 Mbit/s. */
const THIN_BUDGET = 4400;
const CASES = [
  ["half", "truecolor", 0],
  ["half", "truecolor", LEAST_TOLERANCE],
  ["half", "truecolor", LEAST_TOLERANCE, THIN_BUDGET],
  ["half", "256", 0],
  ...["quadrant", "sextant", "braille", "ascii"].map((glyphs) => [glyphs, "truecolor", LEAST_TOLERANCE]),
];
const ZLIB_WINDOW = 32_768;

const renderer = new Renderer();
const table = [];
for (const input of await listInputs(process.argv.slice(2))) {
  const scene = await input.open({ warn: console.warn, progress() {} });
  const shot = shotOf({}, scene);
  const { view } = shot;
  for (const [glyphs, depth, tolerance, budget] of CASES) {
    const { width, height, pixelAspect } = pictureSize(glyphs, columns, rows - 1);
    const [picture, screen] = [new Framebuffer(width, height), new Screen()];
    const orbit = view.fills ? fittedOrbit(shot, { width, height, pixelAspect }, {}, { turning: true }) : view.orbit;
    const frames = [];
    let [history, compressed] = [Buffer.alloc(1), 0];
    for (let frame = 0; frame < FRAMES; frame++) {
      const camera = orbitCamera({ ...orbit, yaw: orbit.yaw + toRadians((360 * frame) / FRAMES) });
      renderer.render(scene, camera, picture, { ...sceneOptions(shot), pixelAspect });
      const start = performance.now();
      const bytes = screen.update(
        { columns, rows, glyphs, depth, picture, background: 0, tolerance, budget },
        ASK_STATUS,
      );
      frames.push({ ms: performance.now() - start, bytes: bytes.length });
      compressed += deflateRawSync(bytes, { dictionary: history, finishFlush: constants.Z_PARTIAL_FLUSH }).length;
      history = Buffer.concat([history, bytes]).subarray(-ZLIB_WINDOW);
    }
    table.push({
      input: input.name,
      glyphs,
      depth,
      tolerance,
      budget,
      "first frame": frames[0].bytes,
      "bytes a frame": Math.round(frames.reduce((sum, { bytes }) => sum + bytes, 0) / FRAMES),
      "with zlib": Math.round(compressed / FRAMES),
      "median ms": +frames
        .map(({ ms }) => ms)
        .sort((a, b) => a - b)
        [FRAMES / 2].toFixed(2),
    });
  }
}
renderer.dispose();
console.log(`${columns}x${rows} cells, ${360 / FRAMES} degrees a frame; the time is from framebuffer to bytes.`);
console.table(table);
