import path from "node:path";
import { expect, it } from "vitest";
import { fileInput } from "../../src/hosts/inputs.js";
import { toDegrees } from "../../src/math/angle.js";
import { eyeOf, orbitAxes } from "../../src/scene/orbit.js";
import { scratchFolder } from "../support/scratch.js";
import { steered } from "./steered.js";
import { openingView } from "./views.js";

const open = (name, content) =>
  fileInput(path.join(scratchFolder({ [name]: content }), name)).open({ warn() {}, progress() {} });
const near = (vector) => vector.map((value) => expect.closeTo(value, 4));
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);

function gltf(hasCameras = true) {
  const data = floats(...[0, 0, 0, 1, 0, 0, 0, 1, 0], ...[0, 2], ...[0, 0, 5, 4, 0, 5]);
  const accessor = (byteOffset, count, type) => ({ bufferView: 0, byteOffset, count, type, componentType: 5126 });
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1, 2] }],
    nodes: [
      { mesh: 0 },
      { name: "Dolly", translation: [0, 0, 5], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2], camera: 0 },
      { translation: [0, 9, 0], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2], camera: 1 },
    ],
    cameras: hasCameras ? [{ perspective: { yfov: 0.5 } }, { name: "Plan", orthographic: { xmag: 3, ymag: 2 } }] : [],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    animations: [
      { samplers: [{ input: 1, output: 2 }], channels: [{ sampler: 0, target: { node: 1, path: "translation" } }] },
    ],
    accessors: [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString("base64")}` }],
  });
}

it("opens a model as if it had no cameras, and lists them for a wrong name", async () => {
  const [scene, bare] = [await open("a.gltf", gltf()), await open("a.gltf", gltf(false))];
  expect(openingView({}, scene)).toEqual(openingView({}, bare));
  expect(() => openingView({ camera: "Side" }, scene)).toThrow('no camera "Side"; choose from: Dolly, Plan');
});

it("steps through glTF cameras, and rides with one until the user steers", async () => {
  const { live, press } = await steered(await open("a.gltf", gltf()));
  press("9");
  const { orthographic, radius, zoom } = live.view.orbit;
  expect([orthographic, radius / zoom]).toEqual([true, expect.closeTo(2)]);
  expect(orbitAxes(live.view.orbit)).toMatchObject({ back: near([0, 1, 0]), up: near([0, 0, -1]) });
  press("0");
  expect(live.view.orbit.fov).toBe(0.5);
  expect(orbitAxes(live.view.orbit)).toMatchObject({ back: near([0, 0, 1]), up: near([-1, 0, 0]) });
  live.advance(0.5);
  expect(eyeOf(live.view.orbit)).toEqual(near([1, 0, 5]));
  expect(eyeOf(openingView({ camera: "Dolly", time: 1.5 }, live.scene).orbit)).toEqual(near([3, 0, 5]));
  press("+");
  const { orbit } = live.view;
  live.advance(0.5);
  expect(live.view.orbit).toBe(orbit);
});

it("reads an FBX camera, which looks along its +x", async () => {
  const scene = await open(
    "a.fbx",
    `; FBX 7.4.0 project file
FBXHeaderExtension: {
 FBXVersion: 7400
}
Objects: {
 Geometry: 1, "Geometry::", "Mesh" {
  Vertices: *9 {
   a: 0,0,0,1,0,0,0,1,0
  }
  PolygonVertexIndex: *3 {
   a: 0,1,-3
  }
 }
 Model: 2, "Model::Triangle", "Mesh" {
  Version: 232
 }
 NodeAttribute: 3, "NodeAttribute::", "Camera" {
  Properties70: {
   P: "FilmWidth", "double", "Number", "",1.5
   P: "FilmHeight", "double", "Number", "",1
   P: "FocalLength", "Number", "", "A",12.7
  }
 }
 Model: 4, "Model::Front", "Camera" {
  Version: 232
  Properties70: {
   P: "Lcl Translation", "Lcl Translation", "", "A",0,0,7
   P: "Lcl Rotation", "Lcl Rotation", "", "A",0,90,0
  }
 }
}
Connections: {
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",4,0
 C: "OO",3,4
}
`,
  );
  const { orbit } = openingView({ camera: "Front" }, scene);
  expect([eyeOf(orbit), orbitAxes(orbit).back]).toEqual([near([0, 0, 7]), near([0, 0, 1])]);
  expect(toDegrees(orbit.fov)).toBeCloseTo(90);
});

it("reads a 3DS camera", async () => {
  const shorts = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const chunk = (id, ...parts) => Buffer.concat([shorts(id, 6 + Buffer.concat(parts).length, 0), ...parts]);
  const mesh = chunk(
    0x4100,
    chunk(0x4110, shorts(3), floats(0, 0, 0, 1, 0, 0, 0, 0, 1)),
    chunk(0x4120, shorts(1, 0, 1, 2, 0)),
  );
  const camera = chunk(0x4700, floats(0, -6, 1, 0, 0, 1, 0, 12));
  const objects = [chunk(0x4000, Buffer.from("Wall\0"), mesh), chunk(0x4000, Buffer.from("Door\0"), camera)];
  const { orbit } = openingView({ camera: "Door" }, await open("a.3ds", chunk(0x4d4d, chunk(0x3d3d, ...objects))));
  expect([eyeOf(orbit), orbit.target]).toEqual([near([0, -6, 1]), near([0, 0, 1])]);
  expect(toDegrees(orbit.fov)).toBeCloseTo(90);
});

it("looks through a scene file's camera by its name", async () => {
  const file = { camera: { name: "Hero", position: [1, 2, 6] }, objects: [{ shape: "cube" }] };
  const { orbit } = openingView({ camera: "Hero" }, await open("a.json", JSON.stringify(file)));
  expect(eyeOf(orbit)).toEqual(near([1, 2, 6]));
});
