import { expect, it } from "vitest";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { Renderer } from "../../../src/render/renderer.js";
import { Camera } from "../../../src/scene/camera.js";
import { dataUri, GltfBuilder } from "./builder.js";

const flat = (pbrMetallicRoughness) => ({ pbrMetallicRoughness, extensions: { KHR_materials_unlit: {} } });

/** Red; green by a colour; and blue by the second set of texture coordinates. The last variant changes nothing. */
function product() {
  const gltf = new GltfBuilder();
  const mappings = [1, 2].map((material) => ({ material, variants: [material - 1] }));
  Object.assign(gltf.primitive, { material: 0, extensions: { KHR_materials_variants: { mappings } } });
  gltf.primitive.attributes.TEXCOORD_0 = gltf.accessor(Array(6).fill(0.25), 2);
  gltf.primitive.attributes.TEXCOORD_1 = gltf.accessor(Array(6).fill(0.75), 2);
  Object.assign(gltf.json, {
    extensionsUsed: ["KHR_materials_variants"],
    extensions: { KHR_materials_variants: { variants: ["moss", "sky", "same"].map((name) => ({ name })) } },
    images: [{ uri: dataUri("P3 2 1 255 255 0 0 0 0 255") }],
    textures: [{ source: 0 }],
    materials: [
      flat({ baseColorTexture: { index: 0 } }),
      flat({ baseColorFactor: [0, 1, 0, 1] }),
      flat({ baseColorTexture: { index: 0, texCoord: 1 } }),
    ],
  });
  return gltf;
}

it("draws each variant in turn from one scene, and the file's own materials otherwise", async () => {
  const { scene, warnings } = await product().read();
  const [renderer, picture] = [new Renderer(), new Framebuffer(1, 1)];
  const camera = new Camera({ position: [0.2, 0.2, 1], target: [0.2, 0.2, 0], fov: 0.05 });
  const colors = [undefined, 0, 1, 2, 0, undefined].map((variant) => {
    renderer.render(scene, camera, picture, { mode: "unlit", variant });
    return Buffer.from(picture.data).toString("hex", 0, 3);
  });
  renderer.dispose();
  expect([scene.variants.map(({ name }) => name), warnings]).toEqual([["moss", "sky", "same"], []]);
  expect(colors).toEqual(["ff0000", "00ff00", "0000ff", "ff0000", "00ff00", "ff0000"]);
});

it("shows the model in spite of damaged mappings", async () => {
  const gltf = product();
  gltf.primitive.extensions.KHR_materials_variants.mappings = [{ material: "red" }];
  const { scene, warnings } = await gltf.read();
  expect([scene.objects.length, warnings]).toEqual([1, [expect.stringContaining("KHR_materials_variants.mappings")]]);
});
