import { zipSync } from "fflate";
import { pack } from "../samples.js";

const TYPES = { f4: "float", f8: "double", i4: "int", u1: "uchar" };

export function npyOf(descr, shape, data, isFortran = false) {
  const order = isFortran ? "True" : "False";
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': (${shape.map((size) => `${size}, `).join("")}), }\n`;
  return Buffer.concat([
    Buffer.from("\x93NUMPY\x01\x00", "latin1"),
    pack("ushort", [header.length]),
    Buffer.from(header),
    data,
  ]);
}

const shapeOf = (nested) => (Array.isArray(nested) ? [nested.length, ...shapeOf(nested[0])] : []);

/** Of nested arrays. */
export const npy = (nested, code = "<f4") =>
  npyOf(`'${code}'`, shapeOf(nested), pack(TYPES[code.slice(1)], nested.flat(9), code[0] !== ">"));

export const npz = (arrays) =>
  zipSync(
    Object.fromEntries(
      Object.entries(arrays).map(([name, array]) => [`${name}.npy`, Array.isArray(array) ? npy(array) : array]),
    ),
  );
