// Each looser form must draw the very picture that the documented form draws, and each wrong one must be named.
import { describe, expect, it } from "vitest";
import * as rastty from "../../src/index.js";
import { covered, differing, drawOnce } from "../render/stage.js";
import { sceneOf } from "../support/scene.js";

const { Camera, createMaterial, cube, fromHex, Light, Mesh, Scene, SceneNode, SceneObject, Transform } = rastty;

const picture = (...nodes) => drawOnce(sceneOf(...nodes), new Camera({ position: [1, 2, 5] }), [32, 32]);

function expectAlike(given, documented) {
  expect(covered(documented)).toBeGreaterThan(10);
  expect(differing(given, documented)).toBe(0);
}

describe("a mesh", () => {
  const positions = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
  const indices = Uint32Array.of(0, 1, 2, 0, 2, 3);
  const image = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 255) };
  const square = (data, material?) => picture(new SceneObject(new Mesh({ positions, indices, ...data }), material));
  const rgba = [255, 0, 0, 255, 0, 188, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255];
  const rgb = rgba.filter((_, at) => at % 4 < 3);
  const linear = [1, 0, 0, 0, 0.5, 0, 0, 0, 1, 1, 1, 1];

  it.each([
    ["bare bytes", Uint8Array.from(rgba)],
    ["a plain array of bytes", { values: rgba }],
    ["bytes without alpha", { values: Uint8Array.from(rgb) }],
    ["clamped bytes", Uint8ClampedArray.from(rgba)],
    ["floats up to 255", Float32Array.from(rgb)],
    ["floats up to 1", { values: Float32Array.from(linear) }],
    ["floats with alpha", [1, 0, 0, 1, 0, 0.5, 0, 1, 0, 0, 1, 1, 1, 1, 1, 1]],
    ["a list of colours", [0xff0000, 0x00bc00, 0x0000ff, 0xffffff].map(fromHex)],
    ["a list of numbers", [0xff0000, 0x00bc00, 0x0000ff, 0xffffff]],
    ["a list of strings", ["#f00", "#00bc00", "#00f", "#fff"]],
    ["indexed floats", { values: linear, indices: [0, 1, 2, 0, 2, 3] }],
  ])("takes colours as %s", (_, colors) => {
    expectAlike(square({ colors }), square({ colors: { values: Uint8Array.from(rgba) } }));
  });

  it("takes plain, bare and nested arrays", () => {
    const normals = [-1, 0, 1, 1, 0, 1, 0, 1, 1, 0, -1, 1];
    const uvs = [0, 1, 1, 1, 1, 0, 0, 0];
    const material = createMaterial({ texture: { image } });
    const typed = { normals: { values: Float32Array.from(normals) }, uvs: { values: Float32Array.from(uvs) } };
    const rows = (list, width) => list.flatMap((_, at) => (at % width ? [] : [list.slice(at, at + width)]));
    const nested = { positions: rows(positions, 3), indices: rows([...indices], 3), uvs: rows(uvs, 2) };
    const documented = square(typed, material);
    expectAlike(square({ indices: [...indices], normals, uvs: { values: uvs } }, material), documented);
    expectAlike(square({ ...typed, indices: Uint16Array.from(indices), uvs: typed.uvs.values }, material), documented);
    expectAlike(square({ ...nested, normals: Float64Array.from(normals) }, material), documented);
    expectAlike(square(typed, { texture: image }), documented);
  });

  it.each([BigInt64Array, BigUint64Array, Array])("takes 64-bit indices in a %o", (List) => {
    expectAlike(square({ indices: List.from(indices, BigInt) }), square({}));
  });

  it("copies no array that is in its own form", () => {
    const [uvs, colors] = [new Float32Array(8), Uint8Array.from(rgba)];
    const mesh = new Mesh({ positions, indices, uvs: { values: uvs }, colors: { values: colors } });
    expect(mesh.indices).toBe(indices);
    expect(mesh.attributes.uvs.values).toBe(uvs);
    expect(mesh.attributes.colors.values).toBe(colors);
  });

  it.each([
    [{ positions: undefined }, "positions must be an array of numbers, not undefined"],
    [{ positions: [0, 0, 0, 1] }, "positions must be numbers in groups of 3, not [0, 0, 0, 1]"],
    [{ positions: positions.map(String) }, 'positions[0] must be a number, not "-1"'],
    [{ positions: positions.map((value) => value * 1e100) }, "positions must lie within 1e38 of each other"],
    [{ indices: [1, 2, 4] }, "indices[2] must be a whole number from 0 to 3, not 4"],
    [{ indices: [0, 1, -1] }, "indices[2] must be a whole number, 0 or more, not -1"],
    [{ indices: [0, 1.5, 2] }, "indices[1] must be a whole number, 0 or more, not 1.5"],
    [{ indices: [0, 1, 2, 3] }, "indices must be numbers in groups of 3"],
    [{ indices: [[0, 1, 2, 3]] }, "indices[0] must be 3 numbers, not [0, 1, 2, 3]"],
    [{ colors: [1, 0, 0] }, "colors must be 3 or 4 numbers, or one colour, for each of the 4 vertices, not [1, 0, 0]"],
    [{ colors: [255, 0, 0, 255] }, "colors must be 3 or 4 numbers"],
    [{ colors: "#ff0000" }, 'colors must be an array, or { values, indices }, not "#ff0000"'],
    [{ colors: Uint16Array.from(rgb, (byte) => 257 * byte) }, "colors[0] must be a number from 0 to 1, or from 0"],
    [{ colors: ["#f00", "red", "#00f", "#fff"] }, "colors[1] must be a colour"],
    [{ normals: [0, 0, 1] }, "normals must be 3 numbers for each of the 4 vertices, not [0, 0, 1]"],
    [{ uvs: new Float32Array(12) }, "uvs must be 2 numbers for each of the 4 vertices, not a list of 12"],
    [{ uvs: { values: [0, 0], indices: [0, 0, 0] } }, "uvs.indices must be one number for each of the 6 corners"],
    [{ uvs: { values: [0, 0], indices: [0, 0, 0, 0, 0, 1] } }, "for each of the 2 that uvs.indices refers to"],
    [{ materialIndices: [0] }, "materialIndices must be one number for each of the 2 triangles, not [0]"],
    [{ materialIndices: [0, 2 ** 32 - 1] }, "materialIndices[1] must be a whole number from 0 to"],
    [{ primitive: "quads" }, 'primitive must be one of "triangles", "lines", "points", not "quads"'],
    [{ creaseAngle: 30 }, "creaseAngle must be in radians"],
    [{ faces: [0, 1, 2] }, 'a mesh has no setting "faces"; it has positions, indices'],
  ])("refuses %j", (data, message) => {
    expect(() => new Mesh({ positions, indices, ...data })).toThrow(message);
  });

  it("refuses a pose of another size", () => {
    const mesh = new Mesh({ positions, indices });
    expect(() => mesh.deformed([0, 0, 0])).toThrow("positions must be 3 numbers for each of 4 vertices");
    expect(() => mesh.deformed(positions, [0, 0, 1])).toThrow("normals must be 12 numbers");
  });
});

