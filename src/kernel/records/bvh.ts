// A BVH (bounding volume hierarchy) is a tree of boxes with four children a node. The scene has one over its instances,
// in render space, and each mesh has one over its triangles, in object space.
//
// A link is the address of a record plus its `BvhLink` kind, which fits in the low bits that alignment leaves zero.
import { address, array, float, floats, int, ints, record, space, vec3, vec4 } from "./declare.js";

export enum BvhLink {
  /** A `BvhNode`. The link 0 is an empty child. */
  node,
  /** A `BvhLeaf`. */
  leaf,
  /** A `BvhNode` that has a `slab`, which a walk is free to ignore. */
  slabNode,
  /** A `BvhNode` whose boxes lie along its own `axes`, as long thin triangles need. */
  orientedNode,
  /** An `Instance`, whose `bvh` is the `BvhTree` of its mesh. */
  instance,
  /** These two have no address and are only on a ray's stack: the end of an instance's tree, and the end of the walk. */
  exit,
  done,
}
export const LINK_KIND_BITS = 7;

/** x, y and z of four vectors, each in a lane. */
const fourVectors = array(vec4, 3);

/** Four children side by side. An empty child's box is at +Infinity. It fills two cache lines. */
export const BvhNode = record(
  {
    min: fourVectors,
    max: fourVectors,
    children: ints(4),
    /**
     * The order in which a ray meets the children: a byte for each octant of directions towards +z, whose number has the
     * signs of x and y as its bits. Two bits for each of the first three children say how many others lie beyond it.
     * The opposite octant has the reverse order.
     */
    orders: int,
    /** The normal of its slab, in three signed bytes; or, for an oriented node, the address of its `BvhAxes`. */
    normalOrAxes: int,
    /**
     * A small patch of a surface fills only a thin *slab* of its boxes: the points whose dot product with the normal is
     * between these two. A ray soon leaves the slab of the patch that it starts on, and so enters few of the boxes.
     * Only a large mesh's lower nodes have one, since the test pays only where it saves a wait for memory.
     */
    slab: array(float, 2),
  },
  { within: 128 },
);

/** A rotation from object space to the space of an oriented node's boxes, column after column. */
export const BvhAxes = record({ columns: array(vec4, 3) });

/**
 * Four triangles side by side: a corner and the two edges from it, of which the first is the triangle's shortest.
 * A spare lane has edges of no length. It fills three cache lines.
 */
export const BvhLeaf = record({
  corner: fourVectors,
  firstEdge: fourVectors,
  secondEdge: fourVectors,
  /** Counted from the mesh's first cluster, so that instances can share the tree. */
  ids: ints(4),
  /** How far past its shortest edge and past the others, as a weight, each is still hit, so that no ray slips between two. */
  shortOverlaps: floats(4),
  longOverlaps: floats(4),
});

/** A whole tree, or a branch of one: its box and the link to its root. */
export const BvhTree = record({
  min: vec3,
  root: int,
  max: vec3,
  /** Sums of areas: of all its boxes, which is about what it costs a ray; of its leaves' boxes; and of its triangles. */
  boxArea: float,
  leafArea: float,
  triangleArea: float,
  /** Its leaves lie side by side, from the one address up to the other. */
  firstLeaf: address,
  endLeaf: address,
});

// Building.

/** A box to sort into a tree, and what it stands for. Four are as large as a leaf, which is built over them in place. */
export const BvhItem = record({ min: vec3, value: int, max: vec3, spare: space(BvhLeaf.size / 4 - 32) });

export enum BvhStage {
  /** Makes an item of each triangle in a range of clusters. */
  list,
  /** Goes on dividing a range of items in two. */
  divide,
  /** Builds a tree over a range of items. */
  grow,
  /** Fits such a tree to vertices that have moved. */
  refit,
}

/** A piece of a mesh's build, which any thread can do alone. */
export const BvhTask = record({
  stage: int,
  /** The mesh's storage, and for each of its clusters the number of its first vertex and of its first triangle. */
  vertices: address,
  triangles: address,
  firstVertices: address,
  firstTriangles: address,
  items: address,
  start: int,
  end: int,
  /** For dividing: the items from `start` to `cut` are below the plane, and those from there to `next` are not. */
  axis: int,
  plane: float,
  cut: int,
  next: int,
  /** Whether the mesh's tree is far larger than the processor's cache, so that a ray mostly waits for memory. */
  isLarge: int,
  /** For growing: room for the nodes and for as many axes, and the `BvhTree` to fill. */
  nodes: address,
  axes: address,
  tree: address,
});

