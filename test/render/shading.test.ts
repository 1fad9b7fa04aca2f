import { describe, expect, it } from "vitest";
import { BYTE_TO_LINEAR, linearToByte } from "../../src/image/color.js";
import { Camera, createMaterial, cube, Light, Mesh, mat4, SceneObject, sphere, torus, vec3 } from "../../src/index.js";
import { TINTS } from "../../src/render/options.js";
import { drawReference } from "./reference.js";
import { card, differing, draw, drawOnce, glowing, matte, pixelCamera, sceneOf, triangles } from "./stage.js";

const middle = (scene, options, camera = new Camera()) =>
  drawOnce(scene, camera, [9, 9], options).pixelAt(4, 4).slice(0, 3);
const square = (material) => card([-1, -1, 1, 1], 0, material);
const bytesOf = (hex) => [hex >> 16, (hex >> 8) & 255, hex & 255];

describe("Phong's formula", () => {
  it.each(["phong", "gouraud", "flat", "raytrace"])(
    "gives sRGB 188 for N.L = 0.5 in %s, however the plane lies",
    (mode) => {
      for (const angle of [0, 0.3, 0.77]) {
        const turn = (point) => mat4.transformDirection(mat4.rotation("y", angle), point);
        const plane = triangles(
          [
            [-3, -3, 0],
            [3, -3, 0],
            [0, 3, 0],
          ].map(turn),
          matte(),
        );
        expect(
          middle(sceneOf(plane, new Light({ direction: turn([0, -(3 ** 0.5), -1]) })), { mode, shadows: true }),
        ).toEqual([188, 188, 188]);
      }
    },
  );

  it("has no highlight where the light is behind the surface", () => {
    const scene = sceneOf(
      square(createMaterial({ specular: [1, 1, 1], shininess: 1 })),
      new Light({ direction: [1, 0, 0.05] }),
    );
    expect(middle(scene, {}, new Camera({ position: [5, 0, 1] }))).toEqual([0, 0, 0]);
  });

  it.each([
    ["phong", false],
    ["phong", true],
    ["raytrace", false],
    ["raytrace", true],
  ])("matches the reference in %s (orthographic: %s)", (mode, orthographic) => {
    const shiny = createMaterial({ color: [0.7, 0.3, 0.1], specular: [0.5, 0.6, 0.7], shininess: 20, diffuse: 0.8 });
    const scene = sceneOf(
      new SceneObject(sphere(16), shiny, { scale: [1.4, 0.7, -1], rotation: [0.3, 0.2, 0.5], position: [-1, 0, 0] }),
      new SceneObject(torus(12), createMaterial({ emissive: [0, 0.1, 0], ambient: [1, 0.5, 0] }), {
        position: [1, 0, 0],
        rotation: [1, 0, 0],
      }),
      new Light({ position: [2, 3, 3], color: [1, 0.8, 0.6], intensity: 0.7 }),
      new Light({ direction: [1, 0.2, -1], color: [0.2, 0.3, 1] }),
    );
    Object.assign(scene, { ambient: 0.1, background: [0.1, 0.1, 0.1] });
    const camera = new Camera({ position: [0.3, 1, 5], orthographic });
    expect(
      differing(drawOnce(scene, camera, [64, 40], { mode }), drawReference(scene, camera, [64, 40]), 2),
    ).toBeLessThan(14);
  });

  it("lights only corners in gouraud, so that a highlight between them is lost", () => {
    const shine = (mode) =>
      middle(
        sceneOf(
          square(createMaterial({ color: [0, 0, 0], specular: [1, 1, 1], shininess: 200 })),
          new Light({ position: [0, 0, 5] }),
        ),
        { mode },
      );
    expect([shine("phong"), shine("gouraud")]).toEqual([
      [255, 255, 255],
      [0, 0, 0],
    ]);
  });

  it("gives each triangle one colour in flat", () => {
    const scene = sceneOf(new SceneObject(sphere(6)), new Light({ position: [2, 3, 4] }));
    const colors = (mode) => new Set(draw(scene, new Camera(), [80, 80], { mode }).pixels).size;
    expect(colors("flat")).toBeLessThanOrEqual(sphere(6).count);
    expect(colors("phong")).toBeGreaterThan(100);
  });

  it("swings the lights to the camera's right and upwards", () => {
    const scene = sceneOf(new SceneObject(sphere(), matte()), new Light({ direction: [0, 0, -1] }));
    const lit = (lightTurn) =>
      [
        [15, 10],
        [5, 10],
        [10, 5],
        [10, 15],
      ].map(([x, y]) => draw(scene, new Camera(), [21, 21], { lightTurn }).pixelAt(x, y)[0] > 100);
    expect(lit([Math.PI / 2, 0])).toEqual([true, false, false, false]);
    expect(lit([0, Math.PI / 2])).toEqual([false, false, true, false]);
  });
});

