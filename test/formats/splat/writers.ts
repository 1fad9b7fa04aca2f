// Writes splats, as in test/support/splats.ts, in each format, by its specification.
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { encodePng } from "../../../src/image/png.js";
import { degreeOf, unit } from "../../support/splats.js";
import { pack, ply } from "../samples.js";

const numbered = (name, count) => Array.from({ length: count }, (_, index) => `${name}_${index}`);
const typed = (type, names) => names.map((name) => `${type} ${name}`);
const coefficientOf = (level) => (level - 0.5) / 0.28209479177387814;
const byChannel = ({ harmonics }) => [0, 1, 2].flatMap((channel) => harmonics.map((rgb) => rgb[channel]));
const byte = (value) => Math.max(0, Math.min(255, Math.round(value)));

/** The place of a unit quaternion's largest part, and the others with the sign that makes that one positive. */
function smallestThree(quaternion) {
  const parts = unit(quaternion);
  const largest = parts.map(Math.abs).indexOf(Math.max(...parts.map(Math.abs)));
  return [largest, parts.toSpliced(largest, 1).map((part) => part * Math.sign(parts[largest]))];
}

export function trainedPly(splats, { encoding = "binary_little_endian", comments = [], more = {} } = {}) {
  const names = [
    ...["x", "y", "z", ...numbered("f_dc", 3), ...numbered("f_rest", 3 * splats[0].harmonics.length), "opacity"],
    ...[...numbered("scale", splats[0].scale.length), ...numbered("rot", 4), ...Object.keys(more)],
  ];
  const rows = splats.map((one, index) => [
    ...[...one.center, ...one.color.map(coefficientOf), ...byChannel(one), Math.log(one.opacity / (1 - one.opacity))],
    ...[...one.scale.map(Math.log), ...one.rotation, ...Object.values(more).map((values) => values[index])],
  ]);
  return ply(encoding, [["vertex", typed("float", names), rows]], { comments });
}

export function compressedPly(splats, { hasColorRanges = true, chunks = Math.ceil(splats.length / 256) } = {}) {
  // Each chunk's ranges differ, so that reading the wrong one shows.
  const rangesOf = (chunk) => [[-1 - chunk, 1], [-4, -1 + chunk], hasColorRanges ? [-0.25 * chunk, 1.25] : [0, 1]];
  const wordOf = (values, [min, max], bits) =>
    values.reduce(
      (word, value, at) => word * 2 ** bits[at] + Math.round(((value - min) / (max - min)) * (2 ** bits[at] - 1)),
      0,
    );
  const words = splats.map(({ center, scale, rotation, color, opacity }, index) => {
    const [places, sizes, levels] = rangesOf(index >> 8);
    const [largest, others] = smallestThree(rotation);
    return [
      wordOf(center, places, [11, 10, 11]),
      largest * 2 ** 30 + wordOf(others, [-Math.SQRT1_2, Math.SQRT1_2], [10, 10, 10]),
      wordOf(scale.map(Math.log), sizes, [11, 10, 11]),
      256 * wordOf(color, levels, [8, 8, 8]) + byte(255 * opacity),
    ];
  });
  const kinds = ["x y z", "scale_x scale_y scale_z", "r g b"].slice(0, hasColorRanges ? 3 : 2);
  const rangeNames = kinds.flatMap((names) =>
    ["min", "max"].flatMap((end) => names.split(" ").map((name) => `${end}_${name}`)),
  );
  const ranges = Array.from({ length: chunks }, (_, chunk) =>
    rangesOf(chunk)
      .slice(0, kinds.length)
      .flat()
      .flatMap((end) => [end, end, end]),
  );
  const harmonics = splats.map((one) => byChannel(one).map((value) => Math.floor((value / 8 + 0.5) * 256)));
  return ply("binary_little_endian", [
    ["chunk", typed("float", rangeNames), ranges],
    ["vertex", typed("uint", ["packed_position", "packed_rotation", "packed_scale", "packed_color"]), words],
    ["sh", typed("uchar", numbered("f_rest", harmonics[0].length)), harmonics],
  ]);
}

export const plainSplat = (splats) =>
  Buffer.concat(
    splats.flatMap(({ center, scale, color, opacity, rotation }) => [
      pack("float", [...center, ...scale]),
      Buffer.from([...color, opacity].map((value) => byte(255 * value))),
      Buffer.from(unit(rotation).map((part) => byte(128 + 128 * part))),
    ]),
  );

function halfFloat(value) {
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  return (value < 0 ? 0x8000 : 0) + 1024 * (exponent + 14) + Math.round(1024 * Math.abs(value) * 2 ** -exponent);
}

/** A zstd frame of one block that is stored as it is. */
const zstd = (bytes) =>
  Buffer.concat([
    pack("uint", [0xfd2fb528]),
    Buffer.from([0xa0]),
    pack("uint", [bytes.length]),
    pack("uint", [8 * bytes.length + 1]).subarray(0, 3),
    bytes,
  ]);

