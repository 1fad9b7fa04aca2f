import { PNG } from "pngjs";
import { expect, it } from "vitest";
import { toHex } from "../../../src/image/color.js";
import { model, read, solid } from "./builder.js";

/** One column or one row of pixels, each as 0xrrggbbaa. */
function png(pixels, width = pixels.length) {
  const data = Buffer.alloc(4 * pixels.length);
  for (const [at, pixel] of pixels.entries()) data.writeUInt32BE(pixel, 4 * at);
  return PNG.sync.write({ width, height: pixels.length / width, data });
}

const colors = (id, ...all) =>
  `<m:colorgroup id="${id}">${all.map((color) => `<m:color color="${color}"/>`).join("")}</m:colorgroup>`;
const RED_MATERIAL = '<basematerials id="2"><base name="" displaycolor="#FF0000"/></basematerials>';
const UNIT = [0, 0, 1, 0, 0, 1];
const texture = (id, uvs = UNIT, more = "") =>
  `<m:texture2d id="${10 + id}" path="/${id}.png" filter="nearest" ${more}/><m:texture2dgroup id="${id}" texid="${10 + id}">
  ${[0, 2, 4].map((at) => `<m:tex2coord u="${uvs[at]}" v="${uvs[at + 1]}"/>`).join("")}</m:texture2dgroup>`;

/** Reads one triangle with these layers, and returns a function that gives its colour at any x and y. */
async function layered(resources, pids, pictures = {}, { methods = "", corners = ["0 0 0", "0 1 1", "0 2 2"] } = {}) {
  const multi = `<m:multiproperties id="9" pids="${pids}" blendmethods="${methods}">
    ${corners.map((indices) => `<m:multi pindices="${indices}"/>`).join("")}</m:multiproperties>`;
  const triangles = '<triangle v1="0" v2="1" v3="2" pid="9" p1="0" p2="1" p3="2"/>';
  const { scene, warnings } = await read(model(resources + multi + solid({ triangles })), pictures);
  const [{ mesh, materials }] = scene.objects;
  const [{ texture, color }] = materials;
  const colorAt = (x, y) => {
    if (!texture)
      return mesh.attributes.colors ? Buffer.from(mesh.attributes.colors.values).readUIntBE(0, 3) : toHex(color);
    const { values, indices } = mesh.attributes.uvs;
    const [u, v] = [0, 1].map((axis) =>
      [1 - x - y, x, y].reduce((sum, weight, at) => sum + weight * values[2 * indices[at] + axis], 0),
    );
    const { image, transform: [a, b, c, d, e, f] = [1, 0, 0, 0, 1, 0] } = texture;
    const pixel = (place, length, wrap) =>
      Math.min(length - 1, Math.max(0, Math.floor(length * (wrap === "repeat" ? place - Math.floor(place) : place))));
    const at =
      pixel(d * u + e * v + f, image.height, texture.wrap[1]) * image.width +
      pixel(a * u + b * v + c, image.width, texture.wrap[0]);
    return Buffer.from(image.data.subarray(4 * at, 4 * at + 3)).readUIntBE(0, 3);
  };
  return Object.assign(colorAt, { warnings });
}

it("mixes by alpha in linear light, with v running upwards", async () => {
  const at = await layered(RED_MATERIAL + texture(3), "2 3", { "3.png": png([0x0000ff00, 0x0000ff80], 1) });
  expect([at(0.1, 0.9), at(0.1, 0.1)]).toEqual([0xff0000, 0xbb00bc]);
});

it("multiplies a colour, but paints over a material whatever the first method is", async () => {
  const pictures = { "3.png": png([0x80ffffff]) };
  const over = async (base) => (await layered(base + texture(3), "2 3", pictures, { methods: "multiply" }))(0.3, 0.3);
  expect([await over(colors(2, "#FF0000")), await over(RED_MATERIAL)]).toEqual([0x800000, 0x80ffff]);
});

it("blends the layers over a material first, so that multiplying tints a decal and not the part", async () => {
  const corners = ["0 0 0", "0 1 0", "0 2 0"];
  const at = await layered(
    RED_MATERIAL + texture(3) + colors(4, "#00FF00"),
    "2 3 4",
    { "3.png": png([0xffffffff, 0xffffff00]) },
    { methods: "mix multiply", corners },
  );
  expect([at(0.2, 0.1), at(0.8, 0.1)]).toEqual([0x00ff00, 0xff0000]);
});

it("lays a colour over a material or a texture by its alpha, and takes a first layer for opaque", async () => {
  const blue = colors(4, "#0000FF80");
  expect((await layered(RED_MATERIAL + blue, "2 4", {}, { corners: ["", "", ""] }))(0, 0)).toBe(0xbb00bc);
  const pictures = { "3.png": png([0xff000000]) };
  expect((await layered(texture(3) + blue, "3 4", pictures, { corners: ["0", "1", "2"] }))(0.3, 0.3)).toBe(0xbb00bc);
});

it("shows what is beneath round a texture, along an axis whose tile style is none", async () => {
  const decal = texture(3, [-1, -1, 3, -1, -1, 3], 'tilestyleu="none"');
  const at = await layered(RED_MATERIAL + decal, "2 3", { "3.png": png([0x0000ffff, 0x00ff00ff]) });
  expect([0.24, 0.26, 0.49, 0.51, 0.9].map((x) => at(x, 0.05))).toEqual([
    0xff0000, 0x0000ff, 0x00ff00, 0xff0000, 0xff0000,
  ]);
});

it("layers two textures that each have their own coordinates", async () => {
  const resources = RED_MATERIAL + texture(3) + texture(4, [0, 0, 0, 1, 2, 0], 'tilestyleu="mirror"');
  const at = await layered(resources, "2 3 4", { "3.png": png([0x0000ffff, 0]), "4.png": png([0, 0x00ff00ff]) });
  expect([at(0.2, 0.1), at(0.7, 0.1), at(0.2, 0.4), at(0.1, 0.6), at(0.1, 0.8)]).toEqual([
    0x0000ff, 0xff0000, 0x00ff00, 0x00ff00, 0x0000ff,
  ]);
});

it("lays a texture over colours that differ at the corners", async () => {
  const resources = colors(2, "#000000", "#C80000", "#000000") + texture(3);
  const at = await layered(resources, "2 3", { "3.png": png([0x0000ffff, 0]) }, { corners: ["0 0", "1 1", "2 2"] });
  expect([at(0.2, 0.1), at(0.75, 0.1)]).toEqual([0x0000ff, 0x960000]);
});

it("shows the colour beneath a texture that is missing", async () => {
  const at = await layered(RED_MATERIAL + texture(3), "2 3");
  expect([at(0.3, 0.3), at.warnings]).toEqual([0xff0000, ["a.3mf: texture /3.png: no such file in the archive"]]);
});
