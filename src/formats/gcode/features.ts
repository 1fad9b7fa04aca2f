// What a path is for, as slicers say in comments, and how each kind is drawn.

export interface PathFeature {
  readonly name: string;
  /** sRGB. */
  readonly color: number;
  /** Paths that lie side by side and make a level surface, where others are stacked into walls. */
  readonly isFlat?: true;
}

/**
 * From the outside in. What shows on a finished print has one family of colours, so that it reads as one shape even where
 * a pixel covers several paths. `words` covers PrusaSlicer, SuperSlicer, Orca, Bambu Studio, Cura, Simplify3D
 * and FlashPrint.
 */
const KINDS: readonly (PathFeature & { readonly words: RegExp })[] = [
  {
    name: "outer wall",
    color: 0xff9a45,
    words: /^(external perimeter|outer (wall|perimeter)|wall-outer|shell-outer|thin wall)/,
  },
  { name: "top surface", color: 0xff8f70, isFlat: true, words: /^(top (solid|surface)|ironing|skin)/ },
  { name: "overhang", color: 0x5f8dff, words: /^overhang/ },
  {
    name: "inner wall",
    color: 0xffa84a,
    words: /^(perimeter|(inner|internal) (wall|perimeter)|wall-inner|shell-inner)/,
  },
  { name: "gap fill", color: 0xffd08a, isFlat: true, words: /^(gap|internal single extrusion)/ },
  { name: "bridge", color: 0x6fa3d8, isFlat: true, words: /bridge/ },
  {
    name: "solid infill",
    color: 0xf0708a,
    isFlat: true,
    words: /^(solid|(internal |infill-)solid|bottom surface|floating)/,
  },
  { name: "infill", color: 0xd9534a, words: /^((internal |sparse )?infill|fill)/ },
  {
    name: "support interface",
    color: 0x3fa862,
    isFlat: true,
    words: /^(support.*(interface|transition)|dense support|line-support-solid)/,
  },
  { name: "support", color: 0x74cf70, words: /^(line-)?support/ },
  { name: "skirt", color: 0x2fb5a0, isFlat: true, words: /^(skirt|brim|raft)/ },
  { name: "prime tower", color: 0xb3d9b0, words: /^(wipe tower|prime[ -](tower|pillar)|ooze shield)/ },
  { name: "custom", color: 0x9aa5b1, words: /^(custom|pre-extrude)/ },
];
/** For paths that no comment describes. */
const TOOL_COLORS = [0xff9a45, 0x4fb0f0, 0x74cf70, 0xe86fb0, 0xf2dc55, 0xa98cf5, 0x3fd0c0, 0xd0d4da];

export const PATH_FEATURES: readonly PathFeature[] = [
  ...KINDS,
  ...TOOL_COLORS.map((color, tool) => ({ name: `tool ${tool}`, color })),
  { name: "cut", color: 0xff9a45 },
  { name: "hole", color: 0x4fb0f0 },
];
/** What a laser or a mill does. */
export const [CUT, HOLE] = [PATH_FEATURES.length - 2, PATH_FEATURES.length - 1];
export const UNDESCRIBED = -1;
/** The user's own G-code, such as that which starts a print. */
export const CUSTOM = KINDS.length - 1;

export const featureOfTool = (tool: number): number => KINDS.length + (tool % TOOL_COLORS.length);

/** The place in `PATH_FEATURES` of what a comment announces; undefined for a comment about something else. */
export function featureIn(comment: string): number | undefined {
  const [, stated, simplify3d] = /^\s*(?:(?:TYPE|FEATURE|structure):\s*(.*)|feature (.*))/.exec(comment) ?? [];
  const words = (stated ?? simplify3d)?.toLowerCase();
  if (words === undefined) return undefined;
  const found = KINDS.findIndex((kind) => kind.words.test(words));
  return found < 0 && simplify3d ? undefined : found;
}

export const startsLayer = (comment: string): boolean =>
  /^\s*(LAYER_CHANGE|CHANGE_LAYER|(LAYER|layer):\s*-?\d|layer \d+, Z)/.test(comment);
