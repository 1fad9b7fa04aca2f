// Which numbered files are the frames of one animation, and which are merely parts or samples with numbers.
import { sizeOf } from "../math/bounds.js";
import * as vec3 from "../math/vec3.js";
import type { Scene } from "../scene/scene.js";
import type { SceneSource } from "../scene/source.js";

export interface Series<Item> {
  /** Their name, with a star for the number. */
  readonly pattern: string;
  /** In the order of their numbers. */
  readonly members: readonly { readonly item: Item; readonly digits: string }[];
}

const endsIn = (words: string): RegExp => new RegExp(`(^|[^a-z])(${words})[-_. =]*\\*`);
const FRAME_WORD = endsIn("frames?|frm|time|timestep|anim|animation|seq|sequence");
const PART_WORD = endsIn("part|piece|body|plate|component|item|tile|chunk|scan|lod|v|ver|version|rev|sample|seed");
/** Where the name says nothing, it takes this many with leading zeros, or without. */
const FEWEST = { padded: 4, plain: 12 };
/** Neighbouring frames differ by less than these fractions in their bounds, and in their number of vertices. */
const ALIKE = { bounds: 0.15, vertices: 0.2 };

/** Groups names that differ in one number. A name with several numbers goes to the largest group that it could. */
export function seriesIn<Item>(items: readonly Item[], nameOf: (item: Item) => string): Series<Item>[] {
  const groups = new Map<string, { item: Item; digits: string }[]>();
  for (const item of items) {
    const name = nameOf(item);
    for (const { index, 0: digits } of name.matchAll(/\d+/g)) {
      const pattern = `${name.slice(0, index)}*${name.slice(index + digits.length)}`;
      if (!groups.get(pattern)?.push({ item, digits })) groups.set(pattern, [{ item, digits }]);
    }
  }
  const taken = new Set<Item>();
  const says = (pattern: string): number => Number(FRAME_WORD.test(inWords(pattern)));
  return [...groups]
    .sort(([a, one], [b, other]) => says(b) - says(a) || other.length - one.length)
    .flatMap(([pattern, all]) => {
      const members = all.filter(({ item }) => !taken.has(item)).sort((a, b) => Number(a.digits) - Number(b.digits));
      if (members.length < 2) return [];
      for (const { item } of members) taken.add(item);
      return { pattern, members };
    });
}

const inWords = (name: string): string => name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();

/** The word before the number decides. Where it says nothing, the numbers must be regular and neighbours alike. */
export async function isAnimation({ pattern, members }: Series<SceneSource>): Promise<boolean> {
  if (FRAME_WORD.test(inWords(pattern))) return true;
  if (PART_WORD.test(inWords(pattern))) return false;
  const isPadded = members.every(({ digits }) => digits.length >= 3) && members[0].digits.startsWith("0");
  if (members.length < (isPadded ? FEWEST.padded : FEWEST.plain)) return false;
  const steps = members.slice(1).map(({ digits }, at) => Number(digits) - Number(members[at].digits));
  const usual = steps.toSorted((a, b) => a - b)[steps.length >> 1];
  if (steps.filter((step) => step === usual).length < 0.8 * steps.length) return false;
  let last: Scene | undefined;
  const middle = (members.length >> 1) - 2;
  for (const { item } of members.slice(middle, middle + 4)) {
    const scene = await item.open({ warn() {}, progress() {}, skipsPixels: true }).catch(() => undefined);
    if (!scene || scene.animations.length > 0 || (last && !areAlike(last, scene))) return false;
    last = scene;
  }
  return true;
}

function areAlike(a: Scene, b: Scene): boolean {
  const [one, other] = [a, b].map(({ objects }) => objects.reduce((sum, { mesh }) => sum + mesh.vertexCount, 0));
  const [from, to] = [a.extent.box, b.extent.box];
  // A body may move far between frames, so it is the sizes of the boxes that count, and not their places.
  const change = vec3.distance(sizeOf(from), sizeOf(to)) / (vec3.length(sizeOf(from)) || 1);
  return change < ALIKE.bounds * (one === other ? 2 : 1) && Math.abs(one - other) < ALIKE.vertices * one;
}