describe("a colour", () => {
  const orange = fromHex(0xff8800);
  const forms = ["#ff8800", "#F80", 0xff8800, [255, 136, 0], Float64Array.from(orange)];
  const uses = {
    createMaterial: (color) => picture(new SceneObject(cube(), createMaterial({ color }))),
    "bare settings": (color) => picture(new SceneObject(cube(), [{ color }])),
    "a copied material": (color) => picture(new SceneObject(cube(), { ...createMaterial(), color })),
    specular: (color) => picture(new SceneObject(cube(), createMaterial({ specular: color, shininess: 1 }))),
    "a light": (color) => picture(new SceneObject(cube()), new Light({ position: [2, 4, 3], color })),
    "a changed light": (color) =>
      picture(new SceneObject(cube()), Object.assign(new Light({ position: [2, 4, 3] }), { color })),
    "a background": (background) => drawOnce(Object.assign(new Scene(), { background }), new Camera(), [8, 8]),
  };

  it.each(Object.entries(uses))("can be in any form for %s", (_, draw) => {
    expect(differing(draw(orange), draw([0, 0, 1]))).toBeGreaterThan(0);
    for (const color of forms) expectAlike(draw(color), draw(orange));
    for (const color of ["orange", "ff8800", [1, 0], [1, 0, Number.NaN], -1, 0x1000000, {}]) {
      expect(() => draw(color)).toThrow(/^(color|specular|background) must be a colour such as "#ff8800"/);
    }
  });

  it("can be in any form for the colour functions", () => {
    expect([fromHex("#ff8800"), rastty.scaleColor("#f80", 1)]).toEqual([orange, orange]);
    expect(rastty.blendColors("#f00", 0x0000ff, 0.25)).toEqual([0.25, 0, 0.75]);
  });

  it("can be in any form for the terminal's background, as a depth can be a number", () => {
    const ball = drawOnce(sceneOf(new SceneObject(rastty.sphere())), new Camera(), [32, 32], { aa: 4 });
    const print = (background, depth) => rastty.printPicture(ball, { background, depth });
    expect(print(0xff8800, "256")).not.toBe(print(0, "256"));
    for (const color of forms) expect(print(color, 256)).toBe(print(0xff8800, "256"));
  });

  it("stays linear where it may be brighter than white", () => {
    expect(new Light({ color: [2, 2, 1] }).color).toEqual([2, 2, 1]);
    expect(createMaterial({ emissive: [100, 50, 0] }).emissive).toEqual([100, 50, 0]);
  });

  it("is a level of grey where a scene file has one", () => {
    expect(createMaterial({ specular: 1, ambient: 0.5 })).toMatchObject({
      specular: [1, 1, 1],
      ambient: [0.5, 0.5, 0.5],
    });
  });
});

