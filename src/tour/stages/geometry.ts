// What a model is made of, and how it is placed.

import { fromHex } from "../../image/color.js";
import { smoothStep } from "../../math/smooth-step.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Mesh } from "../../mesh/mesh.js";
import { cone, cylinder, plane } from "../../mesh/shapes.js";
import { TOPOLOGIES, type Topology, topologyIndices } from "../../mesh/topologies.js";
import { Label } from "../../scene/label.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, checkers, NOTHING, paint, type Stage } from "./props.js";

const { red, orange, yellow, teal, blue, purple } = COLORS;

/** At a few pixels each, triangles are told apart only by strong colours. */
const FACE_COLORS = [blue, red, 0xf2f0fa, COLORS.green];

/** An icosahedron: its corners for one step, then its edges as they are drawn, then its faces as they are filled. */
export function gem(): Stage {
  const golden = (1 + Math.sqrt(5)) / 2;
  const corners = [-1, 1].flatMap((a) =>
    [-golden, golden].flatMap((b): Vec3[] => [
      [0, a, b],
      [a, b, 0],
      [b, 0, a],
    ]),
  );
  corners.sort((a, b) => b[1] - a[1]);
  const isEdge = (a: number, b: number): boolean => a < b && vec3.distance(corners[a], corners[b]) < 2.1;
  const all = [...corners.keys()];
  const edges = all.flatMap((a) => all.filter((b) => isEdge(a, b)).map((b) => [a, b]));
  const outwards = (a: number, b: number, c: number): number[] =>
    vec3.dot(corners[a], vec3.cross(corners[b], corners[c])) > 0 ? [a, b, c] : [a, c, b];
  const faces = edges.flatMap(([a, b]) =>
    all.filter((c) => isEdge(a, c) && isEdge(b, c)).map((c) => outwards(a, b, c)),
  );

  const scene = new Scene();
  const model = scene.add(new SceneNode());
  const dot = new Mesh({ positions: corners, indices: faces.flat() });
  for (const position of corners)
    model.add(new SceneObject(dot, paint(yellow, { unlit: true }), { position, scale: 0.075 }));
  const wire = model.add(new SceneObject(NOTHING, paint(teal, { unlit: true })));
  const skin = model.add(
    new SceneObject(
      NOTHING,
      FACE_COLORS.map((hex) => paint(hex, { unlit: true })),
    ),
  );
  const wires = growing(edges, (indices) => new Mesh({ primitive: "lines", positions: corners, indices }));
  const shades = unlikeNeighbors(faces);
  const skins = growing(
    faces,
    (indices) => new Mesh({ positions: corners, indices, materialIndices: shades.slice(0, indices.length / 3) }),
  );
  return {
    scene,
    play(pose, seconds, step) {
      pose.transformOf(model).set({ rotation: [0, 0.5 * seconds, 0] });
      pose.setMesh(wire, step < 2 ? wires(1.6 * (step - 1)) : NOTHING);
      pose.setMesh(skin, skins(step < 2 ? 0 : 0.25 + 2 * (step - 2)));
    },
  };
}

/** Three ways to read a list of vertices, each built up one triangle at a time. */
export function topologies(): Stage {
  const ring = (at: number): Vec3 => vec3.rotate([0, at % 2 ? -0.5 : 0.5, 0.95], vec3.AXES.y, (at * Math.PI) / 6);
  const zigzag = Array.from({ length: 9 }, (_, at): Vec3 => [at % 2 ? 0.7 : -0.7, 1.25 - (2.5 * at) / 8, 0]);
  const vertices: Record<Topology, Vec3[]> = {
    triangles: zigzag,
    strip: zigzag,
    loop: Array.from({ length: 12 }, (_, at) => vec3.rotate(ring(at), vec3.AXES.x, 0.75)),
  };
  const scene = new Scene();
  const shapes = TOPOLOGIES.map((topology, index) => {
    const group = scene.add(new SceneNode({ position: [2.2 * (index - 1), 0, 0] }));
    const indices = topologyIndices(topology, vertices[topology].length);
    const triangles = Array.from({ length: indices.length / 3 }, (_, at) => [...vec3.at(indices, at)]);
    const colors = [
      [yellow, orange],
      [teal, blue],
      [red, purple],
    ][index];
    group.add(new Label(topology === "triangles" ? "list" : topology, { position: [0, 1.6, 0] }));
    return {
      object: group.add(
        new SceneObject(
          NOTHING,
          colors.map((hex) => paint(hex)),
        ),
      ),
      meshAt: growing(triangles, (some) => coloredInTurn(vertices[topology], some)),
    };
  });
  return {
    scene,
    play(pose, _, step) {
      for (const { object, meshAt } of shapes) pose.setMesh(object, meshAt(1.7 * step));
    },
  };
}

