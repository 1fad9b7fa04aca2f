// From triangles to pixels.
import { Framebuffer } from "../../image/framebuffer.js";
import type { Vec3 } from "../../math/vec3.js";
import { Mesh } from "../../mesh/mesh.js";
import { cube, torus } from "../../mesh/shapes.js";
import { Renderer } from "../../render/renderer.js";
import { Camera } from "../../scene/camera.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, lines, paint, type Stage } from "./props.js";

const [COLUMNS, ROWS] = [14, 8];
/** In pixels of the small picture, from its middle. */
const TRIANGLE: readonly Vec3[] = [
  [-6.7, -2.4, 0],
  [6.7, -3.8, 0],
  [1.6, 3.9, 0],
];
/** Each kind of tile but the one being tested has two shades, as a chessboard has. */
const TILE_COLORS = {
  waiting: [
    [86, 90, 120],
    [72, 76, 104],
  ],
  outside: [
    [42, 42, 68],
    [33, 32, 56],
  ],
  tested: [255, 255, 255],
};

/** The renderer draws one triangle into a tiny picture, whose pixels are then shown as tiles, one after another. */
export function slowFill(): Stage {
  const picture = drawTriangle();
  const tiles = Array.from({ length: COLUMNS * ROWS }, (_, index) => [index % COLUMNS, Math.floor(index / COLUMNS)]);
  const positions = tiles.flatMap(([column, row]) => {
    const [x, y] = [column + 0.5 - COLUMNS / 2, ROWS / 2 - row - 0.5];
    return [-0.5, 0.5].flatMap((up) => [-0.5, 0.5].map((right) => [x + right, y + up, -0.05]));
  });
  const indices = tiles.flatMap((_, tile) => [0, 1, 3, 3, 2, 0].map((corner) => 4 * tile + corner));
  const colorsUpTo = (tested: number): Uint8Array => {
    const colors = tiles.map(([column, row], tile) => {
      const [red, green, blue, alpha] = picture.pixelAt(column, row);
      if (tile >= tested) return tile === tested ? TILE_COLORS.tested : TILE_COLORS.waiting[(column + row) % 2];
      return alpha > 0 ? [red, green, blue] : TILE_COLORS.outside[(column + row) % 2];
    });
    return Uint8Array.from(colors.flatMap((color) => [color, color, color, color]).flat());
  };
  const scene = new Scene();
  const board = scene.add(new SceneObject(new Mesh({ positions, indices, colors: colorsUpTo(0) })));
  scene.add(
    lines(
      [0, 1, 1, 2, 2, 0].map((corner) => TRIANGLE[corner]),
      0xffffff,
    ),
  );
  return {
    scene,
    play: (pose, _, step) =>
      pose.setMesh(board, board.mesh.recolored(colorsUpTo(Math.floor(1.2 * step * tiles.length)))),
  };
}

function drawTriangle(): Framebuffer {
  const [scene, renderer, picture] = [new Scene(), new Renderer(), new Framebuffer(COLUMNS, ROWS)];
  scene.add(new SceneObject(new Mesh({ positions: TRIANGLE, colors: ["#ff3b30", "#2f7bff", "#3ee060"] })));
  const camera = new Camera({ position: [0, 0, ROWS / 2], target: [0, 0, 0], fov: Math.PI / 2 });
  renderer.render(scene, camera, picture, { mode: "unlit", aa: 1, threads: 1 });
  renderer.dispose();
  return picture;
}

/** Shapes that pass through each other, which no order of drawing could get right. */
export function crossing(): Stage {
  const scene = new Scene();
  const pair = scene.add(new SceneNode());
  pair.add(new SceneObject(torus(24), paint(COLORS.orange), { rotation: [0.9, 0, 0], scale: 1.15 }));
  pair.add(new SceneObject(cube(), paint(COLORS.blue), { rotation: [0.2, 0, 0.6], scale: [1.2, 0.3, 0.3] }));
  return { scene, play: (pose, seconds) => pose.transformOf(pair).set({ rotation: [0, 0.7 * seconds, 0] }) };
}