describe("colours", () => {
  it("shows every sRGB byte of a material, a vertex and a texel unchanged", () => {
    const levels = Array.from({ length: 256 }, (_, level) => level);
    const reds = (...objects) =>
      Array.from(drawOnce(sceneOf(...objects), pixelCamera(256, 1), [256, 1]).pixels, (pixel) => pixel & 255);
    expect(reds(...levels.map((x) => card([x, -1, x + 1, 0], 0, glowing([BYTE_TO_LINEAR[x], 0, 0]))))).toEqual(levels);

    const values = Uint8Array.from(levels.flatMap((level) => [level, 0, 0, 255]));
    expect(
      reds(
        card([0, -1, 256, 0], 0, glowing([1, 1, 1], { texture: { image: { width: 256, height: 1, data: values } } })),
      ),
    ).toEqual(levels);

    const positions = levels.flatMap((x) => [x, 0, 0, x + 0.5, -2, 0, x + 1, 0, 0]);
    const colors = { values, indices: new Uint32Array(768).map((_, corner) => corner / 3) };
    expect(reds(new SceneObject(new Mesh({ positions, colors }), glowing()))).toEqual(levels);
  });

  it("shows the camera's axes as colours in normals", () => {
    const [red, green, blue] = middle(
      sceneOf(square(matte())),
      { mode: "normals" },
      new Camera({ position: [3, 0, 4] }),
    );
    expect([red, blue]).toEqual([51, expect.toBeOneOf([229, 230])]);
    expect(green).toBeOneOf([127, 128]);
  });

  it("shows nearer as lighter in depth", () => {
    const picture = drawOnce(sceneOf(new SceneObject(sphere())), new Camera(), [21, 21], { mode: "depth" });
    expect(picture.pixelAt(10, 10)[0]).toBeGreaterThan(picture.pixelAt(15, 10)[0] + 30);
  });

  it("tints back faces and overhangs, but not what rests on the bed", () => {
    const check = { mode: "unlit", printCheck: true };
    expect(middle(sceneOf(square(matte())), check, new Camera({ position: [0, 0, -5] }))).toEqual(
      bytesOf(TINTS.backFace),
    );
    const tower = () =>
      sceneOf(new SceneObject(cube(), matte()), new SceneObject(cube(), matte(), { position: [5, 1, 0] }));
    const from = (x) => new Camera({ position: [x, -6, 0.1], target: [x, 0, 0] });
    expect(middle(tower(), check, from(5))).toEqual(bytesOf(TINTS.overhang));
    expect(middle(tower(), check, from(0))).toEqual([255, 255, 255]);
  });
});

