// The classes of the ASPRS LAS specification, in the colours that maps usually give them.
import { fromHex } from "../../image/color.js";
import type { ClassTables } from "../../mesh/cloud-builder.js";
import type { PointClass } from "../../mesh/mesh-data.js";

const STANDARD: Readonly<Record<number, readonly [name: string, color: number]>> = {
  0: ["never classified", 0x8c929c],
  1: ["unclassified", 0xbfc3c9],
  2: ["ground", 0xb98a56],
  3: ["low vegetation", 0xb5dd6c],
  4: ["medium vegetation", 0x6fc254],
  5: ["high vegetation", 0x2f9648],
  6: ["building", 0xe8604c],
  7: ["low noise", 0xe055d4],
  8: ["model key point", 0xf2e394],
  9: ["water", 0x3f8fe8],
  10: ["rail", 0x9b72cf],
  11: ["road", 0x676d7c],
  12: ["overlap", 0xd9c9a8],
  13: ["guard wire", 0xffb347],
  14: ["conductor wire", 0xffe23d],
  15: ["transmission tower", 0xf2841f],
  16: ["wire connector", 0xc9a800],
  17: ["bridge deck", 0x7d8ce0],
  18: ["high noise", 0xff8fc0],
  19: ["overhead structure", 0x45c4b8],
  20: ["ignored ground", 0x85653f],
  21: ["snow", 0xeef6ff],
  22: ["temporal exclusion", 0x8f5a78],
};

/** For the classes that each survey defines for itself. */
const OTHER_COLORS = [0x5ad1e6, 0xd98ae6, 0xe6d75a, 0x7fe6b0, 0xe69a7f, 0x8fa8ff, 0xc2e67f];

function classOf(value: number): PointClass {
  const [name, color] = STANDARD[value] ?? [`class ${value}`, OTHER_COLORS[value % OTHER_COLORS.length]];
  return { value, name, color: fromHex(color) };
}

export const CLASSIFICATION = "classification";
export const SURVEY_CLASSES: ClassTables = new Map([[CLASSIFICATION, classOf]]);
