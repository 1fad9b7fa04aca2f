export type Vec2 = readonly [x: number, y: number];

/** Holds its left and top edges but not its right and bottom ones, so neighbours share no point. */
export interface Rectangle {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export const add = (a: Vec2, b: Vec2): Vec2 => [a[0] + b[0], a[1] + b[1]];
export const subtract = (a: Vec2, b: Vec2): Vec2 => [a[0] - b[0], a[1] - b[1]];
export const scale = (a: Vec2, factor: number): Vec2 => [a[0] * factor, a[1] * factor];
export const dot = (a: Vec2, b: Vec2): number => a[0] * b[0] + a[1] * b[1];
export const length = (a: Vec2): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec2, b: Vec2): number => length(subtract(a, b));

/** The zero vector stays zero. */
export const normalize = (a: Vec2): Vec2 => scale(a, 1 / (length(a) || 1));

/** Turns from +x towards +y. */
export function rotate(point: Vec2, radians: number, pivot: Vec2 = [0, 0]): Vec2 {
  const [x, y] = subtract(point, pivot);
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return add(pivot, [x * cos - y * sin, x * sin + y * cos]);
}

export function isInside([x, y]: Vec2, area: Rectangle): boolean {
  return x >= area.left && x < area.right && y >= area.top && y < area.bottom;
}
