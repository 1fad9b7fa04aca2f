// Lays out a drawing in third-angle projection: the top view is above the front, and the right side is to its right.
import { fromHex } from "../../../image/color.js";
import { type Box, centerOf, sizeOf } from "../../../math/bounds.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import type { Viewport } from "../../../scene/camera.js";
import { toDigits } from "../../../scene/digits.js";
import { type Orbit, orbitAxes } from "../../../scene/orbit.js";
import { unitOf } from "../../text/numbers.js";
import type { Pane, Shot } from "../../view/feature.js";
import { extentOf } from "../../view/looks.js";

type Side = Pick<Orbit, "yaw" | "pitch">;

const [FRONT, TOP, RIGHT]: Side[] = [
  { yaw: 0, pitch: 0 },
  { yaw: 0, pitch: Math.PI / 2 },
  { yaw: Math.PI / 2, pitch: 0 },
];

/** As fractions of the picture's width or height: the room round a view, which holds its name and its dimensions. */
const ROOM = { left: 0.14, right: 0.03, beside: 0.03, above: 0.08, below: 0.1, between: 0.03 };
/** As fractions of the picture's height: from a view to its dimension line, and the length of an arrowhead. */
const [STANDOFF, ARROW] = [0.055, 0.016];
/** It shows on a dark background and on a light one. */
const INK = fromHex(0x5a9be0);

/** How wide and how high a box looks. */
function seenSize(box: Box, orbit: Orbit): number[] {
  const { right, up } = orbitAxes(orbit);
  return [right, up].map((axis) => sizeOf(box).reduce((sum, side, at) => sum + side * Math.abs(axis[at]), 0));
}

/** The fourth view is from the orbit's own side. The layout does not follow that, so that it holds still. */
export function sheetOf(shot: Shot, { width: columns, height, pixelAspect = 1 }: Viewport, isometric: Side): Pane[] {
  const { box, sphere } = extentOf(shot);
  const { stride, ...own } = shot.view.orbit;
  const from = (side: Side): Orbit => ({ ...own, ...side, roll: undefined });
  const [[across, tall], [, deep], [isoWidth, isoHeight]] = [FRONT, TOP, isometric].map((side) =>
    seenSize(box, from(side)),
  );
  // From here on, lengths on the sheet are fractions of its height.
  const width = (columns * pixelAspect) / height;
  const rooms = {
    across: (ROOM.left + ROOM.right + 2 * ROOM.beside) * width,
    down: 2 * ROOM.above + ROOM.between + ROOM.below,
  };
  const [wide, high] = [across + Math.max(deep, isoWidth), tall + Math.max(deep, isoHeight)];
  const fitting = Math.min((width - rooms.across) / wide, (1 - rooms.down) / high);
  const fit = Number.isFinite(fitting) ? fitting : 1;
  const scale = (fit * own.zoom * sphere.radius) / own.radius;
  const [spareX, spareY] = [(width - rooms.across - fit * wide) / 2, (1 - rooms.down - fit * high) / 2];
  const splitX = (ROOM.left + ROOM.right) * width + fit * across + spareX;
  const splitY = ROOM.above + ROOM.between + fit * (high - tall) + spareY;

  const pane = (
    name: string,
    orbit: Orbit,
    [column, row]: number[],
    measures: { across?: boolean; up?: boolean },
  ): Pane => {
    const [left, right] = column ? [splitX, width] : [0, splitX];
    const [top, bottom] = row ? [splitY, 1] : [0, splitY];
    const axes = orbitAxes(orbit);
    const shiftX = column ? 0 : ((ROOM.left - ROOM.right) * width) / 2;
    const shiftY = ((row ? ROOM.below : ROOM.between) - ROOM.above) / 2;
    const target = vec3.addScaled(vec3.addScaled(own.target, axes.right, -shiftX / scale), axes.up, -shiftY / scale);
    const zoom = (2 * sphere.radius * scale) / Math.min(right - left, bottom - top);
    const [seenWidth, seenHeight] = seenSize(box, orbit);
    const dimension = (along: Vec3, outwards: Vec3, length: number, beyond: number, standoff: number) =>
      dimensionOf(vec3.addScaled(centerOf(box), outwards, beyond / 2), along, outwards, length, standoff, scale);
    const dimensions = [
      measures.across && dimension(axes.right, vec3.scale(axes.up, -1), seenWidth, seenHeight, STANDOFF),
      measures.up && dimension(axes.up, vec3.scale(axes.right, -1), seenHeight, seenWidth, (ROOM.left * width) / 2),
    ].filter((each) => !!each);
    return {
      name,
      nameAt: [(0.5 * (right - left) + shiftX) / (right - left), (ROOM.above + spareY) / 2 / (bottom - top)],
      area: [left / width, top, right / width, bottom],
      changes: { orbit: { ...orbit, target, radius: sphere.radius, zoom, orthographic: true } },
      guides: dimensions.map(({ points }) => ({ points, color: INK, onTop: true })),
      labels: dimensions.map(({ at, length }) => ({
        at,
        text: `${toDigits(length, 5)}${unitOf(shot.scene)}`,
        color: INK,
      })),
    };
  };
  const isIsometric = own.yaw === isometric.yaw && own.pitch === isometric.pitch;
  return [
    pane("top", from(TOP), [0, 0], { up: true }),
    pane((isIsometric ? "isometric" : "turned") + (unitOf(shot.scene) ? "" : ", no unit"), own, [1, 0], {}),
    pane("front", from(FRONT), [0, 1], { across: true, up: true }),
    pane("right", from(RIGHT), [1, 1], { across: true }),
  ];
}

/** Two extension lines from the ends of the side whose middle is `middle`, and a line with arrowheads between them. */
function dimensionOf(middle: Vec3, along: Vec3, outwards: Vec3, length: number, standoff: number, scale: number) {
  const point = (aside: number, out: number): Vec3 =>
    vec3.addScaled(vec3.addScaled(middle, along, aside), outwards, out / scale);
  // Where the arrowheads would meet, they point inwards from outside.
  const isTight = length * scale < 4 * STANDOFF * (standoff > STANDOFF ? 0.5 : 1);
  const arrow = (isTight ? ARROW : -ARROW) / scale;
  const points = [-1, 1].flatMap((way) => {
    const end = (way * length) / 2;
    const tip = point(end, standoff);
    return [
      ...[point(end, ARROW / 2), point(end, standoff + ARROW / 2)],
      ...[point(0, standoff), isTight ? point(end + 2 * way * arrow, standoff) : tip],
      ...[-1, 1].flatMap((side) => [tip, point(end + way * arrow, standoff + (side * ARROW) / 4)]),
    ];
  });
  return { points, length, at: point(0, standoff) };
}
