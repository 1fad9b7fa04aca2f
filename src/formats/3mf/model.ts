import { decode } from "saxen";
import type { LoadObserver } from "../../scene/source.js";
import { FormatError, type InputFile } from "../reader.js";
import { type Archive, partKey } from "./archive.js";
import { Part } from "./part.js";
import { readXml } from "./xml.js";

const RELATIONSHIPS = "/_rels/.rels";
const USUAL_ROOT = "/3D/3dmodel.model";

/** The root part first, then every part that it leads to, by `partKey`. */
export async function readParts(file: InputFile, archive: Archive, observer: LoadObserver): Promise<Map<string, Part>> {
  let [done, total] = [0, 1];
  for (const [key, { uncompressedSize }] of archive.entries) if (key.endsWith(".model")) total += uncompressedSize;
  const onChunk = (bytes: number): void | Promise<void> => {
    done += bytes;
    return observer.progress(Math.min(1, done / total));
  };

  const root = await findRoot(file, archive);
  const parts = new Map([[partKey(root), new Part(root)]]);
  for (const part of parts.values()) {
    await readXml(archive, part.path, (element, attributes) => part.add(element, attributes), onChunk);
    const components = [...part.objects.values()].flatMap((object) => object.components);
    for (const { path } of [...part.build, ...components]) {
      if (path && !parts.has(partKey(path))) parts.set(partKey(path), new Part(path));
    }
  }
  return parts;
}

async function findRoot(file: InputFile, archive: Archive): Promise<string> {
  let root: string | undefined;
  if (archive.entries.has(RELATIONSHIPS)) {
    await readXml(archive, RELATIONSHIPS, (_, { Type, Target }) => {
      if (Type?.endsWith("/3dmodel") && Target) root ??= decode(Target);
    });
  }
  if (root || archive.entries.has(partKey(USUAL_ROOT))) return root ?? USUAL_ROOT;
  throw new FormatError(file, "this zip archive holds no 3MF model; if it holds other models, unpack it first");
}
