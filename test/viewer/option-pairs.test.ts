import { afterAll, expect, it } from "vitest";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { CloudBuilder } from "../../src/mesh/cloud-builder.js";
import { packBatch } from "../../src/mesh/cloud-pack.js";
import { createMaterial } from "../../src/mesh/material.js";
import { cube, plane, sphere } from "../../src/mesh/shapes.js";
import { MODES } from "../../src/render/options.js";
import { Renderer } from "../../src/render/renderer.js";
import { Comparison } from "../../src/scene/comparison.js";
import { Joint } from "../../src/scene/joint.js";
import { SceneNode } from "../../src/scene/node.js";
import { SceneObject } from "../../src/scene/object.js";
import { Scene } from "../../src/scene/scene.js";
import { CONTROLS } from "../../src/viewer/controls.js";
import { FEATURES } from "../../src/viewer/features.js";
import { flagName } from "../../src/viewer/options/option.js";
import { settingsFrom } from "../../src/viewer/program-settings.js";
import { fittedOrbit } from "../../src/viewer/view/fit.js";
import { drawPanes } from "../../src/viewer/view/panes.js";
import { unusedSettings } from "../../src/viewer/view/unused.js";
import { shotOf } from "./views.js";

/** A value for each option that shows in one picture. */
const VALUES = {
  denoise: false,
  ...{ yaw: 50, pitch: 35, roll: 20, target: "0.3,0.2,0", distance: 11, zoom: 1.2, fov: 60, ortho: true, up: "z" },
  ...{ camera: "side", time: 0.5, animation: "lower", lightTurn: "40,10", aa: 1, background: "#204060", cull: "back" },
  ...{ textures: false, shadows: true, ao: false, outline: true, edges: true, grid: true, axes: true },
  ...{ environment: "sunset", tone: "none", exposure: 1, samples: 8, section: "x:0.8", flipSection: true, layer: 2 },
  ...{ printCheck: true, minWall: 5, bed: "1x1x1", colorBy: "height", hide: "ball", only: "b*", explode: 0.4 },
  partColors: true,
  minGap: 50,
  joint: "lift=0.3",
  drawing: true,
  variant: "blue",
  ...{ colorRange: "0,1", pointSize: 3, overlay: true, sideBySide: true },
};
const NOT_IN_A_PICTURE = ["glyphs", "color", "fps", "spin", "sequence", "step", "detail", "device", "threads"];

/** Textures and variants are gone anyway under other colours. Through a file's camera, `up` shows only once the user turns. A drawing has outlines anyway. */
const HARMLESS = [
  "textures colorBy",
  "textures partColors",
  "textures overlay",
  "variant overlay",
  "variant colorBy",
  "variant partColors",
  "up camera",
  "outline drawing",
];

/** Something for every option to act on, from any side. */
function everything() {
  const scene = Object.assign(new Comparison(), { layers: [-0.5, 0.4, 2] });
  const data = Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255);
  const textured = createMaterial({ texture: { width: 2, height: 2, data } });
  const block = scene.add(new SceneObject(cube(), textured, { name: "block" }));
  const lift = scene.add(new Joint({ name: "lift", slides: true, axis: [0, 1, 0], lower: 0, upper: 1 }));
  lift.add(new SceneObject(cube(), textured, { name: "beam", position: [0, 0.6, -0.4], scale: [2.2, 0.25, 0.25] }));
  scene.add(new SceneObject(sphere(12), undefined, { name: "ball", position: [0.2, 1.3, 0], scale: 0.7 }));
  scene.add(new SceneObject(cube(), undefined, { name: "foot", position: [0, -1.2, 0], scale: [1.6, 0.2, 1.6] }));
  for (const turn of [0, Math.PI]) {
    const position = [turn ? -1.7 : 1.5, 0, -0.3];
    scene.add(
      new SceneObject(plane(), undefined, { name: "blade", position, rotation: [turn + 0.5, 0, 0], scale: 0.8 }),
    );
  }
  const others = scene.add(new SceneNode());
  for (const child of [...scene.children].slice(1, -1)) others.add(child);
  scene.members.push(block, others);
  const node = scene.add(new SceneNode({ position: [2, 3, 9], rotation: [-0.3, 0.2, 0] }));
  scene.variants = [{ name: "blue" }];
  for (const object of scene.objects)
    object.variants = new Map([[0, [createMaterial({ ...object.materials[0], color: "#48f" })]]]);
  scene.viewpoints = [{ name: "side", node, fov: 0.8 }];
  for (const [name, way] of Object.entries({ raise: 1, lower: -1 })) {
    const apply = (seconds, pose) => pose.transformOf(block).set({ rotation: [0, way * (0.3 + seconds), 0] });
    scene.animations.push({ name, duration: 1, apply });
  }
  return scene;
}