/** Versions before 4 are returned without their gzip. */
export function bareSpz(splats, version, { count = splats.length, flags = 0, extensions = [] } = {}) {
  const each = (bytesOf) => Buffer.concat(splats.map((one) => Buffer.from(bytesOf(one))));
  const fixed = (value) => [...pack("int", [Math.round(4096 * value)]).subarray(0, 3)];
  const rotationOf = ({ rotation: [w, ...xyz] }) => {
    if (version < 3)
      return unit([...xyz, w])
        .slice(0, 3)
        .map((part) => byte(127.5 * (1 + part * Math.sign(w))));
    const [largest, others] = smallestThree([...xyz, w]);
    const tenBits = (part) => (part < 0 ? 512 : 0) + Math.round(511 * Math.SQRT2 * Math.abs(part));
    return pack("uint", [others.reduce((word, part) => 1024 * word + tenBits(part), largest)]);
  };
  const arrays = [
    each(({ center }) => (version === 1 ? pack("ushort", center.map(halfFloat)) : center.flatMap(fixed))),
    each(({ opacity }) => [byte(255 * opacity)]),
    each(({ color }) => color.map((level) => byte(255 * (0.15 * coefficientOf(level) + 0.5)))),
    each(({ scale }) => scale.map((size) => byte(16 * (Math.log(size) + 10)))),
    each(rotationOf),
    each(({ harmonics }) => harmonics.flat().map((value) => byte(128 + 128 * value))),
  ].filter(({ length }) => length > 0);
  const degree = Math.sqrt(splats[0].harmonics.length + 1) - 1;
  const start = [Buffer.from("NGSP"), pack("uint", [version, count])];
  const records = pack("uint", extensions);
  if (version < 4) return Buffer.concat([...start, Buffer.from([degree, 12, flags, 0]), ...arrays, records]);
  const frames = arrays.map(zstd);
  const contents = pack(
    "uint",
    frames.flatMap((frame, at) => [frame.length, 0, arrays[at].length, 0]),
  );
  return Buffer.concat([
    ...start,
    Buffer.from([degree, 12, flags, arrays.length]),
    pack("uint", [32 + records.length, 0, 0, 0]),
    records,
    contents,
    ...frames,
  ]);
}

export const spz = (splats, version) => (version < 4 ? gzipSync : Buffer.from)(bareSpz(splats, version));

/** meta.json and its pictures. They are PNG, which the format allows, whatever their names. */
export function sogFiles(splats, version, changes = {}) {
  const picture = (pixels, width = 4) => {
    const height = Math.ceil(pixels.length / width);
    const data = new Uint8Array(4 * width * height);
    data.set(pixels.flat());
    return encodePng({ width, height, data });
  };
  const codebook = (min, max) =>
    Array.from({ length: 256 }, (_, code) => Number((min + ((max - min) * code) / 255).toFixed(3)));
  const codesOf = (values, min, max) => values.map((value) => byte((255 * (value - min)) / (max - min)));
  const placeOf = ({ center }) =>
    center.map((value) => Math.round(65_535 * (0.5 + Math.sign(value) * Math.log1p(Math.abs(value)) * 0.5)));
  const turnOf = ({ rotation }, axis) => {
    const [w, ...xyz] = unit(rotation).map((part) => part * Math.sign(rotation[0]));
    return version < 3 ? 255 : byte(128 + (127 * unit(xyz)[axis] * Math.acos(w)) / (Math.PI / 2));
  };
  const quaternionOf = ({ rotation }) => {
    const [largest, others] = smallestThree(rotation);
    return [...codesOf(others, -Math.SQRT1_2, Math.SQRT1_2), 252 + largest];
  };
  const opacityOf = ({ opacity }) =>
    version === 1
      ? codesOf([Math.log(opacity / (1 - opacity))], -3, 6)[0]
      : byte(version === 2 ? 255 * opacity : 224 * Math.sqrt(opacity));
  const bands = degreeOf(splats);
  const meta = {
    version,
    count: splats.length,
    means: { mins: [-1, -1, -1], maxs: [1, 1, 1], files: ["means_l.webp", "means_u.webp"] },
    scales: { codebook: codebook(-4, -1), files: ["scales.webp"] },
    quats: version === 2 ? { files: ["quats.webp"] } : undefined,
    sh0: { codebook: codebook(-2, 2), files: ["sh0.webp"] },
    shN: bands > 0 ? { bands, codebook: codebook(-1, 1), files: ["palette.webp", "labels.webp"] } : undefined,
  };
  const firstMeta = {
    means: { ...meta.means, shape: [splats.length, 3] },
    scales: { mins: [-4, -4, -4], maxs: [-1, -1, -1], files: ["scales.webp"] },
    quats: { files: ["quats.webp"] },
    sh0: { mins: [-2, -2, -2, -3], maxs: [2, 2, 2, 6], files: ["sh0.webp"] },
    shN: meta.shN && { mins: -1, maxs: 1, files: meta.shN.files },
  };
  const palette = splats.toReversed().flatMap(({ harmonics }) => harmonics.map((rgb) => [...codesOf(rgb, -1, 1), 255]));
  const labelOf = (_, index) => [...pack("ushort", [splats.length - 1 - index]), 0, 255];
  return {
    "meta.json": Buffer.from(JSON.stringify({ ...(version === 1 ? firstMeta : meta), ...changes })),
    "means_l.webp": picture(splats.map((one) => [...placeOf(one).map((word) => word & 255), turnOf(one, 0)])),
    "means_u.webp": picture(splats.map((one) => [...placeOf(one).map((word) => word >> 8), turnOf(one, 1)])),
    "scales.webp": picture(splats.map((one) => [...codesOf(one.scale.map(Math.log), -4, -1), turnOf(one, 2)])),
    "quats.webp": picture(splats.map(quaternionOf)),
    "sh0.webp": picture(splats.map((one) => [...codesOf(one.color.map(coefficientOf), -2, 2), opacityOf(one)])),
    ...(bands > 0 && {
      "palette.webp": picture(palette, 64 * splats[0].harmonics.length),
      "labels.webp": picture(splats.map(labelOf)),
    }),
  };
}

export const sog = (splats, version, changes?) => zipSync(sogFiles(splats, version, changes));
