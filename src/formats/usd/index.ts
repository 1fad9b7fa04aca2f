// USD, as text, as binary or in a USDZ package: files -> layers -> composed prims -> a scene.

import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { unitOfLength } from "../../scene/units.js";
import { stage } from "../../threads/steps.js";
import { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { Composer } from "./compose.js";
import { subsetsOf } from "./geometry.js";
import { asNumber } from "./layer.js";
import { Layers } from "./layers.js";
import { boundMaterial, readUsdMaterials } from "./materials.js";
import { isGeometry, NodeBuilder } from "./nodes.js";
import type { Prim } from "./prim.js";

const MOST_WARNINGS = 8;

export async function readUsd(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const layers = new Layers(stage(observer, 0, 0.4));
  const { unread } = layers;
  const root = await new Composer(file, layers, stage(observer, 0.4, 0.4)).compose(await layers.stackOf(file));
  const prims = [...descendantsOf(root)];
  const bound = prims
    .filter(isGeometry)
    .flatMap((prim) => [prim, ...subsetsOf(prim)].flatMap((one) => boundMaterial(one) ?? []));
  if (prims.some(bindsCollections)) unread.add("the materials that it binds to collections");
  const materials = await readUsdMaterials(file, new Set(bound), unread, stage(observer, 0.4, 0.7));

  const [scene, omissions] = [new Scene(), new Omissions()];
  const hidden = prims.some((prim) => prim.text("purpose") === "render") ? ["guide", "proxy"] : ["guide"];
  const builder = new NodeBuilder(
    scene,
    materials,
    { file, omissions, observer: stage(observer, 0.7, 1) },
    unread,
    hidden,
  );
  await builder.build(root);
  scene.animations.push(...builder.timeline.finish(root));

  const unit = unitOfLength(asNumber(root.field("metersPerUnit")) ?? 0.01);
  scene.provenance = { format: "USD", unit, objects: new Set(scene.objects.map(({ partOf }) => partOf)).size };
  scene.up = root.field("upAxis") === "Z" ? "z" : "y";
  if (scene.surfaces.length > 0) scene.mode = "pbr";

  const lacking = [...unread].map((what) => what.replace(/\p{Cc}/gu, " "));
  omissions.report(observer, scene.objects.length > 0);
  if (scene.objects.length === 0 && lacking.length > 0) {
    throw new FormatError(file, `there is nothing to draw without ${lacking[0]}`);
  }
  if (lacking.length > MOST_WARNINGS) lacking.splice(MOST_WARNINGS, Infinity, `${lacking.length - MOST_WARNINGS} more`);
  for (const what of lacking) observer.warn(`${file.name}: shown without ${what}`);
  return scene;
}

function descendantsOf(root: Prim): Set<Prim> {
  const all = new Set([root]);
  for (const { children } of all) for (const child of children.values()) all.add(child);
  return all;
}

const bindsCollections = ({ opinions }: Prim): boolean =>
  opinions.some(({ spec }) =>
    [...spec.properties.keys()].some((name) => name.startsWith("material:binding:collection")),
  );
