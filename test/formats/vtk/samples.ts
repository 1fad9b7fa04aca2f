import { deflateSync } from "node:zlib";
import { lines, pack } from "../samples.js";

/** The Kuhn division of a cube, by the bits of each corner. Half of these are inside out. */
const TETRAHEDRA = ["0137", "0157", "0237", "0267", "0457", "0467"].map((corners) => Array.from(corners, Number));
export const heatAt = ([x, y, z]) => 1 + x + 2 * y - 3 * z;

/** The box of 2 by 3 by 4, in `side` cubed bricks, each of which `split` turns into cells: a type, and then points. */
export function gridOf(side, split = (brick) => TETRAHEDRA.map((corners) => [10, ...corners.map((at) => brick[at])])) {
  const placesIn = (size) =>
    Array.from({ length: size ** 3 }, (_, at) => [0, 1, 2].map((axis) => Math.floor(at / size ** axis) % size));
  const indexOf = ([x, y, z]) => x + (side + 1) * (y + (side + 1) * z);
  const points = placesIn(side + 1).map((place) => place.map((value, axis) => (value * (axis + 2)) / side));
  return {
    points,
    cells: placesIn(side).flatMap((place) => split(placesIn(2).map((corner) => indexOf(place) + indexOf(corner)))),
  };
}

export function legacy({ points, cells }, isBinary = false) {
  const numbers = (type, values) => (isBinary ? [pack(type, values, false), "\n"] : `${values.join(" ")}\n`);
  const listed = cells.flatMap(([, ...own]) => [own.length, ...own]);
  const parts = [
    lines(
      "# vtk DataFile Version 3.0",
      "",
      isBinary ? "BINARY" : "ASCII",
      "DATASET UNSTRUCTURED_GRID",
      `POINTS ${points.length} double`,
    ),
    numbers("double", points.flat()),
    `CELLS ${cells.length} ${listed.length}\n`,
    numbers("int", listed),
    `CELL_TYPES ${cells.length}\n`,
    numbers(
      "int",
      cells.map(([type]) => type),
    ),
    `POINT_DATA ${points.length}\nSCALARS heat float\nLOOKUP_TABLE default\n`,
    numbers("float", points.map(heatAt)),
  ];
  return Buffer.concat(parts.flat().map((part) => Buffer.from(part)));
}

/** `format` is "ascii", "binary" or "appended". */
export function vtu({ points, cells }, format = "ascii", isPacked = false) {
  const appended = [];
  const array = (name, type, values, width = 1) => {
    const bytes = pack({ Float32: "float", Int32: "int" }[type], values);
    const data = isPacked ? (isPacked === "LZ4" ? lz4Literals : deflateSync)(bytes) : bytes;
    const header = pack("uint", isPacked ? [1, bytes.length, 0, data.length] : [bytes.length]);
    const offset = Buffer.concat(appended).length;
    appended.push(header, data);
    const content = {
      ascii: values.join(" "),
      binary: header.toString("base64") + data.toString("base64"),
      appended: "",
    };
    return `<DataArray type="${type}" Name="${name}" NumberOfComponents="${width}" format="${format}" offset="${offset}">\n${content[format]}\n</DataArray>`;
  };
  let end = 0;
  const ends = cells.map((cell) => {
    end += cell.length - 1;
    return end;
  });
  const text = `<VTKFile type="UnstructuredGrid"${isPacked ? ` compressor="vtk${isPacked === "LZ4" ? "LZ4" : "ZLib"}DataCompressor"` : ""}><UnstructuredGrid>
<Piece NumberOfPoints="${points.length}"><Points>${array("Points", "Float32", points.flat(), 3)}</Points>
<Cells>${array(
    "connectivity",
    "Int32",
    cells.flatMap((cell) => cell.slice(1)),
  )}${array("offsets", "Int32", ends)}
${array(
  "types",
  "Int32",
  cells.map(([type]) => type),
)}</Cells>
<PointData>${array("heat", "Float32", points.map(heatAt))}${array("flow", "Float32", points.flat(), 3)}</PointData>
<CellData>${array("number", "Int32", [...cells.keys()])}</CellData></Piece></UnstructuredGrid>`;
  const raw = format === "appended" ? ['<AppendedData encoding="raw">_', ...appended, "</AppendedData>"] : [];
  return Buffer.concat([text, ...raw, "</VTKFile>"].map((part) => Buffer.from(part)));
}

/** An LZ4 block that is one run of fifteen or more literal bytes. */
function lz4Literals(bytes) {
  const more = bytes.length - 15;
  return Buffer.concat([Buffer.of(0xf0, ...Array(Math.floor(more / 255)).fill(255), more % 255), bytes]);
}
