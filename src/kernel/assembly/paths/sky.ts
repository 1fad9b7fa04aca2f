// Choosing directions by how bright the environment is there, and what a path gathers when it leaves the scene.

import { add, clampTo, div, gather, mad, mul, splat, sub, toFloats, truncate } from "../lanes";
import { Bsdf, Decision, Environment, LIGHT_CELLS, NO_TRIANGLE, Physical, Queue } from "../layout";
import { folded, isSkyUniform, lookUpImage, SKY, taxicabLength } from "../physical/environment";
import { exposeRun } from "../physical/film";
import { putFiltered } from "../physical/float-image";
import { bsdfs, complement, scaleAt, squared } from "../physical/lanes";
import { putNormalized, transformVectors, xAt, yAt, zAt } from "../shade/columns";
import { powerHeuristic } from "./connect";
import { drawRandoms, entryAddresses, findEntries } from "./random";

/** A patch of the map covers 4 / |p|^3 steradians for each unit of its area, and 1 / |p| is a direction's taxicab length. */
function densityOf(cells: v128, taxicab: v128): v128 {
  const totals = entryAddresses(load<usize>(SKY + Environment.cellTotals), cells);
  const probability = sub(gather(i32x4.add(totals, i32x4.splat(4))), gather(totals));
  return div(mul(probability, splat(f32(LIGHT_CELLS * LIGHT_CELLS) / 4)), mul(squared(taxicab), taxicab));
}

// Cells are numbered along a Morton curve, so that numbers that are evenly spread choose directions that are too.

function mergeShifted(bits: v128, shifted: v128, mask: i32): v128 {
  return v128.and(v128.or(bits, shifted), i32x4.splat(mask));
}

/** Puts a zero after each of eight bits. */
function spreadBits(bits: v128): v128 {
  const fours = mergeShifted(bits, i32x4.shl(bits, 4), 0x0f0f);
  const twos = mergeShifted(fours, i32x4.shl(fours, 2), 0x3333);
  return mergeShifted(twos, i32x4.shl(twos, 1), 0x5555);
}

function evenBits(code: v128): v128 {
  const ones = v128.and(code, i32x4.splat(0x5555));
  const twos = mergeShifted(ones, i32x4.shr_u(ones, 1), 0x3333);
  const fours = mergeShifted(twos, i32x4.shr_u(twos, 2), 0x0f0f);
  return mergeShifted(fours, i32x4.shr_u(fours, 4), 0xff);
}

function withinCell(cell: v128, fraction: v128): v128 {
  return mul(add(toFloats(cell), fraction), splat(1 / f32(LIGHT_CELLS)));
}

/** Fills the `Bsdf` columns of a light. */
export function sampleSky(rays: usize, count: usize): void {
  drawRandoms(rays, Decision.sky, count);
  for (let point = bsdfs(0); point < bsdfs(0) + 4 * count; point += 16) {
    const cells = findEntries(
      load<usize>(SKY + Environment.cellTotals),
      LIGHT_CELLS * LIGHT_CELLS,
      v128.load(point, Bsdf.randomU),
    );
    const u = withinCell(evenBits(cells), v128.load(point, Bsdf.randomV));
    const v = withinCell(evenBits(i32x4.shr_u(cells, 1)), v128.load(point, Bsdf.randomChoice));
    const x = mad(u, splat(2), splat(-1));
    const z = mad(v, splat(2), splat(-1));
    const y = complement(add(f32x4.abs(x), f32x4.abs(z)));
    const isBelow = f32x4.lt(y, splat(0));
    putNormalized(point + Bsdf.toLight, folded(x, z, isBelow), y, folded(z, x, isBelow));
    const density = densityOf(cells, taxicabLength(point + Bsdf.toLight));
    putFiltered(point + Bsdf.radiance, SKY + Environment.levels, u, v);
    scaleAt(point + Bsdf.radiance, div(splat(1), density));
    v128.store(point, density, Bsdf.lightPdf);
    v128.store(point, splat(Infinity), Bsdf.lightDistance);
  }
  transformVectors(Physical.fromEnvironment, 0, bsdfs(Bsdf.toLight), bsdfs(Bsdf.toLight), count);
}

function cellOf(coordinate: v128): v128 {
  return truncate(clampTo(mul(coordinate, splat(f32(LIGHT_CELLS))), splat(f32(LIGHT_CELLS - 1))));
}

/** Adds the sky to the paths of a queue that have left the scene. One that never met a surface shows the background. */
export function gatherSky(rays: usize, count: usize): void {
  lookUpImage(SKY + Environment.levels, rays + Queue.direction, count);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const place = bsdfs(Bsdf.direction) + at;
    const hasLeft = i32x4.eq(v128.load(rays + at, Queue.id), i32x4.splat(NO_TRIANGLE));
    let weight = splat(1);
    if (!isSkyUniform()) {
      const cells = v128.or(i32x4.shl(spreadBits(cellOf(yAt(place))), 1), spreadBits(cellOf(xAt(place))));
      weight = powerHeuristic(v128.load(rays + at, Queue.pdf), densityOf(cells, zAt(place)));
    }
    scaleAt(
      bsdfs(Bsdf.lookUp) + at,
      v128.and(weight, v128.and(hasLeft, f32x4.eq(v128.load(rays + at, Queue.weight), splat(0)))),
    );
  }
  exposeRun(rays, bsdfs(Bsdf.lookUp), false, count);
}
