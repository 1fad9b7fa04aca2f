import { expect, it } from "vitest";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { encodePng } from "../../../src/image/png.js";
import { CLAY } from "../../../src/mesh/material.js";
import { rounded } from "../../support/memory-files.js";
import { dataUri, GltfBuilder } from "./builder.js";

const red = new Framebuffer(1, 1);
red.data.set([255, 0, 0, 255]);
const png = await encodePng(red);

async function read(material, change = () => {}) {
  const model = new GltfBuilder();
  model.primitive.material = 0;
  Object.assign(model.json, { materials: [material], textures: [{ source: 0 }], images: [{ uri: "red%20paint.png" }] });
  change(model);
  const { scene, ...rest } = await model.read({ "red paint.png": png });
  return { material: scene.objects[0].materials[0], mesh: scene.objects[0].mesh, ...rest };
}
const painted = (use = {}) => ({ pbrMetallicRoughness: { baseColorTexture: { index: 0, ...use } } });

it.each([
  ["a file", () => ({ uri: "red%20paint.png" })],
  ["a data URI", () => ({ uri: dataUri(png) })],
  ["a buffer", (model) => ({ bufferView: model.view(png) })],
])("finds a picture in %s", async (_, image) => {
  const { material } = await read(painted(), (model) => model.json.images.fill(image(model)));
  expect([...material.texture.image.data]).toEqual([255, 0, 0, 255]);
});

it("keeps wrap modes, the transform and the set of texture coordinates", async () => {
  const KHR_texture_transform = { offset: [0, 1], rotation: Math.PI / 2, scale: [0.5, 0.25], texCoord: 1 };
  const { material, mesh } = await read(painted({ extensions: { KHR_texture_transform } }), (model) => {
    model.json.textures[0].sampler = 0;
    model.json.samplers = [{ wrapS: 33071, wrapT: 33648, magFilter: 9728 }];
    model.primitive.attributes.TEXCOORD_0 = model.accessor([0, 0, 0, 0, 0, 0], 2);
    model.primitive.attributes.TEXCOORD_1 = model.accessor([1, 2, 3, 4, 5, 6], 2);
  });
  expect(material.texture).toMatchObject({ wrap: ["clamp", "mirror"], nearest: true });
  // From the picture's bottom left corner, u now runs up and v to the right.
  expect(rounded(material.texture.transform)).toEqual([0, 0.25, 0, -0.5, 0, 1]);
  expect([...mesh.attributes.uvs.values]).toEqual([1, 2, 3, 4, 5, 6]);
});

it.each([
  [undefined, { alpha: "ignore", opacity: 1, doubleSided: false }],
  ["MASK", { alpha: "mask", opacity: 0.4, alphaCutoff: 0.5 }],
  ["BLEND", { alpha: "blend", opacity: 0.4 }],
])("treats alpha mode %s as the format says", async (alphaMode, expected) => {
  const { material } = await read({ alphaMode, pbrMetallicRoughness: { baseColorFactor: [1, 0.5, 0, 0.4] } });
  expect(material).toMatchObject({ color: [1, 0.5, 0], ...expected });
});

it("gives smooth surfaces small bright highlights, tinted if they are metal", async () => {
  const surface = async (metallicFactor, roughnessFactor) =>
    (await read({ pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1], metallicFactor, roughnessFactor } })).material;
  const [plastic, rubber, metal] = [await surface(0, 0.2), await surface(0, 1), await surface(1, 0.2)];
  expect(plastic.shininess).toBeGreaterThan(10 * rubber.shininess);
  expect(plastic.specular[1]).toBeGreaterThan(5 * rubber.specular[1]);
  expect(metal.specular.map(Math.sign)).toEqual([1, 0, 0]);
  expect(metal.diffuse).toBeGreaterThan(0.5);
});

it("reads the older specular-glossiness colours, glow and unlit materials", async () => {
  const { material } = await read({
    emissiveFactor: [0.5, 0, 0],
    emissiveTexture: { index: 0 },
    extensions: {
      KHR_materials_pbrSpecularGlossiness: { diffuseFactor: [0, 1, 0, 1], diffuseTexture: { index: 0 } },
      KHR_materials_emissive_strength: { emissiveStrength: 4 },
      KHR_materials_unlit: {},
    },
  });
  expect(material).toMatchObject({ color: [0, 1, 0], emissive: [2, 0, 0], unlit: true });
  expect(material.emissiveTexture.image).toBe(material.texture.image);
});

it("warns once of a missing picture, and does not let its glow turn the model white", async () => {
  const glowing = { ...painted(), emissiveFactor: [1, 1, 1], emissiveTexture: { index: 0 } };
  const { material, warnings } = await read(glowing, (model) => model.json.images.fill({ uri: "lost.png" }));
  expect(warnings).toEqual(["a.gltf: images[0]: lost.png: no such file"]);
  expect(material.emissive).toEqual([0, 0, 0]);
});

it("never opens a picture that it would not show", async () => {
  expect((await read({ normalTexture: { index: 0 } })).opened).toEqual(["a.gltf"]);
});

it.each([
  [{ alphaCutoff: "half" }, 0, "a.gltf: materials[0].alphaCutoff must be a number"],
  [{}, 3, "a.gltf: materials[3] is missing"],
])("shows the model without a broken material", async (definition, index, warning) => {
  const { material, warnings } = await read(definition, (model) => Object.assign(model.primitive, { material: index }));
  expect([material, warnings]).toEqual([CLAY, [warning]]);
});

it("follows EXT_texture_webp to a texture's only picture", async () => {
  const { material, warnings } = await read(painted(), ({ json }) => {
    json.textures = [{ extensions: { EXT_texture_webp: { source: 0 } } }];
    json.extensionsRequired = ["EXT_texture_webp"];
  });
  expect([[...material.texture.image.data], warnings]).toEqual([[255, 0, 0, 255], []]);
});
