import { describe, expect, it } from "vitest";
import { Camera, cube, Mesh, SceneObject, sphere } from "../../src/index.js";
import { asText, card, covered, draw, drawOnce, glowing, pixelCamera, sceneOf } from "./stage.js";

const strokes = (primitive, points, material = glowing()) =>
  new SceneObject(new Mesh({ primitive, positions: points.flat() }), material);

describe("lines", () => {
  it("follow Bresenham, with both ends, and stay crisp under anti-aliasing", () => {
    const scene = sceneOf(
      strokes("lines", [
        [0.5, -0.5, 0],
        [6.5, -2.5, 0],
      ]),
    );
    const picture = drawOnce(scene, pixelCamera(8, 3), [8, 3], { aa: 3 });
    expect(asText(picture)).toEqual(["##......", "..###...", ".....##."]);
    expect(new Set(picture.pixels)).toEqual(new Set([0, 0xffffffff]));
  });

  it("are clipped where they pass behind the camera", () => {
    const scene = sceneOf(
      strokes("lines", [
        [0, -1, -1000],
        [0, -1, 1000],
      ]),
    );
    expect(asText(drawOnce(scene, new Camera(), [3, 4]))).toEqual(["...", "...", ".#.", ".#."]);
  });

  it("show through glass, but not through what is behind it", () => {
    const glass = card([-9, -9, 9, 9], 20, glowing([0, 0, 0], { opacity: 0.3 }));
    const scene = sceneOf(
      glass,
      card([4, -9, 19, 9], 10, glowing([0, 0, 0])),
      strokes("lines", [
        [-5, -1.5, 0],
        [99, -1.5, 0],
      ]),
    );
    const reds = drawOnce(scene, pixelCamera(8, 3), [8, 3]).pixels.subarray(8, 16);
    // Seven tenths of white, in sRGB.
    expect(Array.from(reds, (pixel) => pixel & 255)).toEqual([218, 218, 218, 218, 0, 0, 0, 0]);
  });

  it("are hidden by surfaces, unless they are guides on top", () => {
    const scene = sceneOf(card([3, -9, 9, 9], 1, glowing([0, 0, 0])));
    const line = (onTop) => {
      const guides = [
        {
          points: [
            [-5, -1.5, -3],
            [99, -1.5, -3],
          ],
          color: [1, 0, 0],
          onTop,
        },
      ];
      return Array.from(
        draw(scene, pixelCamera(8, 3), [8, 3], { guides }).pixels.subarray(8, 16),
        (pixel) => pixel & 1,
      ).join("");
    };
    expect([line(false), line(true)]).toEqual(["11110000", "11111111"]);
  });
});

describe("a mesh's edges", () => {
  it("outline a polygon with no diagonal", () => {
    const scene = sceneOf(card([0.5, -3.5, 4.5, -0.5], 0, glowing()));
    expect(asText(draw(scene, pixelCamera(5, 4), [5, 4], { mode: "wireframe" }))).toEqual([
      "#####",
      "#...#",
      "#...#",
      "#####",
    ]);
    expect(asText(draw(scene, pixelCamera(5, 4), [5, 4], { mode: "points" }))).toEqual([
      "#...#",
      ".....",
      ".....",
      "#...#",
    ]);
  });

  it("number 12 on a wireframe cube, and 9 with hidden lines removed", () => {
    const scene = sceneOf(new SceneObject(cube()));
    const camera = new Camera({ position: [2, 2.2, 6] });
    const sides = [-1, 0, 1];
    const points = sides.flatMap((x) => sides.flatMap((y) => sides.map((z) => [x, y, z])));
    const drawn = (mode, zeros, cull) => {
      const picture = draw(scene, camera, [150, 150], { mode, cull });
      return points
        .filter((point) => point.filter((value) => value === 0).length === zeros)
        .filter((point) => {
          const [x, y] = camera.project(point, picture).map(Math.floor);
          return sides.some((dx) => sides.some((dy) => picture.pixelAt(x + dx, y + dy)[3] > 0));
        }).length;
    };
    expect([drawn("wireframe", 1), drawn("hidden-line", 1), drawn("hidden-line", 2)]).toEqual([12, 9, 0]);
    expect(drawn("wireframe", 1, "back")).toBe(9);
  });

  it("leave nothing behind in the next frame", () => {
    draw(sceneOf(new SceneObject(sphere())), new Camera(), [40, 40], { mode: "wireframe" });
    expect(covered(drawOnce(sceneOf(), new Camera(), [40, 40]))).toBe(0);
  });
});

it("darkens the points of a cloud that lie behind their neighbours", () => {
  const points = Array.from({ length: 6 }, (_, x) => [x + 0.5, -0.5, x < 3 ? 8 : 0]);
  const reds = (mode) =>
    Array.from(
      drawOnce(sceneOf(strokes("points", points)), pixelCamera(6, 1), [6, 1], { mode }).pixels,
      (pixel) => pixel & 255,
    );
  expect(reds("phong").map((red) => red < 230)).toEqual([false, false, false, true, false, false]);
  expect(reds("unlit")).toEqual(Array(6).fill(255));
});

it("draws edges over shading strongly on a coarse mesh, and faintly on one too fine to see through", () => {
  const reds = (mesh) =>
    drawOnce(sceneOf(new SceneObject(mesh, glowing())), new Camera(), [40, 40], { edges: true })
      .pixels.filter((pixel) => pixel >>> 24 === 255)
      .map((pixel) => pixel & 255)
      .sort();
  expect(reds(cube())[0]).toBeLessThan(140);
  const fine = reds(sphere(120));
  expect(fine[fine.length >> 1]).toBeGreaterThan(220);
});

it("draws the same edges of a triangle that slides behind a wall, whether or not its cluster can be dropped", () => {
  // In front of the wall, and so in a cluster that is never hidden.
  const inSight = [20.5, -2.5, 20, 22.5, -2.5, 20, 21.5, -4.5, 20];
  const pictures = new Set();
  for (let x = 4.1; x < 14; x += 0.25) {
    const sliding = [x, -3.5, 0, x + 3, -5.5, 0, x + 1, -8.5, 0];
    const [apart, together] = [[sliding, inSight], [[...sliding, ...inSight]]].map((meshes) => {
      const objects = meshes.map((positions) => new SceneObject(new Mesh({ positions }), glowing()));
      const scene = sceneOf(card([8, -20, 40, 20], 10, glowing([0, 0, 0])), ...objects);
      return asText(drawOnce(scene, pixelCamera(24, 12), [24, 12], { mode: "hidden-line", aa: 2 }));
    });
    expect(apart).toEqual(together);
    pictures.add(apart.join());
  }
  // Its tip is in each of four columns, and then hidden.
  expect(pictures.size).toBe(5);
});
