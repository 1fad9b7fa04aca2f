// From triangles to pixels.
import { Framebuffer } from "../../image/framebuffer.js";
import type { Vec3 } from "../../math/vec3.js";
import { Mesh } from "../../mesh/mesh.js";
import { cube, torus } from "../../mesh/shapes.js";
import { Renderer } from "../../render/renderer.js";
import { Camera } from "../../scene/camera.js";
import { Label } from "../../scene/label.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, lines, paint, rectangle, type Stage } from "./props.js";

const [COLUMNS, ROWS] = [14, 8];
/** In pixels of the small picture, from its middle. */
const TRIANGLE: readonly Vec3[] = [
  [-6.7, -2.4, 0],
  [6.7, -3.8, 0],
  [1.6, 3.9, 0],
];
/** Each kind of tile but the one being tested has two shades, as a chessboard has. */
const TILE_COLORS = { waiting: [0x565a78, 0x484c68], outside: [0x2a2a44, 0x212038], tested: 0xffffff };

/** Of a pixel of the picture. One outside the triangle takes the first or the second `shade`. */
function hexAt(picture: Framebuffer, column: number, row: number, shade: number): number {
  const [red, green, blue, alpha] = picture.pixelAt(column, row);
  return alpha > 0 ? (red << 16) | (green << 8) | blue : TILE_COLORS.outside[shade];
}

/** For the four corners of a tile. */
const cornerColors = (hex: number): number[] => Array.from({ length: 12 }, (_, at) => hex >> (16 - 8 * (at % 3)));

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
      const shade = (column + row) % 2;
      if (tile < tested) return hexAt(picture, column, row, shade);
      return tile === tested ? TILE_COLORS.tested : TILE_COLORS.waiting[shade];
    });
    return Uint8Array.from(colors.flatMap(cornerColors));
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

/** A tiny picture with a frame round one cell of the terminal, and beside it that cell's two pixels, enlarged. */
export function halfBlocks(): Stage {
  const [scene, picture] = [new Scene(), drawTriangle()];
  const colorAt = (column: number, row: number): number => hexAt(picture, column, row, (column + (row >> 1)) % 2);
  for (let row = 0; row < ROWS; row++) {
    for (let column = 0; column < COLUMNS; column++) {
      scene.add(rectangle([column, -row], [column + 1, -row - 1], colorAt(column, row)));
    }
  }
  // On the triangle's edges, a cell's two pixels differ the most.
  const onEdges = Array.from({ length: COLUMNS }, (_, column) => [0, 2, 4, 6].map((row) => [column, row]))
    .flat()
    .filter(([column, row]) => picture.pixelAt(column, row)[3] !== picture.pixelAt(column, row + 1)[3]);
  const frame = scene.add(cellOutline(0.2));
  const cell = scene.add(new SceneNode({ position: [COLUMNS + 2, 0, 0], scale: ROWS / 2 }));
  cell.add(cellOutline(0));
  cell.add(new Label("background", { position: [0.5, 0.25, 0] }));
  cell.add(new Label("letter ▄", { position: [0.5, -2.25, 0] }));
  const halves = [0, 1].map((half) => cell.add(rectangle([0, -half], [1, -half - 1], 0xffffff)));
  return {
    scene,
    play(pose, seconds) {
      const [column, row] = onEdges[(2 * Math.floor(seconds / 1.5)) % onEdges.length];
      pose.transformOf(frame).set({ position: [column, -row, 0] });
      for (const [half, object] of halves.entries()) {
        const colors = Uint8Array.from(cornerColors(colorAt(column, row + half)));
        pose.setMesh(object, object.mesh.recolored(colors));
      }
    },
  };
}

/** Round a cell of 1 by 2 whose top left corner is at the origin, and clear of it by a margin. */
function cellOutline(margin: number): SceneObject {
  const [xs, ys] = [
    [-margin, 1 + margin],
    [margin, -2 - margin],
  ];
  const corners = [0, 1, 1, 3, 3, 2, 2, 0].map((at): Vec3 => [xs[at % 2], ys[at >> 1], 0.01]);
  return lines(corners, 0xffffff);
}

/** Shapes that pass through each other, which no order of drawing could get right. */
export function crossing(): Stage {
  const scene = new Scene();
  const pair = scene.add(new SceneNode());
  pair.add(new SceneObject(torus(24), paint(COLORS.orange), { rotation: [0.9, 0, 0], scale: 1.15 }));
  pair.add(new SceneObject(cube(), paint(COLORS.blue), { rotation: [0.2, 0, 0.6], scale: [1.2, 0.3, 0.3] }));
  return { scene, play: (pose, seconds) => pose.transformOf(pair).set({ rotation: [0, 0.7 * seconds, 0] }) };
}
