// From a pixel back to the scene. The rows around it are drawn with no shading, and the depths there are unprojected.
import { Strokes } from "../kernel/layout.js";
import type { Vec2 } from "../math/vec2.js";
import * as vec2 from "../math/vec2.js";
import type { Camera, Viewport } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import { finishSteps } from "../threads/steps.js";
import { checkedOptions } from "./check-options.js";
import type { Drawing } from "./drawing.js";
import type { Engine } from "./engine.js";
import { beginFrame } from "./frame.js";
import { type Found, type Kind, least, type Picked, type Spot } from "./kinds/kind.js";
import { KINDS, kindsIn } from "./kinds/table.js";
import type { RenderOptions } from "./options.js";
import { getReady, type Ready } from "./ready.js";
import { onCanvas } from "./slices.js";
import { styleOf } from "./style.js";

export type { Picked };

/** Gets ready to draw what a view shows, with one sample a pixel and no shading. */
export function readyForDepths(
  engine: Engine,
  scene: Scene,
  size: Viewport,
  options: RenderOptions,
  threads: number | undefined,
): Ready {
  const {
    cull,
    clipPlanes,
    printCheck,
    time,
    animation,
    parts,
    pointSize,
    pixelAspect = size.pixelAspect,
  } = checkedOptions(options);
  const seen = { cull, clipPlanes, printCheck, time, animation, parts, pointSize, pixelAspect };
  const bare: RenderOptions = { ...seen, mode: "hidden-line", aa: 1, threads };
  const changes = { strokes: Strokes.none, meshKinds: styleOf(scene, options).meshKinds, isPick: true };
  return finishSteps(getReady(engine, scene, bare, changes));
}

export function pickInView(
  engine: Engine,
  scene: Scene,
  camera: Camera,
  size: Viewport,
  position: Vec2,
  options: RenderOptions,
  snapPixels: number,
): Picked | undefined {
  const [row, reach] = [Math.floor(position[1]), Math.ceil(snapPixels)];
  const rows: Vec2 = [Math.max(0, row - reach), Math.min(size.height, row + reach + 1)];
  if (rows[0] >= rows[1]) return undefined;
  const drawing = onCanvas(engine, readyForDepths(engine, scene, size, options, 1), camera, size, rows);
  const spots = spotsAround(drawing, position, reach);
  if (spots.length === 0) return undefined;
  const kinds = [...new Set(spots.map(({ kind }) => kind))];
  const found = kinds.flatMap((kind) =>
    kind.pick(
      drawing,
      spots.filter((spot) => spot.kind === kind),
    ),
  );

  const pixelsTo = ({ vertex, pixelsAway }: Found): number => {
    if (!vertex) return Infinity;
    const [x, y, depth] = camera.project(vertex, drawing.slice);
    return pixelsAway ?? (depth < camera.near ? Infinity : vec2.distance([x, y], position));
  };
  const nearest = least(found, pixelsTo);
  if (nearest.vertex && pixelsTo(nearest) < snapPixels) return { snapped: true, ...nearest.describe(nearest.vertex) };
  // A click beside something thin counts, but not one beside a surface.
  const [{ point, pixelsAway, id }] = spots;
  return pixelsAway > 0 && id !== undefined ? undefined : { snapped: false, ...found[0].describe(point) };
}

/** The pixels that show anything, nearest first. Each shows the kind that was the last to change its depth. */
function spotsAround(drawing: Drawing, position: Vec2, reach: number): (Spot & { kind: Kind })[] {
  const { plan, canvas, slice, lens, resident, camera } = drawing;
  const [column, row] = position.map(Math.floor);
  const offsets = Array.from({ length: 2 * reach + 1 }, (_, at) => at - reach);
  const pixels = offsets
    .flatMap((down) =>
      offsets.map((across) => ({ x: column + across, y: row + down, depth: 0, kind: KINDS.triangles })),
    )
    .filter(({ x, y }) => vec2.isInside([x, y - slice.top], canvas.area));
  const pass = beginFrame(drawing);
  for (const kind of new Set([KINDS.triangles, ...kindsIn(plan)])) {
    kind.draw(drawing, pass);
    for (const pixel of pixels) {
      const { depth } = canvas.probe(pixel.x, pixel.y - slice.top);
      if (depth !== pixel.depth) Object.assign(pixel, { depth, kind });
    }
  }
  return pixels
    .filter(({ depth }) => depth > 0)
    .map(({ x, y, depth, kind }) => ({
      kind,
      point: camera.unproject([x + 0.5, y + 0.5, lens.distanceAt(depth) * resident.space.matrix[0]], slice),
      pixelsAway: vec2.distance([x, y], [column, row]),
      id: canvas.probe(x, y - slice.top).id,
    }))
    .sort((a, b) => a.pixelsAway - b.pixelsAway);
}
