// Where in the picture the samples of a queue are: the rays through them, and their pixels.
import { sampleOffset, tileIndex, tileSampleHeight, tileSampleWidth } from "../frame";
import { add, allX, allY, allZ, mad, mul, splat, splatAt, toFloats, truncate } from "../lanes";
import { FILM_TILE_BYTES, Frame, Gradient, Queue, Scratch, TILE_WIDTH } from "../layout";
import { scratch } from "../scratch";
import { put, putNormalized } from "./columns";

/** Of the four samples at `four`. */
export function columnsOf(four: usize): v128 {
  return toFloats(v128.and(v128.load(four, Queue.place), i32x4.splat(0xffff)));
}

export function rowsOf(four: usize): v128 {
  return toFloats(i32x4.shr_u(v128.load(four, Queue.place), 16));
}

/** Unprojection is linear across the picture: one component of a `Gradient` at four samples. */
export function across(gradient: usize, axis: i32, x: v128, y: v128): v128 {
  const first = splatAt(gradient + Gradient.first + 4 * axis);
  return mad(
    splatAt(gradient + Gradient.perY + 4 * axis),
    y,
    mad(splatAt(gradient + Gradient.perX + 4 * axis), x, first),
  );
}

export function castFromEye(samples: usize, count: usize): void {
  const isPerspective = load<f32>(Frame.orthographicDepth) === 0;
  // Across the picture, a perspective view varies its rays' direction and an orthographic one their origin.
  const varying = isPerspective ? Frame.rayDirection : Frame.rayOrigin;
  const fixed = v128.load((isPerspective ? Frame.rayOrigin : Frame.rayDirection) + Gradient.first);
  const first = v128.load(varying + Gradient.first);
  const perX = v128.load(varying + Gradient.perX);
  const perY = v128.load(varying + Gradient.perY);
  const firstRow = toFloats(splatAt(Frame.firstRow));
  let rays = samples;
  do {
    const column = columnsOf(rays);
    const row = add(rowsOf(rays), firstRow);
    const x = mad(allX(perY), row, mad(allX(perX), column, allX(first)));
    const y = mad(allY(perY), row, mad(allY(perX), column, allY(first)));
    const z = mad(allZ(perY), row, mad(allZ(perX), column, allZ(first)));
    v128.store(rays + Queue.travelled, splat(0));
    if (isPerspective) {
      put(rays + Queue.origin, allX(fixed), allY(fixed), allZ(fixed));
      putNormalized(rays + Queue.direction, x, y, z);
    } else {
      put(rays + Queue.origin, x, y, z);
      putNormalized(rays + Queue.direction, allX(fixed), allY(fixed), allZ(fixed));
    }
    rays += 16;
  } while (rays < samples + 4 * count);
}

export function filmTile(column: i32, row: i32): usize {
  const film = load<usize>(Frame.film);
  return film ? film + tileIndex(column, row) * FILM_TILE_BYTES : scratch + Scratch.filmTile;
}

/** Gives each ray from the eye its pixel on the film, its weight there, and the turns that it has taken so far. */
export function aimAtFilm(samples: usize, count: usize, column: i32, row: i32): void {
  const toPixels = splat(1 / f32(load<i32>(Frame.aa)));
  const fromLeft = splat(0.5 - f32(column * tileSampleWidth()));
  const fromTop = splat(0.5 - f32(row * tileSampleHeight()));
  const sums = i32x4.splat(i32(filmTile(column, row)));
  const end = samples + 4 * count;
  for (let rays = samples; rays < end; rays += 16) {
    const pixel = mad(
      f32x4.floor(mul(add(rowsOf(rays), fromTop), toPixels)),
      splat(f32(TILE_WIDTH)),
      f32x4.floor(mul(add(columnsOf(rays), fromLeft), toPixels)),
    );
    v128.store(rays + Queue.bounces, splatAt(Frame.bounces));
    v128.store(rays + Queue.bends, splat(0));
    v128.store(rays + Queue.underlay, splat(0));
    v128.store(rays + Queue.pixel, i32x4.add(sums, i32x4.shl(truncate(pixel), 4)));
    v128.store(rays + Queue.weight, mul(toPixels, toPixels));
  }
  if (load<i32>(Frame.passKey) === 0) return;
  for (let ray = samples; ray < end; ray += 4) {
    const offset = sampleOffset(load<u16>(ray, Queue.place), load<u16>(ray, Queue.place + 2));
    store<f32>(ray, load<f32>(load<usize>(Frame.mirrorWeights) + offset), Queue.weight);
  }
}
