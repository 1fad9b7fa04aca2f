import { expect, it } from "vitest";
import { statedTotals } from "../../../src/formats/gcode/statements.js";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { describeScene } from "../../../src/inspect/info/describe.js";
import { Renderer } from "../../../src/render/renderer.js";
import { openingOrbit, orbitCamera } from "../../../src/scene/orbit.js";
import { layerControls } from "../../../src/viewer/features/layers/controls.js";
import { shotOf } from "../../viewer/views.js";
import { open } from "./lines.js";
import { SLICED } from "./samples.js";

const renderer = new Renderer();

/** The covered pixels of the middle column, in a view that takes in `millimetres` from top to bottom. */
async function thickness(text, pitch, millimetres, options = {}) {
  const { scene } = await open(text);
  const picture = new Framebuffer(100, 100);
  const orbit = openingOrbit(scene, { yaw: 0, pitch, orthographic: true });
  renderer.render(scene, orbitCamera({ ...orbit, zoom: (2 * orbit.radius) / millimetres }), picture, options);
  return picture.pixels.filter((pixel, at) => at % 100 === 50 && pixel !== 0).length;
}

const STATED = ";WIDTH:0.8 / ;HEIGHT:0.3 / G1 Z0.3 / G1 X10 E1";

it.for([
  ["that the slicer states", STATED],
  // A section of 0.8 by 0.3 with round sides is 0.2207 mm², and the filament's is 2.405.
  ["that the flow makes", "G1 Z0.3 / G1 X10 E0.9175"],
])("draws a bead of the size %s, and a little more so that beads meet", async ([, text]) => {
  expect((await thickness(text, Math.PI / 2, 2)) / 50 / 0.8).toBeCloseTo(1.08, 1);
  expect((await thickness(text, 0, 1)) / 100 / 0.3).toBeCloseTo(1.24, 1);
});

it("draws a line where a bead is under a pixel, and in a wireframe", async () => {
  expect(await thickness(STATED, Math.PI / 2, 90)).toBe(1);
  expect(await thickness(STATED, Math.PI / 2, 2, { mode: "wireframe" })).toBe(1);
});

it("leaves no gap in a spiral wall", async () => {
  const turns = Array.from(
    { length: 80 },
    (_, at) => `G1 X${at % 4 < 2 ? 9 : 0} Y${(at + 1) % 4 < 2 ? 0 : 9} Z${0.2 + 0.05 * at} E.3`,
  );
  expect(await thickness(`M83 / G1 Z0.2 / ${turns.join(" / ")}`, 0, 3)).toBe(100);
});

it("draws the same beads in bands of rows", async () => {
  const { scene } = await open(SLICED);
  const [whole, banded] = [new Framebuffer(200, 160), new Framebuffer(200, 160)];
  const camera = orbitCamera(openingOrbit(scene, { zoom: 3 }));
  renderer.render(scene, camera, whole);
  for (let row = 0; row < 160; row += 8) renderer.render(scene, camera, banded, { rows: [row, row + 8] });
  expect(whole.pixels.filter(Boolean).length).toBeGreaterThan(1000);
  expect(whole.pixels.filter((pixel, at) => !pixel !== !banded.pixels[at]).length).toBeLessThan(10);
});

it("has a legend of the features that show", async () => {
  const { scene } = await open(SLICED);
  const legend = (settings) => layerControls.legend(shotOf(settings, scene));
  expect(legend({})).toEqual([
    { text: "outer wall", color: 0xff9a45 },
    { text: "infill", color: 0xd9534a },
  ]);
  expect(legend({ hide: "infill" })).toHaveLength(1);
});

it("describes a print's layers, time and filament", async () => {
  const { scene } = await open(
    `${SLICED}; filament used [mm] = 10.5, 2\n; estimated printing time (normal mode) = 1d 1h 6m 40s\n`,
  );
  expect(describeScene(scene)).toMatchObject({ layers: 3, seconds: 90_400, filament: 12.5 });
});

it.for([
  [";TIME:6666\r\n;Filament used: 1.5m, 0.25m\r\n", 6666, 1750],
  ["; model printing time: 5m 1s; total estimated time: 11m 2s\n; total filament length [mm] : 30.5", 662, 30.5],
  [";   Build time: 1 hour 5 minutes\n;   Filament length: 4500.5 mm (4.50 m)", 3900, 4500.5],
  [";FLAVOR:Griffin\n;EXTRUDER_TRAIN.0.MATERIAL.VOLUME_USED:6379.4\n;PRINT.TIME:90", 90, 1000],
  [";TIME:soon", undefined, undefined],
])("reads the totals in %j", ([text, seconds, filament]) => {
  expect(statedTotals(text)).toEqual({ seconds, filament });
});
