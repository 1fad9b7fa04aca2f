import { expect, it } from "vitest";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { encodePng } from "../../../src/image/png.js";
import { TextureBudget } from "../../../src/image/texture-budget.js";
import { CLAY, TEXTURE_SLOT_NAMES, texturesOf } from "../../../src/mesh/material.js";
import { asPhong } from "../../../src/mesh/phong-terms.js";
import { rounded } from "../../support/memory-files.js";
import { dataUri, GltfBuilder } from "./builder.js";

const red = new Framebuffer(1, 1);
red.data.set([255, 0, 0, 255]);
const png = await encodePng(red);

async function read(material, change = () => {}, options = {}) {
  const model = new GltfBuilder();
  model.primitive.material = 0;
  Object.assign(model.json, { materials: [material], textures: [{ source: 0 }], images: [{ uri: "red%20paint.png" }] });
  change(model);
  const { scene, ...rest } = await model.read({ "red paint.png": png }, options);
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
    asPhong(
      (await read({ pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1], metallicFactor, roughnessFactor } }))
        .material,
    );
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

it("has the format's defaults", async () => {
  const { material } = await read({});
  expect(material).toMatchObject({
    model: "physical",
    metallic: 1,
    roughness: 1,
    ior: 1.5,
    attenuationDistance: Infinity,
  });
});

it("keeps every term as authored", async () => {
  const { material, warnings } = await read({
    pbrMetallicRoughness: { metallicFactor: 0.1, roughnessFactor: 0.2 },
    extensions: {
      KHR_materials_ior: { ior: 2.4 },
      KHR_materials_specular: { specularFactor: 0.3, specularColorFactor: [4, 1, 0] },
      KHR_materials_clearcoat: { clearcoatFactor: 0.4, clearcoatRoughnessFactor: 0.5 },
      KHR_materials_sheen: { sheenColorFactor: [0, 1, 1], sheenRoughnessFactor: 0.6 },
      KHR_materials_transmission: { transmissionFactor: 0.7 },
      KHR_materials_volume: { thicknessFactor: 8, attenuationColor: [1, 0, 1], attenuationDistance: 9 },
    },
  });
  expect(warnings).toEqual([]);
  expect(material).toMatchObject({
    metallic: 0.1,
    roughness: 0.2,
    ior: 2.4,
    specularWeight: 0.3,
    specularTint: [4, 1, 0],
  });
  expect(material).toMatchObject({ clearcoat: 0.4, clearcoatRoughness: 0.5, sheen: [0, 1, 1], sheenRoughness: 0.6 });
  expect(material).toMatchObject({ transmission: 0.7, opacity: 1, thickness: 8 });
  expect(material).toMatchObject({ attenuationColor: [1, 0, 1], attenuationDistance: 9 });
});

it("reads thin films, brushing and dispersion, and gives a brushed mesh tangents", async () => {
  const { material, warnings } = await read({
    extensions: {
      KHR_materials_iridescence: { iridescenceFactor: 0.5, iridescenceThicknessMinimum: 50 },
      KHR_materials_anisotropy: { anisotropyStrength: 0.6, anisotropyRotation: -1 },
      KHR_materials_dispersion: { dispersion: 2 },
    },
  });
  expect(warnings).toEqual([]);
  expect(material).toMatchObject({ iridescence: 0.5, iridescenceThinnest: 50, iridescenceThickness: 400 });
  expect(material).toMatchObject({ iridescenceIor: 1.3, anisotropy: 0.6, anisotropyRotation: -1, dispersion: 2 });

  const gltf = new GltfBuilder();
  gltf.addNormalMap();
  gltf.primitive.attributes.NORMAL = gltf.accessor([0, 0, 1, 0, 0, 1, 0, 0, 1], 3);
  gltf.json.materials = [{ extensions: { KHR_materials_anisotropy: { anisotropyStrength: 1 } } }];
  const { tangents } = (await gltf.read()).scene.objects[0].mesh.attributes;
  expect(rounded(tangents.values.subarray(0, 3))).toEqual([1, 0, 0]);
});

const use = (index, more = {}) => ({ index, ...more });
/** The red of each picture is its number. */
function numberedPictures({ json }) {
  json.images = Array.from({ length: 15 }, (_, at) => ({ uri: dataUri(`P3 1 1 255 ${at} 0 0`) }));
  json.textures = json.images.map((_, source) => ({ source }));
}
const picturesOf = (material) =>
  Object.fromEntries(
    TEXTURE_SLOT_NAMES.flatMap((slot) => (material[slot] ? [[slot, material[slot].image.data[0]]] : [])),
  );

const MAPPED = {
  pbrMetallicRoughness: { baseColorTexture: use(0), metallicRoughnessTexture: use(1) },
  emissiveTexture: use(2),
  normalTexture: use(3, { scale: 0.5 }),
  occlusionTexture: use(4, { strength: 0.25 }),
  extensions: {
    KHR_materials_specular: { specularTexture: use(5), specularColorTexture: use(6) },
    KHR_materials_clearcoat: {
      clearcoatTexture: use(7),
      clearcoatRoughnessTexture: use(8),
      clearcoatNormalTexture: use(9),
    },
    KHR_materials_sheen: { sheenColorTexture: use(10), sheenRoughnessTexture: use(11) },
    KHR_materials_transmission: { transmissionTexture: use(12) },
    KHR_materials_volume: { thicknessTexture: use(13) },
  },
};

