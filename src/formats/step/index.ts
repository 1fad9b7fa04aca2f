import type { Color } from "../../image/color.js";
import { CLAY, createMaterial, type Material } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { Job } from "../../threads/job.js";
import { stage } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { checkLimit } from "../limits.js";
import { FormatError, faultOfJob, type InputFile } from "../reader.js";
import { asUtf8 } from "../utf8.js";
import type { Tessellated, tessellate } from "./tessellate.js";

/** About OpenCascade's speed, for the progress bar. */
const BYTES_A_SECOND = 1e6;
const STARTING_SECONDS = 0.5;
/** The last record of an IGES file counts those of each section. */
const IGES_END = /S[ \d]{7}G[ \d]{7}D[ \d]{7}P[ \d]{7} *T *\d/;

export async function readStep(given: InputFile, observer: LoadObserver): Promise<Scene> {
  const file = bufferOf(given.bytes).toString("latin1", 0, 2) === "PK" ? await unzipped(given) : given;
  const bytes = bufferOf(file.bytes);
  if (!bytes.includes("ISO-10303-21")) throw new FormatError(file, 'a STEP file must start with "ISO-10303-21;"');
  if (bytes.lastIndexOf("END-ISO-10303-21") < 0)
    throw new FormatError(file, 'cut short: it has no "END-ISO-10303-21;"');
  return read("STEP", file, observer);
}

/** Most programs pack a .stpZ with gzip, but Inventor makes it a ZIP archive. */
async function unzipped(file: InputFile): Promise<InputFile> {
  const { ZipFolder } = await import("../zip/folder.js");
  const folder = await ZipFolder.open(file);
  const paths = [...folder.files.keys()];
  // Where an assembly has several files, ISO 10303-21 gives the top one this name.
  const top = paths.filter((path) => path === "ISO-10303.p21");
  const named = paths.filter((path) => /\.(stp|step|p21)$/i.test(path));
  const [path] = [top, named, paths].find(({ length }) => length === 1) ?? [];
  if (!path)
    throw new FormatError(
      file,
      `the archive has ${named.length > 0 ? "several STEP files; unpack it first" : "no STEP file"}`,
    );
  checkLimit(file, "bytes of STEP or IGES", folder.files.get(path)?.uncompressedSize ?? 0);
  return { ...file, bytes: asUtf8({ name: file.name, bytes: await folder.read(path, file.name) }) };
}

export async function readIges(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const ending = bufferOf(file.bytes).subarray(-4096).toString("latin1");
  if (!IGES_END.test(ending)) throw new FormatError(file, "cut short: it has no terminate record");
  return read("IGES", file, observer);
}

async function read(format: "STEP" | "IGES", file: InputFile, observer: LoadObserver): Promise<Scene> {
  checkLimit(file, "bytes of STEP or IGES", file.bytes.length);
  const seconds = STARTING_SECONDS + file.bytes.length / BYTES_A_SECOND;
  const { progress, warn } = stage(observer, 0, 0.95);
  // OpenCascade cannot be interrupted, and its memory never shrinks.
  const tessellation = new Job<typeof tessellate>("tessellate", { lingerMs: observer.hasNext ? 1000 : 0 });
  const { root, otherFiles } = await tessellation
    .run([format === "STEP" ? "step" : "iges", { name: file.name, bytes: file.bytes }, warn], {
      progress,
      expectedSeconds: seconds,
    })
    .catch((error) => {
      const detail = error.message && ` (${error.message.split("\n")[0].slice(0, 100)})`;
      throw faultOfJob(file, error, `the reader gave up: the file is damaged, or too large for it${detail}`);
    });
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
    if (body?.data.indices?.length)
      parent.add(new SceneObject(new Mesh(body.data), body.palette.map(materialOf), { name }));
    if (body) return;
    const node = parent.add(new SceneNode({ name }));
    for (const child of children) await add(node, child);
  };
  const scene = new Scene();
  await add(scene, root);
  scene.provenance = { format, unit: "mm" };
  return scene;
}
