import { scalar, vector } from "./column-types.js";
import { array, int, record, vec4 } from "./declare.js";
import { Gradient } from "./frame.js";

/** Four numbers for each corner of a triangle. */
export const CornerValues = record({ atA: vec4, atB: vec4, atC: vec4 });

/** What the samples of one triangle have in common. */
export const TrianglePlanes = record({
  /** The weights of its three corners, before they are divided by their sum. `first` is at the middle of the picture. */
  weights: Gradient.type,
  /** Colours, in the modes that light triangles. Else normals in object space, and each one's dot product with `facet`. */
  corners: CornerValues.type,
  /** 1 long. */
  facet: vec4,
  /** These two are for ambient occlusion: the corners in object space, and the light that it does not dim. */
  positions: CornerValues.type,
  highlights: CornerValues.type,
});

/** A triangle's planes are kept in the slot that the low bits of its id name. */
export const PLANE_SLOTS = 512;

/** The triangle whose planes a slot holds, and the last run of samples that has used them. */
export const SlotOwner = record({ id: int, run: int });

export const DirectScratch = record({
  /** Of the samples in the first queue. */
  depths: scalar,
  /** The address of each sample there that shows another triangle than the one before it. */
  spans: scalar,
  /** For lighting: see shade/direct/light.ts. `shining` lists the offsets of the fours that may have a highlight. */
  view: vector,
  facing: scalar,
  alignment: scalar,
  shining: scalar,
  owners: array(SlotOwner.type, PLANE_SLOTS),
  planes: array(TrianglePlanes.type, PLANE_SLOTS),
});