it("puts each texture in its slot", async () => {
  const { material } = await read(MAPPED, numberedPictures);
  expect(picturesOf(material)).toEqual({
    texture: 0,
    metallicTexture: 1,
    roughnessTexture: 1,
    emissiveTexture: 2,
    normalTexture: 3,
    occlusionTexture: 4,
    specularWeightTexture: 5,
    specularTintTexture: 6,
    clearcoatTexture: 7,
    clearcoatRoughnessTexture: 8,
    clearcoatNormalTexture: 9,
    sheenTexture: 10,
    sheenRoughnessTexture: 11,
    transmissionTexture: 12,
    thicknessTexture: 13,
  });
  expect([material.normalTexture.strength, material.occlusionTexture.strength]).toEqual([0.5, 0.25]);
});

it("prefers specular-glossiness to the core model, which is then a fallback", async () => {
  const glossy = { specularFactor: [1, 0, 0], glossinessFactor: 0.3, specularGlossinessTexture: use(14) };
  const definition = { ...MAPPED, extensions: { KHR_materials_pbrSpecularGlossiness: glossy } };
  const { material } = await read(definition, numberedPictures);
  expect(material.specularGlossiness).toEqual({ specular: [1, 0, 0], glossiness: 0.3 });
  expect(picturesOf(material)).toEqual({
    emissiveTexture: 2,
    normalTexture: 3,
    occlusionTexture: 4,
    specularGlossinessTexture: 14,
  });
});

it("tells pictures apart without decoding them, when no pixels are wanted", async () => {
  const headersOnly = (model) => {
    numberedPictures(model);
    model.json.images = model.json.images.map((_, at) => ({ uri: dataUri(`P6 ${at + 1} 8192 255 `) }));
  };
  const { material, warnings } = await read(MAPPED, headersOnly, { skipsPixels: true });
  expect([new Set(texturesOf(material).map(({ image }) => image)).size, warnings]).toEqual([14, []]);
});

it("shrinks a colour in linear light and data as it is, to keep to the budget", async () => {
  const blackAndWhite = ({ json }) => {
    json.images = ["P2 2 1 254 0 254", "P2 1 2 255 0 254"].map((text) => ({ uri: dataUri(text) }));
    json.textures = [{ source: 0 }, { source: 1 }];
  };
  const options = { textureBudget: new TextureBudget(3) };
  const { material } = await read({ ...painted(), normalTexture: use(1) }, blackAndWhite, options);
  expect(picturesOf(material)).toEqual({ texture: 188, normalTexture: 127 });
});

it("makes the base colour's coordinates the first set, and leaves out a texture that needs a third", async () => {
  const definition = {
    ...painted({ texCoord: 1 }),
    emissiveTexture: use(0, { texCoord: 0 }),
    occlusionTexture: use(0, { texCoord: 2 }),
  };
  const { material, mesh, warnings } = await read(definition, (model) => {
    for (const set of [0, 1, 2]) model.primitive.attributes[`TEXCOORD_${set}`] = model.accessor(Array(6).fill(set), 2);
  });
  expect([material.texture.uvSet, material.emissiveTexture.uvSet, material.occlusionTexture]).toEqual([
    0,
    1,
    undefined,
  ]);
  expect([mesh.attributes.uvs.values[0], mesh.attributes.secondUvs.values[0]]).toEqual([1, 0]);
  expect(warnings).toEqual([
    "a.gltf: materials[0] uses more than two sets of texture coordinates; such textures are left out",
  ]);
});

it("does not leave a surface as rough metal when the map that tempers its factors is lost", async () => {
  const definition = { pbrMetallicRoughness: { metallicRoughnessTexture: use(0) } };
  const { material } = await read(definition, ({ json }) => json.images.fill({ uri: "lost.png" }));
  expect(material).toMatchObject({ metallic: 0.25, roughness: 0.5 });
});

it("keeps the rest of a material that has a damaged property", async () => {
  const { material, warnings } = await read({ ...painted(), alphaCutoff: "half", normalTexture: use(-1) });
  expect([material.alphaCutoff, picturesOf(material)]).toEqual([0.5, { texture: 255 }]);
  expect(warnings).toEqual(["a.gltf: materials[0].alphaCutoff must be a number; such material settings are left out"]);
});

it("shows the model without a material that is missing", async () => {
  const { material, warnings } = await read({}, (model) => Object.assign(model.primitive, { material: 3 }));
  expect([material, warnings]).toEqual([CLAY, ["a.gltf: materials[3] is missing; such materials are left out"]]);
});

it("follows EXT_texture_webp to a texture's only picture", async () => {
  const { material, warnings } = await read(painted(), ({ json }) => {
    json.textures = [{ extensions: { EXT_texture_webp: { source: 0 } } }];
    json.extensionsRequired = ["EXT_texture_webp"];
  });
  expect([[...material.texture.image.data], warnings]).toEqual([[255, 0, 0, 255], []]);
});
