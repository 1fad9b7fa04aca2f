import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadScene } from "../../../src/hosts/load-scene.js";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { centerOf } from "../../../src/math/bounds.js";
import { Renderer } from "../../../src/render/renderer.js";
import { Camera } from "../../../src/scene/camera.js";
import { IN_PLACE } from "../../../src/scene/pose.js";
import { boxOfVertices } from "../../../src/scene/shown-extent.js";
import { batchesAt } from "../../../src/scene/vertices.js";
import { layoutOf } from "../../../src/viewer/view/looks.js";
import { sceneOptions } from "../../../src/viewer/view/render-options.js";
import { rounded } from "../../support/memory-files.js";
import { scratchFolder } from "../../support/scratch.js";
import { shotOf } from "../../viewer/views.js";
import { dae } from "../collada/samples.js";
import { partList, read } from "../reading.js";
import { boxObj, png } from "../samples.js";
import { ARM, joint, link, robot } from "./samples.js";

const open = (text, files = {}) => read({ "a.urdf": text, ...files });

describe("joints", async () => {
  const { scene } = await open(ARM);
  function middleOf(part, setting) {
    const parts = layoutOf(shotOf({ joint: setting }, scene));
    return rounded(centerOf(boxOfVertices(batchesAt(scene, IN_PLACE, { parts, only: new Set([part]) }))));
  }

  it("puts a link where a joint at 90 degrees should, and draws it there", () => {
    expect([middleOf(1), middleOf(1, "elbow=90"), middleOf(0, "elbow=90")]).toEqual([
      [2, 0, 1],
      [0, 2, 1],
      [0, 0, 0],
    ]);
    const [renderer, picture, camera] = [new Renderer(), new Framebuffer(80, 80), new Camera({ position: [0, 0, 10] })];
    const isCovered = (point) => {
      const [x, y] = camera.project(point, picture).map(Math.floor);
      return picture.data[4 * (80 * y + x) + 3] > 0;
    };
    for (const [degrees, covered] of [
      [0, [true, false]],
      [90, [false, true]],
    ]) {
      const options = sceneOptions(
        shotOf({ joint: `elbow=${degrees}`, hide: "finger", background: "transparent" }, scene),
      );
      renderer.render(scene, camera, picture, options);
      expect([isCovered([2, 0, 1]), isCovered([0, 2, 1])]).toEqual(covered);
    }
    renderer.dispose();
  });

  it("stops at a limit, and moves a mimic with its leader", () => {
    expect(middleOf(1, "elbow=-170")).toEqual([0, -2, 1]);
    expect([middleOf(2), middleOf(2, "elbow=0,elbow=90")]).toEqual([[2, 0, 1.5], rounded([0, 2, 1.5 + Math.PI])]);
  });

  it("names the joints that can be set", () => {
    expect(() => middleOf(1, "knee=1")).toThrow('no joint "knee"; choose from: elbow');
    expect(() => middleOf(1, "grip=1")).toThrow('joint "grip" mimics elbow');
  });
});

it("makes each link one part, with the material that it names", async () => {
  const { scene } = await open(ARM);
  expect(partList(scene)).toEqual([
    ["base", 12],
    ["hand", 12],
    ["finger", 12],
  ]);
  expect(scene.objects[1].materials[0].color).toEqual([1, 0, 0]);
  const grouped = await open(robot(link("a", '<mesh filename="a.obj"/>')), {
    "a.obj": `g x\n${boxObj()}g y\nf 1 2 3\n`,
  });
  expect(partList(grouped.scene)).toEqual([["a", 13]]);
});

it("stands a cylinder along z, and rolls before it yaws", async () => {
  const tube = '<cylinder radius="1" length="6"/>';
  expect((await open(robot(link("a", tube)))).facts.max).toEqual([1, 1, 3]);
  const turned = `<origin rpy="${Math.PI / 2} 0 ${Math.PI / 2}"/>`;
  expect((await open(robot(link("a", tube, turned)))).facts.max).toEqual([3, 1, 1]);
});

it("takes a COLLADA mesh's unit, but not its up axis", async () => {
  const files = { "a.dae": dae({ more: '<asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>' }) };
  expect((await open(robot(link("a", '<mesh filename="a.dae" scale="1 1 10"/>')), files)).facts.max).toEqual([
    0.02, 0.03, 0.4,
  ]);
});

it.for([
  ["a.urdf.xacro", robot(link("a")), "xacro FILE > robot.urdf"],
  ["a.urdf", '<robot xmlns:xacro="http://ros.org/wiki/xacro"><xacro:include/></robot>', "xacro FILE > robot.urdf"],
  ["a.urdf", robot(link("a"), joint("j", "fixed", "a", "b")), 'a.urdf:3: a joint\'s child is link "b", which is not'],
  ["a.urdf", robot(link("a"), joint("j", "fixed", "a", "a")), "hangs from a circle of joints"],
  ["a.urdf", ARM.replace('joint="elbow"', 'joint="grip"'), "mimic each other in a circle"],
  ["a.urdf", robot(link("a", '<mesh filename="a.urdf"/>')), "a file cannot include itself"],
])("refuses %s with one line (%#)", async ([name, text, message]) => {
  await expect(read({ [name]: text })).rejects.toThrow(message);
});

it("reaches the package that holds a robot, and others only by --root", async () => {
  const top = scratchFolder();
  const paths = { own: "arm/meshes/a.obj", other: "hand/a.obj", outside: "arm/../hand-main/a.obj" };
  const files = {
    "src/arm-main/package.xml": "<package><name>arm</name></package>",
    "src/arm-main/meshes/a.obj": boxObj(),
    "src/arm-main/urdf/a.urdf": robot(
      ...Object.entries(paths).map(([name, path]) => link(name, `<mesh filename="package://${path}"/>`)),
    ),
    "src/hand-main/package.xml": "<package><name>hand</name></package>",
    "src/hand-main/a.obj": boxObj(),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), text);
  }
  const warnings = [];
  const namesWith = async (root) =>
    partList(await loadScene(join(top, "src/arm-main/urdf/a.urdf"), { root, warn: (text) => warnings.push(text) })).map(
      ([name]) => name,
    );
  expect(await namesWith([])).toEqual(["own"]);
  expect(await namesWith(top)).toEqual(["own", "other", "outside"]);
  expect(warnings).toEqual([
    expect.stringMatching(/package hand with --root DIR; such meshes are left out \(2 in all\)$/),
  ]);
});

it("warns of a mesh's missing picture, unless the robot was published with none", async () => {
  const meshes = ["a", "b"].flatMap((name) => [
    [`${name}.obj`, `mtllib ${name}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n`],
    [`${name}.mtl`, `newmtl m\nmap_Kd ${name}.png\n`],
  ]);
  const links = ["a", "b"].map((name) => link(name, `<mesh filename="${name}.obj"/>`)).join("");
  const files = { "a.urdf": robot(links), ...Object.fromEntries(meshes) };
  expect((await read(files)).warnings).toEqual([]);
  expect((await read({ ...files, "a.png": png([1, 2, 3, 255]) })).warnings).toEqual([
    "b.mtl: texture b.png: no such file",
  ]);
});
