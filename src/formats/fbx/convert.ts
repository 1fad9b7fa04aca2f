// From FBX to binary glTF, by assimp, with what assimp gets wrong put right.
import start, { type Assimp } from "assimpjs";
import { FormatError, type InputFile } from "../reader.js";
import { type Outline, outlineOf } from "./outline.js";
import { readRecords } from "./records.js";

export interface Converted {
  readonly glb: Uint8Array;
  readonly outline: Outline;
}

interface Gltf {
  nodes?: { name?: string }[];
  materials?: {
    name?: string;
    pbrMetallicRoughness?: { baseColorFactor?: number[]; baseColorTexture?: object };
    emissiveTexture?: object;
    emissiveFactor?: number[];
    alphaMode?: string;
    doubleSided?: boolean;
  }[];
}

/** The file's header and that of its JSON chunk. */
const JSON_AT = 20;

let library: Promise<Assimp> | undefined;

export async function convertFbx(file: Pick<InputFile, "name" | "bytes">): Promise<Converted> {
  const outline = outlineOf(readRecords(file));
  library ??= start({ print() {}, printErr() {} });
  const assimp = await library;
  const files = new assimp.FileList();
  files.AddFile("model.fbx", file.bytes);
  const result = assimp.ConvertFileList(files, "glb2");
  files.delete();
  if (!result.IsSuccess()) throw new FormatError(file, "the FBX data is damaged, or holds no model");
  const glb = Buffer.from(result.GetFile(0).GetContent());
  const jsonEnd = JSON_AT + glb.readUInt32LE(12);
  // assimp writes numbers that are not finite as JavaScript does.
  const text = glb
    .toString("utf8", JSON_AT, jsonEnd)
    .replace(/("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN/g, (_, string) => string ?? "null");
  const json = Buffer.from(JSON.stringify(mend(JSON.parse(text), outline)));
  const padding = Buffer.alloc(-json.length & 3, " ");
  const mended = Buffer.concat([glb.subarray(0, JSON_AT), json, padding, glb.subarray(jsonEnd)]);
  mended.writeUInt32LE(mended.length, 8);
  mended.writeUInt32LE(json.length + padding.length, 12);
  return { glb: mended, outline };
}

function mend(gltf: Gltf, { cutOuts }: Outline): Gltf {
  // The root, and the nodes that stand for pivots, are assimp's own and no part of the author's tree.
  for (const node of gltf.nodes ?? []) if (/^RootNode$|_\$AssimpFbx\$_/.test(node.name ?? "")) node.name = undefined;
  const clear = new Set(cutOuts);
  for (const material of gltf.materials ?? []) {
    material.doubleSided = true;
    // In FBX a texture takes the place of a colour, whereas in glTF it multiplies it.
    if (material.emissiveTexture) material.emissiveFactor = [1, 1, 1];
    const surface = material.pbrMetallicRoughness;
    if (!surface?.baseColorTexture) continue;
    const isCutOut = clear.has(material.name ?? "");
    surface.baseColorFactor = [1, 1, 1, isCutOut ? 1 : (surface.baseColorFactor?.[3] ?? 1)];
    if (isCutOut) material.alphaMode = "MASK";
  }
  return gltf;
}
