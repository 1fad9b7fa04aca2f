// Sets the kernel's splat pass up, and runs it.

import { linearToByte } from "../../../image/color.js";
import {
  KernelJob,
  ProjectedSplat,
  SortEntry,
  SPLAT_FILTER,
  SplatInstance,
  SplatPass,
  SplatWorkspace,
  SUBPIXELS,
} from "../../../kernel/layout.js";
import { writeRecord } from "../../../kernel/write.js";
import type { Mat4 } from "../../../math/mat4.js";
import * as mat4 from "../../../math/mat4.js";
import type { Vec2 } from "../../../math/vec2.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import type { Drawing } from "../../drawing.js";
import type { Pass } from "../../view/pass.js";
import { type SplatRegion, splatRegions } from "./regions.js";
import { type PlacedSplats, ResidentSplats, splatsIn } from "./resident.js";
import { CLUSTER_SPLATS } from "./stored.js";

/** The Jacobian of the projection is taken no further out than this many times the picture's half size, as in training. */
const FARTHEST_SHAPED = 1.3;
/** How many clusters are looked at to divide the picture evenly among threads. */
const BALANCE_SAMPLES = 200;
/** With tens of millions of splats, fewer threads are used than would need more room than this for their lists. */
const MOST_LIST_BYTES = 2 ** 30;
/** In samples. The 128 splats of a cluster with this radius are still about four to a sample. */
const COARSEST_CLUSTER = 6;
/** In pixels along a side: about the smallest photographs that splats are trained on. */
const TRAINED_SIDE = 600;
const REGION_BYTES = 16;
/** The kernel appends and pads four entries at a time. */
const SPARE_ENTRIES = 8;

export function drawSplats(drawing: Drawing, pass: Pass): void {
  const { heap, pool, resident, plan, slice, canvas } = drawing;
  const { clusterCount, leafCount } = splatsIn(resident);
  if (clusterCount === 0) return;
  const listBytes = (leafCount * CLUSTER_SPLATS + SPARE_ENTRIES) * SortEntry.size;
  const threads = Math.max(1, Math.min(drawing.threads, Math.floor(MOST_LIST_BYTES / (2 * listBytes))));
  const { left, top, right, bottom } = pass.area;
  const area: SplatRegion = [
    left / slice.aa,
    slice.top + top / slice.aa,
    right / slice.aa,
    slice.top + bottom / slice.aa,
  ];
  const regions = splatRegions(
    area,
    samplesPerSide(drawing, pass),
    threads,
    threads > 1 ? samplePlaces(drawing, pass) : [],
  );
  const { workspaces, projected } = reserveMemory(drawing, threads, listBytes);

  const regionRecords = heap.allocate(regions.length * REGION_BYTES);
  let instances = 0;
  try {
    instances = writeSplatView(drawing, pass);
    heap.ints.set(regions.flat(), regionRecords >>> 2);
    writeRecord(heap, SplatPass, 0, {
      projected,
      regions: regionRecords,
      regionCount: regions.length,
      regionsTaken: 0,
      workspaces,
      isAlone: !plan.isPick && Object.values(plan.kinds).filter(({ count }) => count > 0).length === 1,
      // A click goes through haze, but what lies behind glass needs a depth however faint it is.
      solidTransmittance: plan.isPick ? 0.5 : canvas.isOnUnderlay ? 1 : -1,
    });
    pool.run(KernelJob.blendSplats, threads, threads);
  } finally {
    heap.free(instances, regionRecords);
  }
}

/** Writes how the splats are seen, which is the same for any device. Returns a block for the caller to free. */
export function writeSplatView(drawing: Drawing, pass: Pass): number {
  const { heap, resident, plan, slice, lens, canvas } = drawing;
  const { placed, clusterCount } = splatsIn(resident);
  const aa = samplesPerSide(drawing, pass);
  const [shiftX, shiftY] = lens.shift.map((samples) => (samples * aa) / slice.aa);
  const instances = heap.allocate(placed.length * SplatInstance.size + 4 * clusterCount);
  const owners = instances + placed.length * SplatInstance.size;
  for (const [index, one] of placed.entries()) {
    const [record, first] = [instances + index * SplatInstance.size, (owners >>> 2) + one.firstCluster];
    writeInstance(drawing, pass, one, aa, record);
    heap.ints.fill(record, first, first + one.stored.clusterCount);
  }
  const background = canvas.isOnUnderlay ? undefined : plan.background;
  writeRecord(heap, SplatPass, 0, {
    aa,
    coarsest: drawing.options.detail === "auto" ? COARSEST_CLUSTER : 0,
    middleX: (aa * slice.width - 1) / 2 + shiftX,
    middleY: (aa * slice.height - 1) / 2 + shiftY,
    farthestX: (FARTHEST_SHAPED * aa * slice.width) / 2 + Math.abs(shiftX),
    farthestY: (FARTHEST_SHAPED * aa * slice.height) / 2 + Math.abs(shiftY),
    perspective: lens.eye[3],
    owners,
    clusterCount,
    background: background ? [...background.map((level) => linearToByte(level) / 255), 1] : [0, 0, 0, 0],
  });
  return instances;
}

/**
 * Splats that are smaller than a pixel are all about as wide as the filter, which blurs a model and thickens its edges.
 * They are then blended on a finer grid, as far as the frame's `aa` allows. Larger ones are smooth as they are.
 */
