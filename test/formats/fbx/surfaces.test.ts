import { expect, it } from "vitest";
import { rounded } from "../../support/memory-files.js";
import { atCorners, outlineEdges, read } from "../reading.js";
import { png } from "../samples.js";
import { layerElement, object, recordsOf, textFbx, triangle } from "./samples.js";

const PICTURES = { "red.png": png([255, 0, 0, 255]), "grey.png": png([128, 128, 128, 255]) };
const open = (objects, creator) => read({ "a.fbx": textFbx(recordsOf(objects, creator)), ...PICTURES });
const material = (settings, id = 3) => object("Material", id, { name: `material ${id}`, to: [1], settings });
const texture = (id, to, FileName = "red.png", settings = {}) =>
  object("Texture", id, { to: [to], FileName, settings });
const polygons = (Vertices, PolygonVertexIndex, ...more) => [
  triangle(1)[0],
  object("Geometry", 2, { subtype: "Mesh", to: [1], Vertices, PolygonVertexIndex, more }),
];
const ARROW = [0, 0, 0, 2, 1, 0, 4, 0, 0, 2, 3, 0];

it.for([
  [{ TransparencyFactor: 0.75 }, 0.25],
  [{ TransparencyFactor: 1 }, 1],
  [{ TransparencyFactor: 1, TransparentColor: [0.25, 0.25, 0.25] }, 0.75],
  [{ TransparencyFactor: 0.5, TransparentColor: [0.1, 0, 0], Opacity: 0.5 }, 0.5],
  [{ Opacity: 0 }, 1],
])("finds the opacity in %j", async ([settings, opacity]) => {
  expect((await open([triangle(1), material(settings)])).materials[0]).toMatchObject({ opacity, transmission: 0 });
});

it.for([
  ["3dsMax|maps|texmap_diffuse", "texture"],
  ["3dsMax|Parameters|base_color_map", "texture"],
  ["3dsMax|main|norm_map", "normalTexture"],
  ["Maya|baseColor", "texture"],
  ["Maya|specularRoughness", "roughnessTexture"],
  ["Maya|TEX_metallic_map", "metallicTexture"],
  ["EmissiveColor", "emissiveTexture"],
  ["ShininessExponent", "roughnessTexture", "Blender"],
  ["ReflectionFactor", "metallicTexture", "Blender"],
])("takes a texture on %s as its %s", async ([property, slot, creator]) => {
  const { materials } = await open([triangle(1), material(), texture(4, [3, property])], creator);
  expect([...materials[0][slot].image.data]).toEqual([255, 0, 0, 255]);
});

it("passes over a map that is switched off", async () => {
  const map = texture(4, [3, "Maya|TEX_color_map"]);
  const { facts, mentioned } = await open([triangle(1), material({ "Maya|use_color_map": 0 }), map]);
  expect([facts.textures, mentioned]).toEqual([0, ["red.png"]]);
});

it("makes normals of a map of heights", async () => {
  const { materials } = await open([triangle(1), material({ BumpFactor: 0.5 }), texture(4, [3, "Bump"], "grey.png")]);
  const { image, strength } = materials[0].normalTexture;
  expect([[...image.data], strength]).toEqual([[128, 128, 255, 255], 0.5]);
});

it("takes the base of a layered texture, and a separate opacity map", async () => {
  const layered = [
    object("LayeredTexture", 4, { to: [[3, "DiffuseColor"]] }),
    texture(5, 4),
    texture(6, 4, "grey.png"),
  ];
  const { materials, warnings } = await open([
    triangle(1),
    material(),
    layered,
    texture(7, [3, "TransparentColor"], "grey.png"),
  ]);
  expect([[...materials[0].texture.image.data], materials[0].alpha]).toEqual([[255, 0, 0, 128], "blend"]);
  expect(warnings).toEqual(['a.fbx: material "material 3": a layered texture shows only its first layer']);
});

it("maps a texture by the set that it names, tiled and shifted with v running up", async () => {
  const more = [0, 0.25].map((v, at) => layerElement("UV", "AllSame", { UV: [0.5, v] }, `set ${at}`));
  const settings = { UVSet: "set 1", Scaling: [3, 2, 1], Translation: [0.1, 0.2, 0], WrapModeV: 1 };
  const { mesh, materials } = await open([
    triangle(1, { more }),
    material(),
    texture(4, [3, "DiffuseColor"], "red.png", settings),
  ]);
  const [
    [u, v],
    {
      transform: [a, b, c, d, e, f],
      wrap,
    },
  ] = [atCorners(mesh, "uvs")[0], materials[0].texture];
  expect([rounded([a * u + b * v + c, d * u + e * v + f]), wrap]).toEqual([
    [1.6, 0.3],
    ["repeat", "clamp"],
  ]);
});

it("shows vertex colours, unless they are all black or lie under a texture", async () => {
  const colorsOf = async (color, ...rest) => {
    const more = [layerElement("Color", "AllSame", { Colors: color })];
    const { mesh } = await open([triangle(1, { more }), material(), rest]);
    return mesh.attributes.colors && atCorners(mesh, "colors")[0];
  };
  expect(await colorsOf([0, 1, 0, 1])).toEqual([0, 255, 0, 255]);
  expect(await colorsOf([0, 0, 0, 1])).toBeUndefined();
  expect(await colorsOf([0, 1, 0, 1], texture(4, [3, "DiffuseColor"]))).toBeUndefined();
});

it("fills a concave polygon, and gives each polygon its material", async () => {
  const slots = layerElement("Material", "ByPolygon", { Materials: [1, 0] });
  const { mesh, materials, facts } = await open([
    polygons(ARROW, [0, 1, 2, -4, 0, 2, -2], slots),
    material(),
    material({}, 4),
  ]);
  expect([facts.area, outlineEdges(mesh)]).toEqual([6, 7]);
  expect([...mesh.attributes.materialIndices].map((index) => materials[index].name)).toEqual([
    "material 4",
    "material 4",
    "material 3",
  ]);
});

it("reads lines", async () => {
  const path = object("Geometry", 2, { subtype: "Line", to: [1], Points: ARROW, PointsIndex: [0, 1, -3, 0, -4] });
  expect((await open([triangle(1)[0], path])).facts.lines).toBe(3);
});

it("leaves out a damaged face, and names its mesh", async () => {
  const { facts, warnings } = await open([polygons(ARROW, [0, 1, -3, 0, 1, -10])]);
  expect([facts.triangles, warnings]).toEqual([
    1,
    ['a.fbx: mesh "model 1": a face uses vertex 9, but the mesh has 4; such faces are left out'],
  ]);
});

it("says why a file of NURBS shows nothing", async () => {
  const surface = object("Geometry", 2, { subtype: "NurbsSurface", to: [1] });
  await expect(open([triangle(1)[0], surface])).rejects.toThrow("a.fbx: NURBS surfaces are not read");
});
