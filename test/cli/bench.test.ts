import { expect, it } from "vitest";
import { rastty } from "../support/run.js";

const bench = async (line, input) =>
  JSON.parse((await rastty(["bench", "--json", ...line.split(" ")], { input })).stdout);

/** One-sided, facing +z, with its corners on the unit sphere. */
const DIAMOND = "v 1 0 0\nv 0 1 0\nv -1 0 0\nv 0 -1 0\nf 1 2 3 4\n";

it.each([
  [400, 200],
  [300, 310],
])("fits the bounding sphere to 40 degrees of the height at %dx%d", async (width, height) => {
  const timing = await bench(`- --frames 1 --size ${width}x${height}`, DIAMOND);
  // The sphere's outline fills the height, and its centre plane is cos 20° as large.
  const reach = (height / 2) * Math.cos((20 * Math.PI) / 180);
  expect(timing.covered / (2 * reach * reach)).toBeCloseTo(1, 1.7);
  expect(timing).toMatchObject({ triangles: 2, width, height, frames: 1 });
  expect(Math.min(timing.wallMsPerFrame, timing.cpuMsPerFrame)).toBeGreaterThan(0);
});

it("turns the model 2 degrees a frame, counter-clockwise from above, and culls its back", async () => {
  const facingLeft = "v 0 0 1\nv 0 1 0\nv 0 0 -1\nv 0 -1 0\nf 1 2 3 4\n";
  const [front, turned, back] = await Promise.all([
    bench("- --frames 1", DIAMOND),
    bench("- --frames 46", facingLeft),
    bench("- --frames 91", DIAMOND),
  ]);
  expect(turned.covered / front.covered).toBeCloseTo(1, 2);
  expect(back.covered).toBe(0);
});

it("counts what is drawn, not the background", async () => {
  const [plain, backed] = await Promise.all(["", " --background #fff"].map((more) => bench(`cube --frames 2${more}`)));
  expect(backed.covered).toBe(plain.covered);
});

it("says that it does not draw the panes of a drawing", async () => {
  const { stderr } = await rastty(["bench", "cube", "--frames", "1", "--drawing"]);
  expect(stderr).toContain("--drawing has no effect: bench times a single view");
});
