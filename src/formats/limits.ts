import { FormatError, type NamedFile } from "./reader.js";

/** The most that one input may hold. Each is far above what people bring, and is checked before allocating. */
export const LIMITS = {
  /** In a file, or in all that an archive unpacks to. */
  bytes: 2 ** 31 - 1,
  /** It has to fit in one string. */
  "bytes of UTF-16 text": 1_000_000_000,
  /** The library that reads these has 2 GB in all, and needs several times the size of the file. */
  "bytes of STEP or IGES": 500_000_000,
  "bytes of FBX": 500_000_000,
  /** An array is one value. Each takes up to 90 bytes of JavaScript's heap. */
  "FBX records and values": 10_000_000,
  /** Those of COLLADA and URDF, which are held whole. */
  "bytes of XML": 500_000_000,
  "XML elements": 5_000_000,
  "bytes of USD text": 500_000_000,
  "USD prims and properties": 5_000_000,
  "USD layers": 10_000,
  "files in an archive": 100_000,
  /** Triangles, lines and points are each counted after instancing. */
  triangles: 50_000_000,
  lines: 50_000_000,
  points: 50_000_000,
  splats: 20_000_000,
  /** Those of LAS, PCD and tables of text, which take from 8 to 14 bytes each. */
  "points in a cloud": 1_000_000_000,
  "chunks of LAZ": 1_000_000,
  "bytes in one chunk of LAZ": 500_000_000,
  vertices: 150_000_000,
  /** Objects and the groups that hold them, after instancing. */
  nodes: 1_000_000,
  materials: 65_536,
  "levels of nesting": 256,
  "corners in one face": 100_000,
  "objects in a scene file": 100_000,
  "scene files within one another": 16,
  "training cameras": 100_000,
  lights: 32,
  "frames in one file": 1_000_000,
  "cells of a grid": 50_000_000,
  "corners of cells": 400_000_000,
} as const;

/** Models shrink by up to about 30 times. Past this size and this ratio, packed data is taken for a bomb. */
const BOMB = { bytes: 128 * 2 ** 20, ratio: 200 };

export function checkLimit(file: NamedFile, what: keyof typeof LIMITS, amount: number): void {
  if (amount <= LIMITS[what]) return;
  const limit = what === "bytes" ? "2 GB" : LIMITS[what].toLocaleString("en");
  throw new FormatError(file, `${amount.toLocaleString("en")} ${what} is over the limit of ${limit}`);
}

/** The cause to give where a running count passes its limit. */
export const overLimit = (what: keyof typeof LIMITS): string =>
  `more than the limit of ${LIMITS[what].toLocaleString("en")} ${what}`;

/** For the sizes that an archive states, and for those seen so far while unpacking. Any ratio passes up to `harmless` bytes. */
export function checkUnpacked(file: NamedFile, packed: number, unpacked: number, harmless = BOMB.bytes): void {
  if (unpacked > LIMITS.bytes) throw new FormatError(file, "unpacks to more than the limit of 2 GB");
  if (unpacked > harmless && unpacked > BOMB.ratio * packed) {
    throw new FormatError(file, `unpacks to more than the limit of ${BOMB.ratio} times its size`);
  }
}

/** Further out than this, the renderer's float32 would overflow. */
export const FARTHEST = 1e30;

export const isPlace = (x: number, y: number, z: number): boolean =>
  Math.abs(x) <= FARTHEST && Math.abs(y) <= FARTHEST && Math.abs(z) <= FARTHEST;

/** Why `isPlace` refused a point. It follows a name such as "vertex 7". */
export const whyNoPlace = (...coordinates: readonly number[]): string =>
  `has a coordinate that is ${coordinates.every(Number.isFinite) ? "over the limit of 1e30" : "not a finite number"}`;
