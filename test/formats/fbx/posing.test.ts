import { describe, expect, it } from "vitest";
import * as mat4 from "../../../src/math/mat4.js";
import * as vec3 from "../../../src/math/vec3.js";
import { IN_PLACE, SeparatePose } from "../../../src/scene/pose.js";
import { rounded } from "../../support/memory-files.js";
import { atCorners, read } from "../reading.js";
import { binaryFbx, blendShape, bone, clip, layerElement, object, recordsOf, track, triangle } from "./samples.js";

const open = (objects, creator) => read({ "a.fbx": binaryFbx(recordsOf(objects, creator)) });

/** Where the triangle's first corner, (1, 0, 0), has gone. */
function corner(scene, { object = 0, vertex = 0, pose = IN_PLACE } = {}) {
  const placed = scene.objects[object];
  return rounded(mat4.transformPoint(pose.worldOf(placed).matrix, pose.meshOf(placed).vertex(vertex)));
}

function cornerAt(scene, seconds) {
  const pose = new SeparatePose();
  scene.pose(seconds, 0, pose);
  return corner(scene, { pose });
}

describe("a Model", () => {
  it.for([
    [{ "Lcl Rotation": [0, 0, 90], RotationPivot: [2, 0, 0], RotationOffset: [0, 0, 5] }, [2, -1, 5]],
    [{ "Lcl Scaling": [3, 1, 1], ScalingPivot: [2, 0, 0], ScalingOffset: [0, 1, 0] }, [-1, 1, 0]],
    [{ "Lcl Rotation": [90, 0, 90] }, [0, 1, 0]],
    [{ "Lcl Rotation": [90, 0, 90], RotationOrder: 5 }, [0, 0, 1]],
    [{ "Lcl Rotation": [90, 0, 90], RotationOrder: 5, PreRotation: [0, 0, 90], RotationActive: 0 }, [0, 1, 0]],
    [{ PreRotation: [90, 0, 0], PostRotation: [0, 0, 90] }, [0, 0, -1]],
    [{ GeometricTranslation: [1, 0, 0], "Lcl Scaling": [2, 2, 2] }, [4, 0, 0]],
  ])("is placed by %j", async ([settings, place]) => {
    expect(corner((await open([triangle(1, { settings })])).scene)).toEqual(place);
  });

  it.for([
    [0, 2, [2, 2, 0]],
    [1, 2, [2, 3, 0]],
    [2, 2, [2, 1, 0]],
    [2, 0, [0, 1, 0]],
  ])("with InheritType %i takes a scale of %i, and never a geometric transform", async ([InheritType, x, place]) => {
    const { scene } = await open([
      object("Model", 5, { to: [0], settings: { "Lcl Scaling": [x, 3, 1], GeometricTranslation: [0, 0, 9] } }),
      triangle(1, { to: [5], settings: { InheritType, "Lcl Translation": [1, 0, 0], "Lcl Rotation": [0, 0, 90] } }),
    ]);
    expect(corner(scene)).toEqual(place);
  });

  it("shares a mesh with its other instances", async () => {
    const [model, geometry] = triangle(1);
    const other = object("Model", 5, { to: [0], settings: { GeometricTranslation: [0, 7, 0] } });
    const { scene } = await open([
      model,
      other,
      geometry,
      { ...object("Other", 9), links: object("", 2, { to: [5] }).links },
    ]);
    expect(scene.objects[0].mesh).toBe(scene.objects[1].mesh);
    expect([corner(scene), corner(scene, { object: 1 })]).toEqual([
      [1, 0, 0],
      [1, 7, 0],
    ]);
  });

  it("is left out if it contains itself", async () => {
    const { facts } = await open([triangle(1), triangle(3, { to: [5] }), triangle(5, { to: [3, 0] })]);
    expect(facts.triangles).toBe(1);
  });
});

describe("a skin", () => {
  const skin = (settings) => object("Deformer", 3, { subtype: "Skin", to: [2], ...settings });
  const twist = [bone(4, 3, [0.5]), bone(6, 3, [0.5], { "Lcl Rotation": [0, 0, 90] })];
  const half = rounded(Math.SQRT1_2);

  it.for([
    [{ SkinningType: "Linear" }, 0.5],
    [{ SkinningType: "DualQuaternion" }, half],
    [{ SkinningType: "Blend", Indexes: [0], BlendWeights: [0.5] }, rounded((0.5 + Math.SQRT1_2) / 2)],
  ])("blends by %j, and leaves a vertex with no bone", async ([settings, reach]) => {
    const { scene } = await open([triangle(1), skin(settings), twist]);
    expect([corner(scene), corner(scene, { vertex: 2 })]).toEqual([
      [reach, reach, 0],
      [0, 0, 1],
    ]);
  });

  it("follows more than four bones", async () => {
    const bones = [0, 0, 0, 0, 0, 12].map((y, at) => bone(4 + 2 * at, 3, [1], { "Lcl Translation": [0, y, 0] }));
    expect(corner((await open([triangle(1), skin(), bones])).scene)).toEqual([1, 2, 0]);
  });

  it("moves with its mesh's node only in Maya, and never twice with a group", async () => {
    const settings = { "Lcl Translation": [0, 0, 5] };
    const moved = [triangle(1, { settings }), skin(), bone(4, 3, [1])];
    const grouped = [
      object("Model", 9, { to: [0], settings }),
      triangle(1, { to: [9] }),
      skin(),
      bone(4, 3, [1], {}, 9),
    ];
    const heights = [
      [moved, "Maya"],
      [moved, "Blender"],
      [grouped, "Maya"],
    ].map(async (file) => corner((await open(...file)).scene)[2]);
    expect(await Promise.all(heights)).toEqual([5, 0, 5]);
  });

  it("turns both normals of a hard edge", async () => {
    const normals = layerElement("Normal", "ByPolygon", { Normals: [1, 0, 0, -1, 0, 0] });
    const [Vertices, PolygonVertexIndex] = [
      [0, 0, 0, 0, 1, 0, 0, 0, 1],
      [0, 1, -3, 0, 2, -2],
    ];
    const sheet = object("Geometry", 2, { subtype: "Mesh", to: [1], Vertices, PolygonVertexIndex, more: [normals] });
    const { mesh } = await open([triangle(1)[0], sheet, skin(), bone(4, 3, [1, 1, 1], { "Lcl Rotation": [0, 0, 90] })]);
    expect(atCorners(mesh, "normals").map(([, y]) => y)).toEqual([1, 1, 1, -1, -1, -1]);
  });

  it("warns of a bone that is missing", async () => {
    const { warnings } = await open([triangle(1), skin(), bone(4, 3, [1])[1]]);
    expect(warnings).toEqual([expect.stringContaining('a.fbx: mesh "model 1": a bone of its skin is missing')]);
  });
});