export function samplesPerSide(drawing: Drawing, pass: Pass): number {
  const { resident, plan, lens } = drawing;
  const all = splatsIn(resident).placed;
  const widths = all.map((placed) => {
    const toView = toViewOf(drawing, pass, placed);
    const w = lens.eye[3] ? Math.max(lens.near, mat4.transformPoint(toView, placed.geometry.subject.origin)[2]) : 1;
    return (placed.stored.typicalSize * Math.hypot(...mat4.row(toView, 1).slice(0, 3))) / w;
  });
  const narrowest = widths.reduce((least, width) => Math.min(least, width));
  // A grid finer than the trainer's would draw thin splats thinner than they were trained.
  const finest = all.reduce((most, placed) => Math.min(most, 1 / trainedPixel(drawing, placed)), plan.aa);
  return Math.max(1, Math.floor(Math.min(finest, 1 / narrowest || 1)));
}

/**
 * Most trainers widen each splat by the filter and keep its opacity, so a splat may be far thinner than it is meant to look.
 * A large picture does the same, and a small one shows that picture shrunk. Returns the width in pixels that a pixel
 * of the large picture has here, or 0 for splats that were trained to fade.
 */
function trainedPixel({ slice }: Drawing, { geometry }: PlacedSplats): number {
  return geometry.splats.isAntialiased ? 0 : Math.min(1, Math.sqrt(slice.width * slice.height) / TRAINED_SIDE);
}

/** Lays out the projected splats, and each thread's workspace and lists. */
function reserveMemory({ heap, resident }: Drawing, threads: number, listBytes: number) {
  const [splats, store] = [splatsIn(resident), resident.storeOf(ResidentSplats)];
  const projectedBytes = splats.clusterCount * CLUSTER_SPLATS * ProjectedSplat.size;
  const clusterBytes = splats.leafCount * SortEntry.size;
  const projected = store.reserve(projectedBytes + threads * (SplatWorkspace.size + clusterBytes + 2 * listBytes));
  const workspaces = projected + projectedBytes;
  for (let thread = 0; thread < threads; thread++) {
    const clusters = workspaces + threads * SplatWorkspace.size + thread * (clusterBytes + 2 * listBytes);
    const waiting = clusters + clusterBytes;
    const lists = { clusters, waiting, ready: waiting + listBytes };
    writeRecord(heap, SplatWorkspace, workspaces + thread * SplatWorkspace.size, lists);
  }
  return { projected, workspaces };
}

/** To view space, in pixels. */
function toViewOf({ lens, slice, resident }: Drawing, pass: Pass, { world }: PlacedSplats): Mat4 {
  const [x, y] = lens.focal.map((subpixels) => subpixels / (SUBPIXELS * slice.aa));
  return mat4.multiply(mat4.scaling([x, -y, -1]), pass.toCamera, resident.space.inverse, world.matrix);
}

function writeInstance(drawing: Drawing, pass: Pass, placed: PlacedSplats, aa: number, record: number): void {
  const { heap, resident } = drawing;
  const { stored, world, tint, firstCluster } = placed;
  const { splats, harmonics, harmonicGroups, clusters, clusterCount } = stored;
  const toView = mat4.multiply(mat4.scaling([aa, aa, 1]), toViewOf(drawing, pass, placed));
  const planes = pass.cutsIn(mat4.multiply(resident.space.inverse, world.matrix));
  const [toX, toY, toZ] = [0, 1, 2].map((row) => mat4.row(toView, row));
  writeRecord(heap, SplatInstance, record, {
    toX,
    toY,
    toZ,
    eye: mat4.transform(mat4.multiply(world.inverse, resident.space.matrix), pass.eye),
    cuts: { count: planes.length, planes },
    tint: tint?.map((level) => linearToByte(level) / 255),
    isTinted: tint !== undefined,
    stretch: [toX, toY, toZ].map(([x, y, z]) => vec3.length([x, y, z])),
    dilation: SPLAT_FILTER * (aa * trainedPixel(drawing, placed)) ** 2,
    splats,
    harmonics,
    harmonicGroups,
    clusters,
    firstCluster,
    clusterCount,
  });
}

/** The pixels that some of the clusters in this slice fall on. */
function samplePlaces(drawing: Drawing, pass: Pass): Vec2[] {
  const { lens, slice, resident } = drawing;
  const splats = splatsIn(resident);
  const stride = Math.ceil(splats.leafCount / BALANCE_SAMPLES);
  return splats.placed.flatMap((placed) => {
    const toView = toViewOf(drawing, pass, placed);
    const placeOf = (center: Vec3): Vec2[] => {
      const [x, y, distance] = mat4.transformPoint(toView, center);
      const w = lens.eye[3] ? distance : 1;
      const column = x / w + slice.width / 2 + lens.shift[0] / slice.aa;
      const row = y / w + slice.height / 2 + lens.shift[1] / slice.aa;
      const isInside = column > 0 && column < slice.width && row > slice.top && row < slice.top + slice.rows;
      return distance > lens.near && isInside ? [[column, row]] : [];
    };
    const count = Math.ceil(placed.stored.leafCount / stride);
    return Array.from({ length: count }, (_, step) => placed.stored.centerOfCluster(step * stride)).flatMap(placeOf);
  });
}
