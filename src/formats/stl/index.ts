import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { Byte, bufferOf } from "../byte.js";
import type { Head } from "../head.js";
import { checkLimit } from "../limits.js";
import { Omissions } from "../omissions.js";
import type { InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import { asUtf8 } from "../utf8.js";
import { readBinaryStl } from "./binary.js";
import { COUNT_AT, HEADER_BYTES, hasBinarySize } from "./layout.js";
import { readTextStl } from "./text.js";

export async function readStl(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const isText = isTextStl(file);
  const omissions = new Omissions();
  const { solids, ...data } = isText
    ? await readTextStl(new Scanner({ name: file.name, bytes: asUtf8(file) }, omissions), observer)
    : { ...(await readBinaryStl(file, observer, omissions)), solids: [""] };
  const mesh = new Mesh(data);
  omissions.report(observer, mesh.count > 0);
  const scene = new Scene();
  scene.add(new SceneObject(mesh, undefined, { name: solids.length === 1 ? solids[0] : "" }));
  scene.provenance = { format: isText ? "STL (text)" : "STL (binary)", objects: solids.length };
  return scene;
}

export function checkStlHead(head: Head): void {
  if (hasBinarySize(head)) checkLimit(head, "triangles", head.bytes.readUInt32LE(COUNT_AT));
}

/** A binary file of the wrong size still has bytes that text does not, if only in its count. */
function isTextStl({ name, bytes }: InputFile): boolean {
  if (hasBinarySize({ bytes: bufferOf(bytes), size: bytes.length })) return false;
  const start = bufferOf(asUtf8({ name, bytes: bytes.subarray(0, 16 * HEADER_BYTES) }));
  // Text has such bytes too where NULs pad the solid's name or the file's end.
  return start.every((byte) => byte >= Byte.tab) || /\bend\s*(facet|loop)\b/i.test(start.toString("latin1"));
}
