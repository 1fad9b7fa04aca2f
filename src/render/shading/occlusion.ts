// Ambient occlusion is worked out on a small map of the whole picture, whichever of its rows are being drawn. So strips
// have no seams, and a large picture costs no more than a small one.
import { HORIZON_STEPS, KernelJob, OCCLUSION_ROWS, OcclusionMap, SUBPIXELS } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec2 } from "../../math/vec2.js";
import { Memo } from "../../memo/memo.js";
import type { Drawing } from "../drawing.js";
import { findSurfaces } from "../kinds/triangles/index.js";
import { Canvas } from "../view/canvas.js";
import { Lens, type Slice } from "../view/lens.js";
import { Pass } from "../view/pass.js";

const MOST_TEXELS = 2 ** 17;
/** How far a surface looks for what hides its sky, as a fraction of the picture's narrower side. */
const RADIUS = 0.12;
/** How far the occlusion is smoothed, as a fraction of that: about the gap between two steps. */
const SMOOTHING = 0.2;
/** In texels. Steps that are closer than this leave no bands. */
const LEAST_SMOOTHING = 3;
/** In whole texels, so that the steps to both sides lie exactly in line. */
const DIRECTIONS: readonly Vec2[] = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
  [2, 1],
  [1, -2],
  [2, -1],
  [1, 2],
];

/** Finds the frame's surfaces, and their occlusion. */
export function findOccludedSurfaces(drawing: Drawing, pass: Pass): void {
  const { plan, slice } = drawing;
  const whole = mapSlice(slice);
  if (plan.visibility === "raster" && whole.width === slice.width && whole.rows === slice.rows) {
    findSurfaces(drawing, pass);
    fillMap(drawing, drawing);
    return;
  }
  findOcclusion(drawing, pass);
  findSurfaces(drawing, pass);
}

/** Fills the map from a small picture of its own. */
export function findOcclusion(drawing: Drawing, pass: Pass): void {
  const { heap, plan, slice, camera, resident } = drawing;
  const whole = mapSlice(slice);
  const [lens, canvas] = [new Lens(camera, resident, whole), new Canvas(heap, whole)];
  try {
    const small: Drawing = {
      ...drawing,
      plan: { ...plan, visibility: "raster", aa: whole.aa },
      slice: whole,
      lens,
      canvas,
    };
    canvas.useMainLayer();
    findSurfaces(small, new Pass(lens, canvas.area, pass.cuts));
    fillMap(small, drawing);
  } finally {
    canvas.free();
    drawing.canvas.attach();
    drawing.canvas.useMainLayer();
  }
}

/** The whole picture, with a pixel for each texel. */
function mapSlice(slice: Slice): Slice {
  const shrink = Math.sqrt(MOST_TEXELS / (slice.width * slice.height));
  if (shrink >= 1) return { ...slice, top: 0, rows: slice.height };
  const [width, height] = [Math.ceil(slice.width * shrink), Math.ceil(slice.height * shrink)];
  const pixelAspect = ((slice.pixelAspect ?? 1) * slice.width * height) / (slice.height * width);
  return { width, height, pixelAspect, top: 0, rows: height, aa: 1 };
}

/** Works the occlusion out from the first drawing's depths, for the rows of the second, whose canvas keeps the map. */
function fillMap({ heap, pool, threads, lens, slice, plan }: Drawing, { slice: wanted, canvas }: Drawing): void {
  const { width, height, aa, pixelAspect = 1 } = slice;
  // A step lands on average past the edge that it finds, which would weaken a small picture's occlusion.
  const radius = 2 + RADIUS * Math.min(width * pixelAspect, height);
  const [marginX, marginY] = [Math.ceil(radius / pixelAspect) + 4, Math.ceil(radius) + 2];
  const stride = 4 * (width + 2 * marginX);
  const [depthBytes, first] = [stride * (height + 2 * marginY), stride * marginY + 4 * marginX];
  const smoothing = SMOOTHING * radius < LEAST_SMOOTHING ? 0 : Math.min(marginX - 4, Math.round(SMOOTHING * radius));
  const block = canvas.emptyOcclusionMap((smoothing ? 5 : 3) * depthBytes);

  const firstRow = Math.max(0, Math.floor((wanted.top * height) / wanted.height) - 1);
  const endRow = Math.min(height, Math.ceil(((wanted.top + wanted.rows) * height) / wanted.height) + 1);
  const perTexel = aa * SUBPIXELS;
  const [x, y] = lens.middle.map((middle) => (middle - (aa >> 1) * SUBPIXELS) / perTexel);
  const fromClip = mat4.fromRows([1 / perTexel, 0, 0, x], [0, 1 / perTexel, 0, y], [0, 0, 1, 0], [0, 0, 0, 1]);
  const texelHeight = perTexel / lens.focal[1];
  const isOrthographic = lens.orthographicDepth > 0;
  writeRecord(heap, OcclusionMap, 0, {
    toTexels: mat4.multiply(fromClip, lens.toClip, lens.toCamera),
    width,
    height,
    hasGlass: plan.hasGlass,
    depths: block + first,
    stride,
    texels: block + depthBytes + 2 * first,
    smoothing,
    rough: block + 3 * depthBytes + first,
    halfSmooth: block + 4 * depthBytes + first,
    texelSize: isOrthographic ? texelHeight : 0,
    texelSpread: isOrthographic ? 0 : texelHeight,
    radius,
    lines: lastLines.of([radius, pixelAspect, stride], () => horizonLines(radius, pixelAspect, stride)),
  });
  pool.run(KernelJob.copyDepthRows, Math.ceil(height / OCCLUSION_ROWS), threads);
  const runOnRows = (job: KernelJob, from: number, to: number): void => {
    writeRecord(heap, OcclusionMap, 0, { firstRow: from, endRow: to });
    pool.run(job, Math.ceil((to - from) / OCCLUSION_ROWS), threads);
  };
  runOnRows(KernelJob.occludeRows, Math.max(0, firstRow - smoothing), Math.min(height, endRow + smoothing));
  if (smoothing) runOnRows(KernelJob.smoothOcclusionRows, firstRow, endRow);
}

const lastLines = new Memo<ReturnType<typeof horizonLines>>();

/** The steps that each texel takes in each direction. `stride` is the bytes in a row of the map. */
function horizonLines(radius: number, pixelAspect: number, stride: number) {
  return DIRECTIONS.map(([across, down], index) => {
    const length = Math.hypot(across * pixelAspect, down);
    const steps = stepsAlong(radius / length, index / DIRECTIONS.length).map((count) => {
      const distance = Math.min(radius, count * length);
      return { offset: count * (4 * across + stride * down), distance, nearness: 1 - (distance / radius) ** 2 };
    });
    return { stepCount: steps.length, steps };
  });
}

/** Whole numbers from 1 to below `reach`, closer together at first. Each line's are staggered, or they would show as rings. */
function stepsAlong(reach: number, stagger: number): number[] {
  const count = Math.min(HORIZON_STEPS, Math.max(1, Math.round(Math.sqrt(1.5 * reach))));
  const further = Array.from({ length: count - 1 }, (_, step) => reach * ((step + 1 + stagger) / (count + 0.5)) ** 1.4);
  return [...new Set([1, ...further.map(Math.round)])].filter((steps) => steps > 0);
}
