import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { Byte } from "../byte.js";
import type { InputFile } from "../reader.js";
import { readBinaryStl } from "./binary.js";
import { HEADER_BYTES, hasBinaryStlSize } from "./layout.js";
import { readTextStl } from "./text.js";

export async function readStl(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  // A binary file of the wrong size still has bytes that text does not, if only in its count.
  const isText = !hasBinaryStlSize(bytes) && bytes.subarray(0, 4 * HEADER_BYTES).every((byte) => byte >= Byte.tab);
  const { solids, ...data } = isText
    ? await readTextStl(file, observer)
    : { ...(await readBinaryStl(file, observer)), solids: 1 };
  const scene = new Scene();
  scene.add(new SceneObject(new Mesh(data)));
  scene.up = "z";
  scene.provenance = { format: isText ? "STL (text)" : "STL (binary)", objects: solids };
  return scene;
}