describe("a transform", () => {
  it("scales evenly by one number", () => {
    const sized = (scale) => picture(new SceneObject(cube(), undefined, { scale }));
    expectAlike(sized(0.5), sized([0.5, 0.5, 0.5]));
    const transform = new Transform().set({ scale: 0.5 });
    expect(transform.set({ scale: 0.5 }).version).toBe(1);
  });

  it("takes x, y and z by name", () => {
    expect(new Transform().set({ position: { x: 1, y: 2, z: 3 } }).parts.position).toEqual([1, 2, 3]);
  });
});

it("keeps a material, and a list of them, that needs no change", () => {
  const materials = [createMaterial(), { ...createMaterial(), opacity: 0.5 }];
  expect(new SceneObject(cube(), materials).materials).toBe(materials);
  expect(Object.assign(new SceneObject(cube()), { materials: materials[1] }).materials[0]).toBe(materials[1]);
});

const SIZE = { width: 4, height: 4 };
const render = (options) =>
  new rastty.Renderer().render(new Scene(), new Camera(), new rastty.Framebuffer(4, 4), options);

it("rejects a misspelt option in a call that returns a promise", async () => {
  const [renderer, scene, target] = [new rastty.Renderer(), new Scene(), new rastty.Framebuffer(4, 4)];
  await expect(rastty.loadScene("cube", { roots: "." })).rejects.toThrow('loadScene has no setting "roots"');
  await expect(renderer.draw(scene, new Camera(), target, { sample: 1 })).rejects.toThrow('no setting "sample"');
  await expect(renderer.prepare(scene, undefined, { Mode: "pbr" })).rejects.toThrow('no setting "Mode"');
});

