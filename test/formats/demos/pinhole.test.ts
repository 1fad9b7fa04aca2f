import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { demoScenes } from "../../../src/formats/demos/index.js";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { encodePpm } from "../../../src/image/ppm.js";
import { Renderer } from "../../../src/render/renderer.js";
import { openingOrbit, orbitCamera } from "../../../src/scene/orbit.js";
import { hasShared, sharedPath } from "../../support/paths.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** The whole pinhole renderer, with nothing from the library. */
function referenceFrame(degrees) {
  const [a, b] = [Math.PI / 6, (degrees * Math.PI) / 180];
  const corners = "+-+ +++ -++ --+ +-- ++- -+- ---".split(" ").map((signs) => {
    let [x, y, z] = [...signs].map((sign) => Number(`${sign}100`));
    [x, z] = [x * Math.cos(a) + z * Math.sin(a), -x * Math.sin(a) + z * Math.cos(a)];
    [y, z] = [y * Math.cos(b) - z * Math.sin(b), y * Math.sin(b) + z * Math.cos(b) + 500];
    return [x, y].map((along) => Math.trunc((((200 * along) / z + 100) / 200) * 512));
  });
  const pixels = Buffer.alloc(512 * 512 * 3, 255);
  for (const [from, to] of "01 12 23 30 45 56 67 47 04 15 26 37".split(" ")) {
    let [row, column] = corners[from];
    const [lastRow, lastColumn] = corners[to];
    const [dRow, dColumn] = [Math.abs(lastRow - row), Math.abs(lastColumn - column)];
    for (let error = dRow - dColumn; ; ) {
      pixels.fill(0, 3 * (512 * row + column), 3 * (512 * row + column + 1));
      if (row === lastRow && column === lastColumn) break;
      const doubled = 2 * error;
      if (doubled > -dColumn) [error, row] = [error - dColumn, row + Math.sign(lastRow - corners[from][0])];
      if (doubled < dRow) [error, column] = [error + dRow, column + Math.sign(lastColumn - corners[from][1])];
    }
  }
  return Buffer.concat([Buffer.from("P6\n512 512\n255\n"), pixels]);
}

const expected = Array.from({ length: 360 }, (_, frame) => sha256(referenceFrame(frame)));

it("draws all 360 frames as the plain reference does", async () => {
  const { open, preset } = demoScenes.find(({ name }) => name === "pinhole");
  const [scene, renderer, picture] = [await open(), new Renderer(), new Framebuffer(...preset.size)];
  const camera = orbitCamera(openingOrbit(scene));
  const hashes = expected.map((_, frame) => {
    scene.pose(frame / preset.fps);
    renderer.render(scene, camera, picture, preset.render);
    return sha256(encodePpm(picture));
  });
  renderer.dispose();
  expect(hashes).toEqual(expected);
});

it.skipIf(!hasShared)("has a reference that gives the published hashes", () => {
  expect(expected).toEqual(readFileSync(sharedPath("pinhole.sha256"), "utf8").match(/^\w{64}/gm));
});
