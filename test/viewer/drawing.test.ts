import { expect, it } from "vitest";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { Renderer } from "../../src/render/renderer.js";
import { marksOf } from "../../src/viewer/overlay/lettering.js";
import { drawPanes, placePanes } from "../../src/viewer/view/panes.js";
import { assembly } from "../support/assembly.js";
import { box } from "../support/solids.js";
import { shotOf } from "./views.js";

const scene = Object.assign(assembly({ block: box([5, 5, 5], [45, 25, 15]) }), {
  up: "z",
  provenance: { format: "", unit: "mm" },
});
const shot = shotOf({ drawing: true, outline: false, aa: 1 }, scene);
const [renderer, size] = [new Renderer(), { width: 400, height: 300 }];

async function drawn(picture, options = {}) {
  await drawPanes(shot, picture, { options }, async (frame, own) => renderer.render(...frame, own));
  return picture;
}

it("draws the views at one scale, in line with each other", async () => {
  const picture = await drawn(new Framebuffer(size.width, size.height));
  const [top, , front, right] = placePanes(shot, size).map(({ corner, viewport }) => {
    const [xs, ys] = [[], []];
    for (let y = corner[1]; y < corner[1] + viewport.height; y++) {
      for (let x = corner[0]; x < corner[0] + viewport.width; x++) {
        const [red, , blue, alpha] = picture.pixelAt(x, y);
        if (alpha > 0 && blue - red < 100) [xs[xs.length], ys[ys.length]] = [x, y];
      }
    }
    const [left, upper] = [Math.min(...xs), Math.min(...ys)];
    return { left, upper, width: Math.max(...xs) + 1 - left, height: Math.max(...ys) + 1 - upper };
  });
  const scale = front.width / 40;
  const sides = [front.height, top.width, top.height, right.width, right.height];
  expect(sides.map((side) => Math.round(side / scale))).toEqual([10, 40, 20, 20, 10]);
  expect([top.left, right.upper]).toEqual([front.left, front.upper]);
});

it("gives the overall dimensions with their unit", async () => {
  await drawn(new Framebuffer(8, 6));
  const texts = marksOf(shot, size, []).map(({ text }) => text);
  expect(texts).toEqual(["20 mm", "top", "isometric", "40 mm", "10 mm", "front", "20 mm", "right"]);
});

it("draws the same in bands of rows as all at once", async () => {
  const [whole, banded] = [await drawn(new Framebuffer(80, 48)), new Framebuffer(80, 48)];
  for (let row = 0; row < 48; row += 16) await drawn(banded, { rows: [row, row + 16] });
  expect(banded.pixels).toEqual(whole.pixels);
});
