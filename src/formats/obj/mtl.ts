import { type Color, linearToByte } from "../../image/color.js";
import type { InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import { asUtf8 } from "../utf8.js";

/** A `map_` statement. */
export interface TextureMap {
  readonly path: string;
  readonly scale: readonly number[];
  readonly offset: readonly number[];
  readonly clamp: boolean;
}

/** One `newmtl`, by the keywords of the file in lower case. */
export interface Definition {
  readonly library: InputFile;
  /** Blender writes linear colours, and a Kd that has no effect where there is a texture. */
  readonly fromBlender: boolean;
  /** In sRGB. */
  readonly colors: Partial<Record<"ka" | "kd" | "ks" | "ke", Color>>;
  readonly numbers: Partial<Record<"ns" | "ni" | "d" | "tr" | "illum", number>>;
  readonly maps: Partial<Record<"map_kd" | "map_ke" | "map_d", TextureMap>>;
}

const NUMBER = String.raw`[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?`;
/** An option at the start of a `map_` statement's arguments: its name, then one word or up to three numbers. */
const OPTION = new RegExp(
  String.raw`^-(?:(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+)\s+|(o|s|t|mm|bm|boost|texres)\s+((?:${NUMBER}\s+){1,3}))`,
  "i",
);

/** A material library's definitions, by `Scanner.key`. A line that is wrong is skipped, and the first such line is reported to `warn`. */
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
      } else if (current && keyword !== "" && !define(current, keyword, scanner.rest()) && faults++ === 0) {
        warn(scanner.fault(`${word} has no valid value, so it is skipped`).message);
      }
    }
  } catch (error) {
    warn((error as Error).message);
  }
  return definitions;
}

/** False if the statement is one that matters but its arguments make no sense. */
function define({ fromBlender, colors, numbers, maps }: Definition, keyword: string, text: string): boolean {
  if (keyword === "map_kd" || keyword === "map_ke" || keyword === "map_d") {
    const map = readMap(text);
    if (map.path !== "") maps[keyword] = map;
    return true;
  }
  const values = readNumbers(text.replace(/^(xyz|-halo)\s|#.*/gi, ""));
  const valid = values.length > 0 && values.every(Number.isFinite);
  if (keyword === "ka" || keyword === "kd" || keyword === "ks" || keyword === "ke") {
    const [red, green = red, blue = red] = values;
    // Whole numbers up to 255 are bytes, except in Ke, where they are the brightness of a lamp.
    const bytes = keyword !== "ke" && Math.max(red, green, blue) > 2 && values.every(Number.isInteger);
    const linear = fromBlender && (keyword === "kd" || keyword === "ke");
    const inSrgb = (value: number): number => (bytes ? value / 255 : linear ? linearToByte(value) / 255 : value);
    if (valid) colors[keyword] = [inSrgb(red), inSrgb(green), inSrgb(blue)];
    return valid;
  }
  if (keyword === "ns" || keyword === "ni" || keyword === "d" || keyword === "tr" || keyword === "illum") {
    if (valid) numbers[keyword] = values[0];
    return valid;
  }
  return true;
}

/** Whatever follows the options is the file's name, spaces and all. */
function readMap(text: string): TextureMap {
  const options = new Map<string, string>();
  let rest = text;
  for (let match = OPTION.exec(rest); match; match = OPTION.exec(rest)) {
    options.set((match[1] ?? match[3]).toLowerCase(), match[2] ?? match[4]);
    rest = rest.slice(match[0].length);
  }
  const pair = (option: string, unstated: number): number[] => {
    const [u = unstated, v = unstated] = readNumbers(options.get(option) ?? "").filter(Number.isFinite);
    return [u, v];
  };
  const clamp = options.get("clamp")?.toLowerCase() === "on";
  return { path: fileName(rest), scale: pair("s", 1), offset: pair("o", 0), clamp };
}

/** Without its quotes, or a comment after its extension. */
export const fileName = (text: string): string => text.replace(/(\.\w+"?)\s+#.*/, "$1").replace(/^"([^"]*)"$/, "$1");

function readNumbers(text: string): number[] {
  return (text.match(/\S+/g) ?? []).map((word) => Number(word.replace(/,$/, "").replace(",", ".")));
}