/** Two arrows start alike and get the same turn and the same move, in opposite orders. */
export function transforms(): Stage {
  const scene = new Scene();
  const distance = 3;
  const squares = paint(0xffffff, { texture: checkers(0x4a4f70, 0x33364f, 5), unlit: true });
  const [first, second] = (
    [
      ["turn, then move", orange, -4],
      ["move, then turn", blue, 2],
    ] as const
  ).map(([text, hex, x]) => {
    const board = scene.add(new SceneNode({ position: [x, 0, 0] }));
    board.add(new SceneObject(plane(), squares, { position: [1, -0.4, -1], scale: 2.5 }));
    board.add(new Label(text, { color: fromHex(hex), position: [1, 0, 2.4] }));
    return board.add(arrow(hex));
  });
  return {
    scene,
    play(pose, _, step) {
      const turn = (from: number): number => (Math.PI / 2) * smoothStep(from, from + 0.3, step);
      const move = (from: number): Vec3 => [distance * smoothStep(from, from + 0.3, step), 0, 0];
      pose.transformOf(first).set({ position: move(0.5), rotation: [0, turn(0.15), 0] });
      pose
        .transformOf(second)
        .set({ position: vec3.rotate(move(1.1), vec3.AXES.y, turn(1.45)), rotation: [0, turn(1.45), 0] });
    },
  };
}

/** Points along x. */
function arrow(hex: number): SceneNode {
  const [node, material] = [new SceneNode(), paint(hex)];
  const rotation: Vec3 = [0, 0, -Math.PI / 2];
  node.add(new SceneObject(cylinder(12), material, { position: [-0.5, 0.3, 0], rotation, scale: [0.3, 0.7, 0.3] }));
  node.add(new SceneObject(cone(12), material, { position: [0.75, 0.3, 0], rotation, scale: [0.7, 0.6, 0.7] }));
  return node;
}

/** For each face, the first colour that no earlier face across one of its three edges has. */
function unlikeNeighbors(faces: readonly number[][]): number[] {
  const colors: number[] = [];
  for (const face of faces) {
    const taken = colors.filter((_, other) => faces[other].filter((corner) => face.includes(corner)).length === 2);
    colors.push([...FACE_COLORS.keys()].find((color) => !taken.includes(color)) ?? 0);
  }
  return colors;
}

/** Neighbours in the list differ in colour, so that each triangle shows. */
function coloredInTurn(positions: readonly Vec3[], indices: number[]): Mesh {
  const materialIndices = Array.from({ length: indices.length / 3 }, (_, triangle) => triangle % 2);
  return new Mesh({ positions, indices, materialIndices, creaseAngle: 0 });
}

/** Gives the mesh of a fraction of some primitives, from the first on. */
function growing(primitives: readonly number[][], meshOf: (indices: number[]) => Mesh): (fraction: number) => Mesh {
  const meshes = [NOTHING, ...primitives.map((_, last) => meshOf(primitives.slice(0, last + 1).flat()))];
  return (fraction) => meshes[Math.ceil(primitives.length * Math.min(1, Math.max(0, fraction)))];
}
