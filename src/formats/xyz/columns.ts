// What each column of a table of points is: by its name where there is a header, and else by its values.

import { NumberType } from "../binary-number.js";
import { CLASSIFICATION } from "../cloud/classes.js";
import { findColors, findNormals, isByte } from "../cloud/columns.js";
import { colorScaleFor, type RowLayout } from "../cloud/gathering.js";
import { METRES_A_FOOT } from "../cloud/geographic.js";
import { FormatError, type NamedFile } from "../reader.js";
import { quote, textOf } from "../scanner.js";
import { isNumber, numberOfField } from "./fields.js";
import { plainHeading, type TableShape } from "./shape.js";

const COLOR_NAMES = ["r g b", "red green blue", "rf gf bf", "rgb0 rgb1 rgb2", "colorr colorg colorb"];
const NORMAL_NAME = /^(n|normals?)[xyz012]$/;
const MOST_PROPERTIES = 16;

/** `rows` are numbers from as much of the file as is at hand. */
export function tableLayoutOf(file: NamedFile, table: TableShape, rows: readonly Float64Array[]): RowLayout {
  const { names } = table;
  const valuesOf = (column: number): number[] => rows.map((row) => row[column]).filter(Number.isFinite);
  const numeric = [...table.rows[0].keys()].filter((column) => table.rows.some((row) => isNumber(row[column] ?? "")));
  if (names && !table.axes && !/\.(xyz\w*|pts)(\.gz)?$/i.test(file.name)) {
    const found = names.slice(0, 8).map((name) => quote(textOf(name)));
    throw new FormatError(file, `a table of points needs columns named x, y and z, but this has ${found.join(", ")}`);
  }
  const unnumbered = !table.axes && numeric.length > 3 && isNumbering(table, numeric) ? numeric.slice(1) : numeric;
  const axes = table.axes ?? unnumbered.slice(0, 3);
  const rest = unnumbered.filter((column) => !axes.includes(column));
  const normals = names
    ? rest.filter((column) => NORMAL_NAME.test(plainHeading(names[column] ?? "")))
    : findNormals(rest, rows);
  const others = rest.filter((column) => !normals.includes(column));
  const colors = names ? namedColors(names) : findColors(others, valuesOf);
  const columns = others.filter((column) => !colors?.includes(column)).slice(0, MOST_PROPERTIES);
  const nameOf = (column: number): string => {
    const name = textOf(names?.[column] ?? "");
    if (/^(scalar)?intensity$|^i$/.test(plainHeading(name)) || (!names && column === columns[0])) return "intensity";
    return /^(scalar)?class(ification)?$/.test(plainHeading(name)) ? CLASSIFICATION : name || `column ${column + 1}`;
  };
  const properties = columns.map((column) => {
    const isClass = nameOf(column) === CLASSIFICATION && valuesOf(column).every(isByte);
    return { name: nameOf(column), column, type: isClass ? NumberType.uint8 : undefined };
  });
  return { axes, color: colors && { columns: colors, scale: colorScaleFor(colors.flatMap(valuesOf)) }, properties };
}

/** The unit that an axis's name ends in, as in "Elevation (ft)", with its length in metres. */
export function unitOfAxis({ names, axes }: TableShape, axis: number): { name: string; metres: number } | undefined {
  const [, feet, metres] =
    /[_ ([](?:((?:us ?)?(?:ft|feet))|(m|met(?:er|re)s))[)\]]?$/i.exec(names?.[axes?.[axis] ?? -1] ?? "") ?? [];
  return feet ? { name: "ft", metres: METRES_A_FOOT } : metres ? { name: "m", metres: 1 } : undefined;
}

/** Surveyors number their points in the first column. */
function isNumbering({ rows }: TableShape, [first, ...others]: readonly number[]): boolean {
  const counts = rows.every(
    (row, at) =>
      /^\d+$/.test(row[first] ?? "") && (at === 0 || numberOfField(row[first]) > numberOfField(rows[at - 1][first])),
  );
  return (
    counts &&
    rows.length > 2 &&
    others.slice(0, 3).every((column) => rows.some((row) => /[.,]/.test(row[column] ?? "")))
  );
}

function namedColors(names: readonly string[]): number[] | undefined {
  const plain = names.map(plainHeading);
  return COLOR_NAMES.map((set) => set.split(" ").map((name) => plain.indexOf(name))).find((set) => !set.includes(-1));
}
