import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { Transform } from "../../math/transform.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { LIMITS, overLimit } from "../limits.js";
import type { Omissions } from "../omissions.js";
import { quote, textOf } from "../scanner.js";
import type { Chunk } from "./chunks.js";

const ID = {
  /** Those of ambient light, meshes, cameras, lights and their targets lie between these two. */
  firstNode: 0xb001,
  lastNode: 0xb007,
  meshNode: 0xb002,
  header: 0xb010,
  pivot: 0xb013,
  position: 0xb020,
  rotation: 0xb021,
  scale: 0xb022,
  number: 0xb030,
};
const NO_PARENT = 0xffff;
/** Tension, continuity, bias, and easing in and out. A bit for each says whether a key has it. */
const SPLINE_SETTINGS = 5;

export interface KeyframerNode {
  readonly chunk: Chunk;
  /** For a mesh node, that of the mesh that it places. A mere group is a mesh node named `$$$DUMMY`. */
  readonly name: string;
  readonly isMesh: boolean;
  readonly number: number;
  readonly parent: number;
  readonly pivot: Vec3;
  /**
   * Relative to its parent, at each track's first key. Undefined if it has no keys or damaged ones, and for a camera
   * or a light, whose turn no track holds. Meshes below such a node stay where they are stored.
   */
  readonly local: Mat4 | undefined;
}

export function readNodes(keyframer: Chunk, omissions: Omissions): KeyframerNode[] {
  const nodes: KeyframerNode[] = [];
  omissions.attempt("placements", () => {
    for (const chunk of keyframer.children()) {
      if (chunk.id < ID.firstNode || chunk.id > ID.lastNode) continue;
      if (nodes.length === LIMITS.nodes) throw chunk.fault(overLimit("nodes"));
      const place = nodes.length;
      // A node that cannot be read keeps its place, by which older files name it as a parent.
      const blank = { chunk, name: "", isMesh: false, number: place, parent: NO_PARENT, pivot: vec3.ZERO };
      nodes.push(
        omissions.attempt("placements", () => readNode(chunk, place, omissions)) ?? { ...blank, local: undefined },
      );
    }
  });
  return nodes;
}

/** From each node's own space to the world's; undefined where it or an ancestor has no `local`, and below a cycle. */
export function worldMatrices(
  nodes: readonly KeyframerNode[],
  omissions: Omissions,
): Map<KeyframerNode, Mat4 | undefined> {
  const byNumber = new Map(nodes.filter(({ number }) => number !== NO_PARENT).map((node) => [node.number, node]));
  const worlds = new Map<KeyframerNode, Mat4 | undefined>();
  for (const node of nodes) {
    const chain = new Set<KeyframerNode>();
    let above: KeyframerNode | undefined = node;
    for (; above && !worlds.has(above) && !chain.has(above); above = byNumber.get(above.parent)) chain.add(above);
    if (above && chain.has(above)) {
      const { chunk, name } = above;
      omissions.add("placements", () => chunk.fault(`node ${quote(textOf(name))} is its own ancestor`));
    }
    let world = above ? worlds.get(above) : mat4.IDENTITY;
    for (const link of [...chain].reverse()) {
      world = world && link.local && mat4.multiply(world, link.local);
      worlds.set(link, world);
    }
  }
  return worlds;
}

/** Takes vertices from where they are stored, by way of the object's own space, to where a node puts them. */
export function placeMesh(stored: Mat4 | undefined, pivot: Vec3, world: Mat4 | undefined): Mat4 {
  if (!stored || !world) return mat4.IDENTITY;
  const determinant = mat4.determinant(stored);
  if (determinant === 0) return mat4.IDENTITY;
  // A mirrored object's own space is mirrored in x.
  const unmirror = mat4.scaling([Math.sign(determinant), 1, 1]);
  const toPivot = mat4.translation(vec3.scale(pivot, -1));
  return mat4.multiply(world, toPivot, unmirror, new Transform().setMatrix(stored).inverse);
}

function readNode(chunk: Chunk, place: number, omissions: Omissions): KeyframerNode {
  const parts = chunk.childrenById();
  const header = parts.get(ID.header);
  if (!header) throw chunk.fault("a node has no header");
  const name = header.text();
  header.skip(4);
  const isMesh = chunk.id === ID.meshNode;
  const pose = isMesh ? omissions.attempt("placements", () => readPose(parts)) : undefined;
  return {
    chunk,
    name,
    isMesh,
    // Older files number their nodes by order alone.
    number: parts.get(ID.number)?.uint16() ?? place,
    parent: header.uint16(),
    pivot: pose?.pivot ?? vec3.ZERO,
    local: pose?.local,
  };
}

function readPose(parts: ReadonlyMap<number, Chunk>): Pick<KeyframerNode, "pivot" | "local"> {
  const [position, rotation, scale] = [ID.position, ID.rotation, ID.scale].map((id) => firstKey(parts.get(id)));
  const local = mat4.multiply(
    position ? mat4.translation(position.vector("position")) : mat4.IDENTITY,
    rotation ? readRotation(rotation) : mat4.IDENTITY,
    scale ? mat4.scaling(scale.vector("scale")) : mat4.IDENTITY,
  );
  const pivot = parts.get(ID.pivot)?.vector("pivot") ?? vec3.ZERO;
  return { pivot, local: (position ?? rotation ?? scale) ? local : undefined };
}

/** Leaves a track at the value of its first key, if it has one. */
function firstKey(track: Chunk | undefined): Chunk | undefined {
  track?.skip(10);
  if (!track?.uint32()) return undefined;
  track.skip(4);
  const settings = track.uint16();
  for (let bit = 0; bit < SPLINE_SETTINGS; bit++) if (settings & (1 << bit)) track.skip(4);
  return track;
}

/** An angle, which runs clockwise, and an axis. */
function readRotation(key: Chunk): Mat4 {
  const clockwise = key.float();
  return mat4.rotationAbout(key.vector("axis of rotation"), -clockwise);
}
