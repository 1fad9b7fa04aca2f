import { type Color, linearToByte } from "../../image/color.js";
import { uvTransform } from "../classic-material.js";
import type { InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import type { NamedTexture } from "../textures.js";
import { asUtf8 } from "../utf8.js";

const COLORS = ["ka", "kd", "ks", "ke"] as const;
const NUMBERS = ["ns", "ni", "d", "tr", "illum", "pr", "pm", "ps", "pc", "pcr"] as const;
export const MAPS = ["map_kd", "map_ke", "map_d", "map_pr", "map_pm", "norm", "bump"] as const;
export type MapKeyword = (typeof MAPS)[number];
/** Every statement that names a picture, whether or not it is among `MAPS`. */
const NAMES_PICTURE = /^(map_\w+|bump|norm|disp|decal|refl)$/;

const isAmong = <Word extends string>(words: readonly Word[], word: string): word is Word =>
  (words as readonly string[]).includes(word);

/** One `newmtl`, by the keywords of the file in lower case. */
export interface Definition {
  readonly library: InputFile;
  /** Blender writes linear colours, and a Kd that has no effect where there is a texture. */
  readonly fromBlender: boolean;
  /** In sRGB. */
  readonly colors: Partial<Record<(typeof COLORS)[number], Color>>;
  readonly numbers: Partial<Record<(typeof NUMBERS)[number], number>>;
  readonly maps: Partial<Record<MapKeyword, NamedTexture>>;
}

const NUMBER = String.raw`[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?`;
/** An option of a `map_` statement: its name, then one word or up to three numbers. */
const OPTION = String.raw`-(?:(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+)\s+|(o|s|t|mm|bm|boost|texres)\s+((?:${NUMBER}\s+){1,3}))`;
const LEADING_OPTION = new RegExp(`^${OPTION}`, "i");
/** Some exporters put the options after the file's name. */
const AFTER_NAME = new RegExp(String.raw`^(.*?\.\w+"?)\s+(?=${OPTION})`, "i");

/**
 * A material library's definitions, by `Scanner.key`. A line that is wrong is skipped, and the first such line is reported
 * to `warn`.
 */
export function readMtl(library: InputFile, warn: (message: string) => void): Map<string, Definition> {
  const scanner = new Scanner({ name: library.name, bytes: asUtf8(library) });
  const definitions = new Map<string, Definition>();
  const fromBlender = /^\W*# Blender/.test(scanner.rest());
  scanner.at = 0;
  let current: Definition | undefined;
  try {
    for (let faults = 0; !scanner.done; scanner.nextLine()) {
      const word = scanner.word();
      const keyword = word.toLowerCase();
      if (keyword === "newmtl") {
        current = { library, fromBlender, colors: {}, numbers: {}, maps: {} };
        definitions.set(scanner.key(), current);
      } else if (NAMES_PICTURE.test(keyword)) {
        const map = readMap(scanner.rest());
        if (map.path === "") continue;
        library.mention(map.path);
        const slot = keyword.replace(/^map_(?=bump|norm)/, "");
        if (current && isAmong(MAPS, slot)) current.maps[slot] = map;
      } else if (keyword !== "") {
        const text = scanner.rest();
        const spectrum = /^spectral\s+(\S+)/i.exec(text);
        if (spectrum) library.mention(spectrum[1]);
        if (current && !define(current, keyword, text) && faults++ === 0)
          warn(scanner.fault(`${word} has no valid value, so it is skipped`).message);
      }
    }
  } catch (error) {
    warn((error as Error).message);
  }
  return definitions;
}

/** False if the statement is one that matters but its arguments make no sense. */
function define({ fromBlender, colors, numbers }: Definition, keyword: string, text: string): boolean {
  const values = readNumbers(text.replace(/^(xyz|-halo)\s|#.*/gi, ""));
  const valid = values.length > 0 && values.every(Number.isFinite);
  if (isAmong(COLORS, keyword)) {
    const [red, green = red, blue = red] = values;
    // Whole numbers up to 255 are bytes, except in Ke, where they are the brightness of a lamp.
    const bytes = keyword !== "ke" && Math.max(red, green, blue) > 2 && values.every(Number.isInteger);
    const linear = fromBlender && (keyword === "kd" || keyword === "ke");
    const inSrgb = (value: number): number => (bytes ? value / 255 : linear ? linearToByte(value) / 255 : value);
    if (valid) colors[keyword] = [inSrgb(red), inSrgb(green), inSrgb(blue)];
    return valid;
  }
  if (isAmong(NUMBERS, keyword)) {
    if (valid) numbers[keyword] = values[0];
    return valid;
  }
  return true;
}

/** Whatever is not an option is the file's name, spaces and all. */
function readMap(text: string): NamedTexture {
  const options = new Map<string, string>();
  const takeOptions = (from: string): string => {
    let rest = from;
    for (let match = LEADING_OPTION.exec(rest); match; match = LEADING_OPTION.exec(rest)) {
      options.set((match[1] ?? match[3]).toLowerCase(), match[2] ?? match[4]);
      rest = rest.slice(match[0].length);
    }
    return rest;
  };
  const rest = takeOptions(`${text} `);
  const named = AFTER_NAME.exec(rest);
  if (named) takeOptions(rest.slice(named[0].length));
  const pair = (option: string, unstated: number): number[] => {
    const [u = unstated, v = unstated] = readNumbers(options.get(option) ?? "").filter(Number.isFinite);
    return [u, v];
  };
  const clamp = options.get("clamp")?.toLowerCase() === "on";
  const strength = readNumbers(options.get("bm") ?? "").find(Number.isFinite);
  return {
    path: fileName(named?.[1] ?? rest.trim()),
    transform: uvTransform(pair("s", 1), pair("o", 0)),
    wrap: clamp ? ["clamp", "clamp"] : undefined,
    strength,
  };
}

/** Without its quotes, or a comment after its extension. */
export const fileName = (text: string): string => text.replace(/(\.\w+"?)\s+#.*/, "$1").replace(/^"([^"]*)"$/, "$1");

function readNumbers(text: string): number[] {
  return (text.match(/\S+/g) ?? []).map((word) => Number(word.replace(/,$/, "").replace(",", ".")));
}