describe("a blend shape", () => {
  it.for([
    [25, [1, 2, 0]],
    [75, [1, 2, 4]],
    [150, [1, -4, 16]],
  ])("at %i percent passes through its in-between", async ([percent, place]) => {
    const { scene } = await open([triangle(1), blendShape(3, 2, percent, [50, 100], [0, 4, 0], [0, 0, 8])]);
    expect(corner(scene)).toEqual(place);
  });

  it("from Blender has a weight for each vertex", async () => {
    const { scene } = await open([triangle(1), blendShape(3, 2, 100, [50], [0, 4, 0])], "Blender");
    expect(corner(scene)).toEqual([1, 2, 0]);
  });

  it("is animated, and turns the normals", async () => {
    const more = [layerElement("Normal", "AllSame", { Normals: [1, 1, 1] })];
    const keys = track(
      10,
      [4, "DeformPercent"],
      [
        [0, 0],
        [1, 100],
        [2, 100],
      ],
      { part: "d|DeformPercent" },
    );
    const { scene } = await open([triangle(1, { more }), blendShape(3, 2, 0, [100], [-1, 0, 0]), clip(), keys]);
    expect(cornerAt(scene, 0.5)).toEqual([0.5, 0, 0]);
    scene.pose(1);
    expect(rounded(vec3.normalize(atCorners(scene.objects[0].mesh, "normals")[0]))).toEqual([1, 0, 0]);
  });
});

describe("a clip", () => {
  const SLIDE = [1, "Lcl Translation"];
  const ramp = [
    [1, 0],
    [3, 8],
  ];
  const slid = async (objects, ...moments) => {
    const { scene } = await open([triangle(1), clip(), objects]);
    return moments.map((seconds) => rounded(cornerAt(scene, seconds)[0] - 1));
  };

  it("opens at its own start, and runs to its last key", async () => {
    const { scene, facts } = await open([triangle(1), clip(2), track(3, SLIDE, ramp)]);
    expect([facts.animations, corner(scene)]).toEqual([[{ name: "take", seconds: 1 }], [5, 0, 0]]);
  });

  it.for([
    ["a step", 0x2, [0, 0], 0],
    ["a line", 0x4, [0, 0], 2],
    ["its own slopes", 0x408, [8, 0], 3.5],
    ["slopes that do not overshoot", 0x6108, [8, 8], 1.25],
  ])("goes between keys by %s", async ([, flags, slopes, value]) => {
    const attributes = {
      KeyAttrFlags: [flags],
      KeyAttrRefCount: [2],
      KeyAttrDataFloat: Float32Array.of(...slopes, 0, 0),
    };
    expect(await slid(track(3, SLIDE, ramp, attributes), 1.5)).toEqual([value]);
  });

  it.for([
    ["R", -1, [6, 2, 2]],
    ["M", -1, [2, 6, 2]],
    ["A", -1, [-2, 10, 18]],
    ["A", 1, [-2, 10, 16]],
    ["K", -1, [-2, 10, 18]],
  ])("extrapolates by %s, %i times", async ([type, repeats, values]) => {
    const more = ["Pre", "Post"].map((side) => [
      `${side}-Extrapolation`,
      [],
      ["Type", [type]],
      ["Repetition", [repeats]],
    ]);
    expect(await slid(track(3, SLIDE, ramp, { more }), 0.5, 3.5, 5.5)).toEqual(values);
  });

  it.for([
    [{ BlendMode: 0, Weight: 50 }, 9],
    [{ BlendMode: 1 }, 10],
    [{ BlendMode: 2, Weight: 50 }, 7],
    [{ Mute: 1 }, 4],
  ])("takes a layer with %j", async ([settings, value]) => {
    const layer = [object("AnimationLayer", 902, { to: [900], settings }), track(5, SLIDE, [[0, 10]], { layer: 902 })];
    expect(await slid([track(3, SLIDE, ramp), layer], 2)).toEqual([value]);
  });

  it("keeps a camera on its target", async () => {
    const { scene } = await open([
      triangle(1, { to: [0, [5, "LookAtProperty"]] }),
      object("Model", 5, { name: "eye", to: [0], settings: { "Lcl Translation": [0, 0, 3] } }),
      object("NodeAttribute", 6, { subtype: "Camera", to: [5] }),
      clip(),
      track(3, SLIDE, ramp),
    ]);
    scene.pose(2);
    expect(rounded(mat4.column(scene.viewpoints[0].node.world.matrix, 2))).toEqual([-0.8, 0, 0.6]);
  });
});
