import type { Color } from "../../image/color.js";
import { CLAY, createMaterial, type Material } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { bufferOf } from "../byte.js";
import { zeroNonFinite } from "../finite.js";
import { checkLimit } from "../limits.js";
import { readOnWorker } from "../on-worker.js";
import { FormatError, type InputFile } from "../reader.js";
import { stage } from "../steps.js";
import type { Body, Tessellated, Tessellation } from "./tessellate.js";

/** About OpenCascade's speed, for the progress bar. */
const BYTES_A_SECOND = 1e6;
const STARTING_SECONDS = 0.5;
/** The last record of an IGES file counts those of each section. */
const IGES_END = /S[ \d]{7}G[ \d]{7}D[ \d]{7}P[ \d]{7} *T *\d/;

export async function readStep(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const bytes = bufferOf(file.bytes);
  if (!bytes.includes("ISO-10303-21")) throw new FormatError(file, 'a STEP file must start with "ISO-10303-21;"');
  if (bytes.lastIndexOf("END-ISO-10303-21") < 0)
    throw new FormatError(file, 'cut short: it has no "END-ISO-10303-21;"');
  return read("STEP", file, observer);
}

export async function readIges(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const ending = bufferOf(file.bytes).subarray(-4096).toString("latin1");
  if (!IGES_END.test(ending)) throw new FormatError(file, "cut short: it has no terminate record");
  return read("IGES", file, observer);
}

async function read(format: "STEP" | "IGES", file: InputFile, observer: LoadObserver): Promise<Scene> {
  checkLimit(file, "bytes of STEP or IGES", file.bytes.length);
  const seconds = STARTING_SECONDS + file.bytes.length / BYTES_A_SECOND;
  const worker = `${format.toLowerCase()}-worker`;
  const { root, otherFiles } = await readOnWorker<Tessellation>(worker, file, stage(observer, 0, 0.95), seconds);
  for (const path of otherFiles) file.mention(path);
  const partFiles = otherFiles.filter((path) => /\.(stp|step)$/i.test(path));
  const examples = partFiles.slice(0, 3).join(", ") + (partFiles.length > 3 ? ", …" : "");
  const elsewhere = `parts are in other files (${examples}); open those, or export the assembly as one file`;
  if (!root) throw new FormatError(file, partFiles.length > 0 ? `its ${elsewhere}` : "the file has no surfaces");
  if (partFiles.length > 0) observer.warn(`${file.name}: some ${elsewhere}`);

  const materials = new Map<string, Material>();
  const materialOf = (color: Color | null): Material => {
    const material = materials.get(String(color)) ?? (color ? createMaterial({ color }) : CLAY);
    checkLimit(file, "materials", materials.set(String(color), material).size);
    return material;
  };
  const add = async (parent: SceneNode, { name, body, children }: Tessellated): Promise<void> => {
    await observer.progress(0.95);
    if (body?.indices.length) parent.add(new SceneObject(meshOf(body), body.colors.map(materialOf), { name }));
    if (body) return;
    const node = parent.add(new SceneNode({ name }));
    for (const child of children) await add(node, child);
  };
  const scene = new Scene();
  await add(scene, root);
  scene.provenance = { format, unit: "mm" };
  return scene;
}

function meshOf({ positions, normals, indices, colors, colorIndices }: Body): Mesh {
  const materialIndices = colors.length > 1 ? colorIndices : undefined;
  return new Mesh({ positions, indices, normals: zeroNonFinite(normals), materialIndices });
}
