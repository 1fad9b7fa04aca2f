import { isUtf8 } from "node:buffer";
import { type BigIntStats, lstatSync, readlinkSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, parse, resolve, sep } from "node:path";

// A name on disk is bytes, which Node's strings lose unless they are UTF-8. In such a name, each byte from 0x80 is held
// as the lone surrogate 0xdc00 + byte, which no real text contains, and `onDisk` turns it back.
const RAW_BYTE = /([\udc80-\udcff])/u;
const RAW_BYTE_BASE = 0xdc00;
/** As on Linux. */
const MAX_LINKS = 40;

export const hasRawBytes = (path: string): boolean => RAW_BYTE.test(path);

/** The path in the form that `node:fs` needs. */
export function onDisk(path: string): string | Buffer {
  if (!hasRawBytes(path)) return path;
  const pieces = path.split(RAW_BYTE);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 ? Buffer.of(piece.charCodeAt(0) - RAW_BYTE_BASE) : Buffer.from(piece))),
  );
}

function fromDisk(name: Buffer): string {
  if (isUtf8(name)) return name.toString();
  return Array.from(name, (byte) => String.fromCharCode(byte < 0x80 ? byte : RAW_BYTE_BASE + byte)).join("");
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(onDisk(folder), "buffer")).map(fromDisk);
}

/** Undefined for whatever cannot be looked at. `look` is `lstatSync` to describe a link itself. */
export function statOf(path: string, look = statSync): BigIntStats | undefined {
  try {
    return look(onDisk(path), { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * Where a path leads, as an absolute path without links. Unlike `realpath`, it gives the same answer whether or not
 * anything is there. Undefined if the links go round in a circle.
 */
export function followLinks(path: string, linksLeft = MAX_LINKS): string | undefined {
  const absolute = resolve(path);
  let reached = parse(absolute).root;
  const parts = absolute.slice(reached.length).split(sep);
  for (const [at, part] of parts.entries()) {
    const next = join(reached, part);
    const stats = statOf(next, lstatSync);
    if (!stats) return join(reached, ...parts.slice(at));
    if (stats.isSymbolicLink()) {
      const target = resolve(reached, fromDisk(readlinkSync(onDisk(next), "buffer")), ...parts.slice(at + 1));
      return linksLeft > 0 ? followLinks(target, linksLeft - 1) : undefined;
    }
    reached = next;
  }
  return reached;
}

/** The same for every name and link that leads to one file. */
export const identityOf = ({ dev, ino }: BigIntStats): string => `${dev} ${ino}`;

/** It changes whenever a file is saved, removed or replaced. */
export const versionOf = (stats: BigIntStats | undefined): string => `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;

let collator: Intl.Collator | undefined;

/** Puts `2.obj` before `10.obj`, as a shell does not. */
export function naturalOrder(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}