/** The most items that one task divides. */
export const DIVIDED_AT_ONCE = 1 << 18;

/** Ranges of items are halved from this depth on, so that no tree of up to 2^24 items is over `DEEPEST_TREE` deep. */
export const DEEPEST_HEURISTIC = 12;
export const DEEPEST_TREE = DEEPEST_HEURISTIC + 14;
export const BVH_BINS = 16;

/** The items whose centres are in one slice of a range, and the cost of a child that holds them and all beyond. */
export const BvhBin = record({ min: vec4, max: vec4, count: int, costBeyond: float });

/** The ranges of a node's four children lie between five cuts. */
export const BvhCuts = record({ cuts: ints(5) });

// Tracing.

/** How many rays walk the trees together. */
export const RAY_BATCH = 128;
/**
 * Three entries a level, for the instances' tree, the tree over a mesh's chunks, and a chunk's own. The rest makes a
 * `Ray` an odd number of cache lines long, which keeps the rays of a batch out of each other's cache sets.
 */
export const STACK_LENGTH = 3 * 3 * DEEPEST_TREE + 14;

/** A ray on its way through the trees. Distances count in lengths of `direction`. */
export const Ray = record({
  // The local ray: in the space of the tree that it is in, and starting `skipped` along, so no distance is negative.
  /** With how far the local ray reaches as w. */
  start: vec4,
  /** One over the local direction, with its octant as w: see `inverseOf`. */
  inverse: vec4,
  heading: vec3,
  skipped: float,
  /** The instance that it is in, and where that one's entries begin on the stack. */
  instance: address,
  floor: address,
  isShadow: int,
  /** The id of the nearest triangle so far. */
  hit: int,

  origin: vec3,
  from: float,
  direction: vec3,
  /** Shrinks to each hit. */
  to: float,
  /** The stretch of the ray that the section leaves. */
  keptFrom: float,
  keptTo: float,
  /** See-through surfaces count only from here. */
  seeThroughFrom: float,
  /** For a shadow ray: the fraction of the light that is left, and the distance of the last surface that dimmed it. */
  light: float,
  lastCrossing: float,
  /** For whoever aims the ray to note which sample it belongs to. */
  owner: int,

  /** The links that it has still to visit, nearest last, and the local distance at which it enters each. */
  stack: ints(STACK_LENGTH),
  distances: floats(STACK_LENGTH),
});

/** A ray, and the top of its stack, where the link that it visits next is. The kernel moves one as a 64-bit number. */
export const VISIT_BYTES = 8;
const visits = space(VISIT_BYTES * (RAY_BATCH + 1));

/** Where a ray crosses the planes of four triangles. `facing` is positive for a front. */
export const LeafCrossings = record({ distance: floats(4), facing: floats(4), weightB: floats(4), weightC: floats(4) });

/** A moving box: at distance t its corners are `low + t * lowStep` and `high + t * highStep`. */
export const Beam = record({
  low: vec4,
  lowStep: vec4,
  high: vec4,
  highStep: vec4,
  /** One over each step. */
  lowInverse: vec4,
  highInverse: vec4,
  from: float,
  to: float,
});

/** What each thread needs to build and walk BVHs. */
export const BvhScratch = record({
  bins: array(array(BvhBin.type, BVH_BINS), 3),
  cuts: array(BvhCuts.type, DEEPEST_TREE),
  branches: array(BvhTree.type, DEEPEST_TREE + 1),
  instanceTree: BvhTree.type,
  /** Oriented boxes, until it is known whether they pay. */
  trialNode: BvhNode.type,
  /** For each of a node's `orders` and each set of its children: the swizzle that lists those children, nearest last. */
  swizzles: space(64 * 16 * 16),
  /** What each lane adds to a sum that tells which children a ray enters, and how many. */
  laneTallies: ints(4),
  /** The rays that are not done yet; and of those, the ones whose next link is a node, one with a slab, a leaf or anything else. */
  walking: visits,
  atNodes: visits,
  atSlabs: visits,
  /** For each of those at a slab, the two distances between which it is in that. */
  stretches: visits,
  atLeaves: visits,
  elsewhere: visits,
  crossings: LeafCrossings.type,
  /** In render space, and in an instance's. */
  beam: Beam.type,
  localBeam: Beam.type,
  rays: array(Ray.type, RAY_BATCH),
});