describe("textures", () => {
  const image = (width, height, colorAt) => ({
    width,
    height,
    data: Uint8Array.from(
      Array.from({ length: width * height }, (_, at) => colorAt(at % width, Math.floor(at / width))).flat(),
    ),
  });
  const gray = (level, alpha = 255) => [level, level, level, alpha];
  const row = (texture, width, more = {}, options = {}) => {
    const scene = sceneOf(card([0, -4, width, 0], 0, glowing([1, 1, 1], { texture, ...more })));
    return Array.from(
      drawOnce(scene, pixelCamera(width, 4), [width, 4], options).pixels.subarray(0, width),
      (pixel) => pixel & 255,
    );
  };
  const ramp = image(4, 1, (x) => gray(50 * (x + 1)));

  it.each([
    ["repeat", [50, 100, 150, 200, 50, 100, 150, 200]],
    ["mirror", [200, 150, 100, 50, 50, 100, 150, 200]],
    ["clamp", [50, 50, 50, 50, 50, 100, 150, 200]],
  ])("wraps by %s after the transform", (wrap, expected) => {
    expect(row({ image: ramp, wrap: [wrap, wrap], transform: [2, 0, -1, 0, 1, 0] }, 8)).toEqual(expected);
  });

  it("enlarges smoothly, or in steps if asked", () => {
    const smooth = row({ image: ramp, wrap: ["clamp", "clamp"] }, 16).slice(1, 15);
    expect(smooth).toEqual([...new Set(smooth)].sort((a, b) => a - b));
    expect(row({ image: ramp, nearest: true }, 8)).toEqual([50, 50, 100, 100, 150, 150, 200, 200]);
  });

  it("can be switched off", () => expect(row({ image: ramp }, 2, {}, { textures: false })).toEqual([255, 255]));

  it("puts the picture's first row at v = 0", () => {
    const scene = sceneOf(
      card([0, -2, 2, 0], 0, glowing([1, 1, 1], { texture: { image: image(1, 2, (_, y) => gray(y ? 10 : 240)) } })),
    );
    const picture = drawOnce(scene, pixelCamera(2, 2), [2, 2]);
    expect([picture.pixelAt(0, 0)[0], picture.pixelAt(0, 1)[0]]).toEqual([240, 10]);
  });

  it.each(["phong", "raytrace"])(
    "shrinks a fine check to an even grey from any side in %s, so it cannot shimmer",
    (mode) => {
      const texture = { image: image(512, 512, (x, y) => gray((x + y) % 2 ? 255 : 0)) };
      const scene = sceneOf(square(glowing([1, 1, 1], { texture })));
      for (const position of [
        [0, 0, 4],
        [0.37, 0.1, 4],
        [4, 1, 0.8],
      ]) {
        const shown = draw(scene, new Camera({ position }), [50, 50], { mode }).pixels.filter(Boolean);
        expect(new Set(shown)).toEqual(new Set([0xffbcbcbc]));
      }
    },
  );

  it("is perspective-correct", () => {
    const texture = { image: image(2, 1, (x) => gray(255 * x)), nearest: true };
    const camera = new Camera({ position: [1.8, 0, 0.9], target: [0.3, 0, 0], fov: 1.2 });
    const picture = drawOnce(sceneOf(square(glowing([1, 1, 1], { texture }))), camera, [200, 200]);
    const border = Math.round(camera.project(vec3.ZERO, picture)[0]);
    expect([picture.pixelAt(border - 1, 100)[0], picture.pixelAt(border, 100)[0]]).toEqual([0, 255]);
  });

  it("cuts holes by a mask, and blends by alpha", () => {
    const texture = { image: image(3, 1, (x) => gray(255, [0, 100, 200][x])) };
    const onBlack = { background: [0, 0, 0] };
    expect(row(texture, 3, { alpha: "mask" }, onBlack)).toEqual([0, 0, 255]);
    expect(row(texture, 3, { alpha: "blend" }, onBlack)).toEqual([0, linearToByte(100 / 255), linearToByte(200 / 255)]);
    expect(row(texture, 3, {}, onBlack)).toEqual([255, 255, 255]);
  });

  it("shrinks a fence to its share of cover, rather than to nothing", () => {
    const texture = { image: image(64, 64, (x) => gray(255, x % 4 ? 60 : 200)) };
    expect(row(texture, 4, { alpha: "mask" }, { background: [0, 0, 0] })).toEqual(Array(4).fill(137));
  });

  it("shrinks a picture whose alpha is ignored as if it had none", () => {
    expect(row({ image: image(64, 64, (x) => (x % 2 ? gray(255) : gray(0, 0))) }, 4)).toEqual(Array(4).fill(188));
  });

  it("glows by an emissive texture", () => {
    const material = matte([0, 0, 0], { emissive: [1, 0, 1], emissiveTexture: { image: image(1, 1, () => gray(99)) } });
    expect(middle(sceneOf(square(material)))).toEqual([99, 0, 99]);
  });
});
