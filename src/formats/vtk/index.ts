// VTK's files, which simulations write: legacy ones, XML ones, and those that list others as blocks or as steps in time.

import { basename } from "node:path";
import { groupBy } from "../../list/group-by.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { runSteps, stage } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { Omissions } from "../omissions.js";
import { asFault, FormatError, type InputFile } from "../reader.js";
import { childrenOf } from "../tree.js";
import { ArrayReader } from "./data-array.js";
import { checkDataset, imageVolume } from "./dataset.js";
import { readElements, type VtkElement } from "./document.js";
import { readLegacy } from "./legacy.js";
import { meshesOf } from "./meshes.js";
import { readPiece } from "./piece.js";

/** A series lists blocks, which list pieces, which list nothing. */
const MOST_LISTS = 3;
/** The fraction of the progress bar that reading the numbers takes. */
const READING = 0.4;

export async function readVtk(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const root = rootOf(file);
  for (const link of linksIn(root)) file.mention(pathOf(link) as string);
  const steps = [...groupBy(linksIn(root), ({ attributes }) => Number(attributes.timestep ?? 0))].sort(
    ([a], [b]) => a - b,
  );
  const read = async (step: number, own: LoadObserver): Promise<Scene> => {
    const scene = new Scene();
    if (steps.length > 0) await addLinked(scene, file, steps[step][1], own, 1);
    else await addOwn(scene, file, root, own);
    scene.provenance = { format: root ? "VTK (XML)" : "VTK (legacy)" };
    return scene;
  };
  const scene = await read(0, observer);
  if (steps.length > 1) scene.frames = { length: steps.length, read };
  return scene;
}

/** Undefined for a legacy file, which is not XML. */
const rootOf = (file: InputFile): VtkElement | undefined =>
  /^[^#]*</.test(bufferOf(file.bytes).toString("latin1", 0, 256)) ? readElements(file) : undefined;

const pathOf = ({ attributes }: VtkElement): string | undefined => attributes.file || attributes.Source;

/** The elements that name another file. */
const linksIn = (element: VtkElement | undefined): VtkElement[] =>
  element?.children.flatMap((child) => (pathOf(child) ? child : linksIn(child))) ?? [];

async function addLinked(
  parent: SceneNode,
  file: InputFile,
  links: readonly VtkElement[],
  observer: LoadObserver,
  depth: number,
): Promise<void> {
  if (depth > MOST_LISTS) throw new FormatError(file, `lists of files are nested more than ${MOST_LISTS} deep`);
  const byPath = new Map(links.map((link) => [pathOf(link) as string, link]));
  for (const [at, [path, link]] of [...byPath].entries()) {
    const linked = await file
      .openNeighbor(path)
      .catch((error) => Promise.reject(new FormatError(file, asFault(error).message)));
    const node = byPath.size > 1 ? new SceneNode({ name: link.attributes.name || basename(path) }) : parent;
    const own = stage(observer, at / byPath.size, (at + 1) / byPath.size);
    const root = rootOf(linked);
    const further = linksIn(root);
    await (further.length > 0 ? addLinked(node, linked, further, own, depth + 1) : addOwn(node, linked, root, own));
    if (node !== parent) parent.add(node);
  }
}

async function addOwn(
  parent: SceneNode,
  file: InputFile,
  root: VtkElement | undefined,
  observer: LoadObserver,
): Promise<void> {
  if (/^P?ImageData$/.test(root?.attributes.type ?? "")) throw imageVolume(file);
  const reader = root && new ArrayReader(file, root);
  // A legacy file is one piece, and has no elements.
  const pieces = root ? root.children.flatMap((child) => childrenOf(child, "Piece")) : [undefined];
  const omissions = new Omissions();
  let isAnyDrawn = false;
  for (const [at, piece] of pieces.entries()) {
    const own = stage(observer, at / pieces.length, (at + 1) / pieces.length);
    const reading = stage(own, 0, READING);
    const dataset = await (piece && reader ? readPiece(file, reading, piece, reader) : readLegacy(file, reading));
    checkDataset(file, dataset);
    const meshes = await runSteps(meshesOf(file, dataset, omissions), stage(own, READING, 1).progress);
    for (const mesh of meshes ?? []) {
      parent.add(new SceneObject(mesh));
      isAnyDrawn ||= mesh.count > 0;
    }
  }
  omissions.report(observer, isAnyDrawn);
}
