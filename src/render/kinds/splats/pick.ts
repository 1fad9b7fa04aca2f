import { NO_SPLAT, SPLAT_BITS } from "../../../kernel/layout.js";
import * as mat4 from "../../../math/mat4.js";
import type { Vec2 } from "../../../math/vec2.js";
import * as vec2 from "../../../math/vec2.js";
import type { Camera } from "../../../scene/camera.js";
import { partAt } from "../../../scene/parts.js";
import type { Drawing } from "../../drawing.js";
import type { Picked } from "../../pick.js";
import { drawSplats } from "./draw.js";
import type { PlacedSplats } from "./resident.js";
import { CLUSTER_SPLATS } from "./stored.js";

/** Splats have no surface, so a pixel is taken to show the one by which half its light is stopped, at that one's distance. */
export function pickSplat(drawing: Drawing, camera: Camera, position: Vec2): Picked | undefined {
  const { heap, scene, resident, slice, canvas } = drawing;
  const [column, row] = position.map(Math.floor);
  if (resident.splats.placed.length === 0 || !vec2.isInside([column, row - slice.top], canvas.area)) return undefined;
  const picks = heap.allocate(4 * slice.width * slice.rows);
  drawSplats(drawing, picks);
  const id = heap.getInt(picks + 4 * ((row - slice.top) * slice.width + column));
  heap.free(picks);
  if (id === NO_SPLAT) return undefined;
  const owner = resident.splats.placed.findLast(({ firstCluster }) => firstCluster <= id >>> SPLAT_BITS);
  const { object, stored, world, firstCluster } = owner as PlacedSplats;
  const center = mat4.transformPoint(world.matrix, stored.centerOfSplat(id - firstCluster * CLUSTER_SPLATS));
  const point = camera.unproject([column + 0.5, row + 0.5, camera.project(center, slice)[2]], slice);
  return { point, snapped: false, part: partAt(scene, object), triangle: undefined };
}
