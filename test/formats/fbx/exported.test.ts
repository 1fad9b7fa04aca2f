// Each public FBX file against the OBJ that its authoring program exported: NAME.obj as saved, NAME_12.obj at frame 12.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { isBinary, readFbxBinary } from "../../../src/formats/fbx/binary.js";
import { FbxDocument } from "../../../src/formats/fbx/document.js";
import { readFbxText } from "../../../src/formats/fbx/text.js";
import * as mat4 from "../../../src/math/mat4.js";
import * as vec3 from "../../../src/math/vec3.js";
import { IN_PLACE } from "../../../src/scene/pose.js";
import { readFromMemory } from "../../support/memory-files.js";
import { hasShared, sharedPath } from "../../support/paths.js";

const FOLDER = sharedPath("reported/fbx");
const names = hasShared ? readdirSync(FOLDER) : [];
const models = new Map(
  names.filter((name) => name.endsWith(".fbx")).map((name) => [name.replace(/_\d{4}_\w+\.fbx$/, ""), name]),
);
const cases = names
  .filter((name) => name.endsWith(".obj"))
  .map((obj) => {
    const stem = obj.slice(0, -4);
    const [, model, frame] = models.has(stem) ? [stem, stem] : /(.*)_(\d+)$/.exec(stem);
    return { obj, fbx: models.get(model), frame };
  });

/** By the value of `TimeMode`. */
const FRAME_RATES = { 6: 30, 11: 24 };

async function secondsAt(frame, file) {
  const observer = { progress() {} };
  const records = await (isBinary(file) ? readFbxBinary : readFbxText)(file, observer);
  const document = await FbxDocument.from(file, records, observer);
  const start = document.all("AnimationStack")[0].properties.number("LocalStart") / 46186158000;
  return frame / FRAME_RATES[document.settings.number("TimeMode")] - start;
}

/** Their motion is in geometry caches, which are other files and are not among these. */
const CACHED = {
  "marvelous_quad_12.obj": /./,
  "marvelous_quad_22.obj": /./,
  "maya_axes_anim_5.obj": /^Y$/,
  "maya_axes_anim_8.obj": /^Y$/,
};
/** As a fraction of the model's reach. Maya drops weights under 0.001 from the FBX, and 3ds Max rounds its OBJ. */
const toleranceFor = (obj) =>
  /advanced_skinned|axes_anim_[58]/.test(obj) ? 2e-3 : /^max_transformed/.test(obj) ? 2e-4 : 2e-6;
/** Revit's FBX is in feet with z up, and its OBJ in centimetres with y up. */
const inObjAxes = (obj, [x, y, z]) => (/^revit/.test(obj) ? vec3.scale([x, z, -y], 30.48) : [x, y, z]);

const verticesOf = (objects) =>
  objects.flatMap(({ mesh, world }) =>
    [...new Set(mesh.indices)].map((index) => mat4.transformPoint(world.matrix, mesh.vertex(index))),
  );

/** How far the worst of some points is from the nearest of the others. */
const worstGap = (points, others) =>
  Math.max(
    ...points.map((point) => others.reduce((least, other) => Math.min(least, vec3.distance(point, other)), Infinity)),
  );

describe.skipIf(!hasShared)("an FBX file has the vertices of", () => {
  it.for(cases)("$obj", async ({ obj, fbx, frame }) => {
    const bytes = readFileSync(`${FOLDER}/${fbx}`);
    const { scene, warnings } = await readFromMemory({ [fbx]: bytes });
    if (frame) scene.animations[0]?.apply(await secondsAt(frame, { name: fbx, bytes }), IN_PLACE);
    const text = readFileSync(`${FOLDER}/${obj}`, "latin1");
    const exported = [...text.matchAll(/^v +(\S+) +(\S+) +(\S+)/gm)].map((match) => match.slice(1).map(Number));
    const surfaces = scene.objects.filter(
      ({ mesh, name }) => mesh.primitive === "triangles" && !CACHED[obj]?.test(name),
    );
    const ours = verticesOf(surfaces).map((point) => inObjAxes(obj, point));
    const tolerance = toleranceFor(obj) * Math.max(...exported.flat().map(Math.abs));
    expect(worstGap(ours, exported)).toBeLessThan(tolerance);
    if (CACHED[obj]) expect(warnings).toEqual([expect.stringContaining("geometry cache")]);
    else expect(worstGap(exported, ours)).toBeLessThan(tolerance);
  });
});