const MISTAKES = [
  [() => new Mesh([0, 0, 0]), "the settings of a mesh must be an object such as { positions: ... }"],
  [() => new Mesh({ positions: [] }, createMaterial()), "a Mesh's second argument must be left out"],
  [() => new SceneObject(cube), "mesh must be a Mesh, not a function (call it)"],
  [() => new SceneObject(cube(), { scale: 2 }), 'a material has no setting "scale"'],
  [() => new SceneObject(cube(), "#ff0000"), "the settings of a material must be an object such as { color: ... }"],
  [() => new Scene().add(cube()), "child must be a SceneObject, Light, Camera or SceneNode"],
  [() => new SceneNode({ position: [1, 2] }), "position must be three finite numbers, [x, y, z], not [1, 2]"],
  [() => new SceneNode({ rotation: 1.5 }), "rotation must be three finite numbers"],
  [() => new SceneNode({ scale: Number.NaN }), "scale must be a finite number, not NaN"],
  [() => new SceneNode({ order: "XYZ" }), 'order must be one of "xyz"'],
  [() => new SceneNode({ translation: [1, 2, 3] }), 'a node has no setting "translation"'],
  [() => new Transform().set({ position: [0, Number.NaN, 0] }), "position must be three finite numbers"],
  [() => new Transform().set({ rotate: [0, 1, 0] }), 'a transform has no setting "rotate"'],
  [() => new Transform().setMatrix([1, 0, 0, 0, 1, 0, 0, 0, 1]), "matrix must be 16 finite numbers, not a list of 9"],
  [() => new Transform().setQuaternion([0, 1, 0]), "quaternion must be 4 finite numbers"],
  [() => createMaterial({ colour: "#ff0000" }), 'a material has no setting "colour"; it has color'],
  [() => createMaterial({ opacity: 50 }), "opacity must be a number from 0 to 1, not 50"],
  [() => createMaterial({ ior: "1.5" }), 'ior must be a finite number, not "1.5"'],
  [() => createMaterial({ alpha: 0.5 }), 'alpha must be one of "ignore", "mask", "blend", not 0.5'],
  [() => createMaterial({ texture: "wood.png" }), "texture must be a picture from decodeImage"],
  [
    () => createMaterial({ texture: { image: Promise.resolve() } }),
    /^texture.image must .* not a promise \(await it\)/,
  ],
  [() => createMaterial({ texture: { width: 1, height: 1, data: new Uint8Array(3) } }), "texture.data must be"],
  [() => new Light({ direction: [0, 0, 0] }), "direction must be a vector with a length"],
  [() => new Light({ intensity: -1 }), "intensity must be a number, 0 or more, not -1"],
  [() => new Camera({ fov: 60 }), "fov must be in radians, between 0 and pi (see toRadians), not 60"],
  [() => new Camera({ near: 0 }), "near must be over 0"],
  [() => new Camera({ near: 2, far: 1 }), "far must be a number over 2, not 1"],
  [() => new Camera({ target: 0 }), "target must be three finite numbers"],
  [() => new Camera({ lookAt: [0, 0, 0] }), 'a camera has no setting "lookAt"'],
  [
    () => Object.assign(new Scene(), { up: [0, 0, 1] }),
    'up must be one of "x", "y", "z", "-x", "-y", "-z", not [0, 0, 1]',
  ],
  [() => Object.assign(new Scene(), { ambient: [1, 1, 1] }), "ambient must be a number, 0 or more"],
  [() => new Scene().pose(1, "Walk"), 'animation must be a whole number, 0 or more, not "Walk"'],
  [() => rastty.pictureSize("blocks", 80, 24), 'glyphs must be one of "half"'],
  [() => rastty.pictureSize("half", undefined, 24), "columns must be a whole number, 0 or more, not undefined"],
  [() => rastty.printPicture(picture(), { color: "256" }), 'printPicture has no setting "color"'],
  [() => rastty.printPicture(picture(), { depth: 24 }), 'depth must be one of "truecolor"'],
  [() => new rastty.Screen().update({ picture: picture() }), "columns must be a whole number"],
  [() => render({ shadow: true }), 'the renderer has no setting "shadow"; it has mode'],
  [() => render({ parts: new Map([[0, { hide: true }]]) }), 'a part\'s look has no setting "hide"'],
  [() => render({ guides: [{ points: [], color: 0, ontop: true }] }), 'a guide has no setting "ontop"'],
  [() => new rastty.Renderer().plan(new Scene(), { AA: 1 }), 'no setting "AA"'],
  [() => new rastty.Renderer().pick(new Scene(), new Camera(), SIZE, [1, 1], { cul: "none" }), 'no setting "cul"'],
  [() => rastty.openingOrbit(new Scene(), { jaw: 1 }), 'an orbit has no setting "jaw"'],
  [() => rastty.orbitCamera({ ...rastty.openingOrbit(new Scene()), ortho: true }), 'an orbit has no setting "ortho"'],
  [() => rastty.fitOrbit(new Scene(), {}, SIZE, { turn: true }), 'fitOrbit has no setting "turn"'],
  [() => new rastty.Screen().update({ columns: 1, rows: 1, glyph: "half" }), 'no setting "glyph"'],
  [() => new rastty.CellGrid(1, 1).write(0, 0, "a", { color: 0 }), 'a text style has no setting "color"'],
  [() => createMaterial({ texture: { image: picture(), warp: "clamp" } }), 'texture has no setting "warp"'],
  [
    () => new Mesh({ positions: [0, 0, 0], indices: BigInt64Array.of(0n, 0n, -1n) }),
    "indices[2] must be a whole number",
  ],
  [() => new Mesh({ positions: [0, 0, 0], indices: BigUint64Array.of(0n, 0n, 2n ** 32n) }), "not 4294967296"],
  [() => rastty.sphere(0.5), "segments must be a whole number, 3 or more, not 0.5"],
  [() => rastty.topologyIndices("fan", 4), 'topology must be one of "triangles", "strip", "loop"'],
];

it.each(MISTAKES.map(([call, message]) => [message, call]))("says: %s", (message, call) => {
  expect(call).toThrow(message);
});
