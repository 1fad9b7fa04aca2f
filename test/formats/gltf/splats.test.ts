import { expect, it } from "vitest";
import { COLOR_ONE } from "../../../src/mesh/splats.js";
import { readFromMemory, rounded } from "../../support/memory-files.js";
import { forMutations, unlessRefused } from "../damaging.js";
import { GltfBuilder } from "./builder.js";

/** One splat that is long in x, and turned a quarter about z. */
function splat(more, { prefix = "KHR_gaussian_splatting:", colorSpace = "srgb_rec709_display" } = {}) {
  const gltf = new GltfBuilder([1, 2, 3]);
  gltf.json.extensionsUsed = ["KHR_gaussian_splatting"];
  Object.assign(gltf.primitive, { mode: 0, extensions: { KHR_gaussian_splatting: { kernel: "ellipse", colorSpace } } });
  for (const [name, values] of Object.entries({ ROTATION: [0, 0, 1, 1], SCALE: [3, 2, 1], ...more })) {
    gltf.primitive.attributes[name === "COLOR_0" ? name : prefix + name] = gltf.accessor(values, values.length);
  }
  return gltf;
}

const GREY = { OPACITY: [0.25], SH_DEGREE_0_COEF_0: [0, 0, 0] };
const FIRST_BAND = Object.fromEntries([0, 1, 2].map((at) => [`SH_DEGREE_1_COEF_${at}`, [0.1, 0, 0]]));

it.for([
  [splat({ ...GREY, ...FIRST_BAND }), 0.5, 1],
  [splat(GREY, { colorSpace: "lin_rec709_display" }), 0.735, 0],
  [splat({ COLOR_0: [0.2, 0, 0, 0.25] }, { prefix: "_" }), 0.2, 0],
])("opens splats with their shape, colour and opacity (%#)", async ([gltf, red, groups]) => {
  const { scene, warnings } = await gltf.read();
  const { covariances, opacities, colors, harmonicGroups } = scene.objects[0].mesh.splats;
  expect([scene.mode, scene.up, harmonicGroups, warnings]).toEqual(["splats", "y", groups, []]);
  expect(rounded([...covariances, ...opacities])).toEqual([4, 0, 0, 9, 0, 1, 0.25]);
  expect(colors[0] / COLOR_ONE).toBeCloseTo(red, 2);
});

it("draws points, and says so, where the splats have no shape", async () => {
  const { scene, warnings } = await splat({ SCALE: [1] }).read();
  expect([scene.objects[0].mesh.primitive, warnings.length]).toEqual(["points", 1]);
});

it("reads changed files soundly or not at all", async () => {
  await forMutations(splat(GREY).glb(), 150, (bytes) => unlessRefused("a.glb", readFromMemory({ "a.glb": bytes })));
});