const [scene, renderer, pictures] = [everything(), new Renderer(), new Map()];
afterAll(() => renderer.dispose());

/** The picture with its legend, as one value that can be compared. */
async function pictureOf(given, shown = scene) {
  const key = JSON.stringify([shown.name, Object.entries(given).sort()]);
  if (pictures.has(key)) return pictures.get(key);
  const [settings, picture] = [settingsFrom({ samples: 4, ...given }), new Framebuffer(48, 40)];
  const opening = shotOf(settings, shown);
  const orbit = opening.view.fills ? fittedOrbit(opening, picture, settings, {}) : opening.view.orbit;
  const shot = { ...opening, view: { ...opening.view, orbit } };
  await drawPanes(shot, picture, { options: { device: "cpu" } }, (frame, options) => renderer.draw(...frame, options));
  const legend = CONTROLS.flatMap((controls) => controls.legend?.(shot) ?? []).map(({ text }) => text);
  return pictures.set(key, Buffer.from(picture.data).toString("latin1") + legend.join()).get(key);
}

const CHOICES = [...MODES.slice(1, -1).map((mode) => ["mode", mode]), ...Object.entries(VALUES)];

it("has a value for every option", () => {
  const names = FEATURES.settings.map(([name]) => name);
  expect([...Object.keys(VALUES), "mode", ...NOT_IN_A_PICTURE].sort()).toEqual(names.sort());
});

it.each(CHOICES)("--%s %s takes effect beside any other option, or one line says why not", async (name, value) => {
  const wrong = [];
  for (const [otherName, otherValue] of CHOICES) {
    if (otherName === name || HARMLESS.includes(`${name} ${otherName}`)) continue;
    const [other, both] = [{ [otherName]: otherValue }, { [otherName]: otherValue, [name]: value }];
    const hasEffect = (await pictureOf(both)) !== (await pictureOf(other));
    const settings = settingsFrom(both);
    const line = unusedSettings(shotOf(settings, scene), settings).find((each) =>
      each.startsWith(`--${flagName(name)} `),
    );
    // What is switched off needs no line where it would not have shown anyway.
    const isOff = value === false && unusedSettings(shotOf(settings, scene), { [name]: true }).length > 0;
    if (hasEffect === (line !== undefined || isOff)) wrong.push(`--${otherName} ${otherValue}: ${line ?? "no line"}`);
  }
  expect(wrong).toEqual([]);
});

it.each([
  ["points", { aa: 1 }],
  ["wireframe", { aa: 1 }],
  ["normals", { colorBy: "height" }],
  ["depth", { partColors: true }],
])("says nothing against an option that shows on a cloud in %s mode: %j", async (mode, given) => {
  const [cloud, builder, count] = [Object.assign(new Scene(), { name: "cloud" }), new CloudBuilder(), 3000];
  const positions = Float64Array.from({ length: 3 * count }, (_, at) => Math.sin(at * at));
  builder.add(packBatch({ count, positions, properties: new Map() }));
  cloud.add(new SceneObject(builder.build()));
  const both = { mode, ...given };
  expect(await pictureOf(both, cloud)).not.toBe(await pictureOf({ mode }, cloud));
  expect(unusedSettings(shotOf(both, cloud), both)).toEqual([]);
  expect(unusedSettings(shotOf(both, scene), both)).toEqual([expect.stringContaining(`the mode is ${mode}`)]);
});

it("reads a program's colours as the renderer does, where light may be brighter than white", () => {
  const { environment, background } = settingsFrom({ environment: [4, 4, 4], background: [255, 0, 0] });
  expect([environment, background]).toEqual([
    [4, 4, 4],
    [1, 0, 0],
  ]);
});
