// LAS files, laid out by the tables of the ASPRS specification.

export const POINT_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
export const COLOR_AT = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };
const HEADER_BYTES = [227, 227, 227, 235, 375];

export function lasHeader(
  count,
  { minor = 2, format = 3, extra = 0, scale = 0.01, offset = [0, 0, 0], records = [] } = {},
) {
  const header = Buffer.alloc(HEADER_BYTES[minor]);
  const following = Buffer.concat(records);
  header.write("LASF");
  header.set([1, minor], 24);
  header.writeUInt16LE(header.length, 94);
  header.writeUInt32LE(header.length + following.length, 96);
  header.writeUInt32LE(records.length, 100);
  header[104] = format;
  header.writeUInt16LE(POINT_BYTES[format & 63] + extra, 105);
  if (minor === 4) header.writeBigUInt64LE(BigInt(count), 247);
  else header.writeUInt32LE(count, 107);
  for (let axis = 0; axis < 3; axis++) {
    header.writeDoubleLE(scale, 131 + 8 * axis);
    header.writeDoubleLE(offset[axis], 155 + 8 * axis);
  }
  return Buffer.concat([header, following]);
}

export function lasRecord(user, id, content) {
  const header = Buffer.alloc(54);
  header.write(user, 2);
  header.writeUInt16LE(id, 18);
  header.writeUInt16LE(content.length, 20);
  return Buffer.concat([header, content]);
}

/** Each point is x, y and z in steps of the scale, and perhaps an intensity, a class, and red, green and blue. */
export function lasPoints(points, { format = 3, extra = 0 } = {}) {
  const stride = POINT_BYTES[format] + extra;
  const bytes = Buffer.alloc(points.length * stride, 0x60);
  points.forEach(([x, y, z, intensity = 0, kind = 0, ...color], point) => {
    const at = point * stride;
    for (const [axis, value] of [x, y, z].entries()) bytes.writeInt32LE(value, at + 4 * axis);
    bytes.writeUInt16LE(intensity, at + 12);
    // In the older formats, three flags share the class's byte. A class of -1 stands for a withheld point.
    if (kind < 0) bytes[at + 15] |= format < 6 ? 128 : 4;
    else if (format < 6) bytes[at + 15] |= kind;
    else bytes[at + 16] = kind;
    for (let channel = 0; COLOR_AT[format] && channel < 3; channel++) {
      bytes.writeUInt16LE(color[channel] ?? 0, at + COLOR_AT[format] + 2 * channel);
    }
  });
  return bytes;
}

export const las = (points, settings = {}) =>
  Buffer.concat([lasHeader(points.length, settings), lasPoints(points, settings)]);

/**
 * A chunk begins with one point as it is, so chunks of one point need no compressor. Only their table is coded, and
 * since all are as long, it is one number and then corrections of zero.
 */
export function laz(points, { format = 3, count = points.length } = {}) {
  const settings = Buffer.alloc(34);
  settings.writeUInt16LE(2);
  settings.writeUInt32LE(1, 12);
  const header = lasHeader(count, { format: 128 + format, records: [lasRecord("laszip encoded", 22204, settings)] });
  const chunks = Buffer.concat(points.flatMap((point) => [lasPoints([point], { format }), Buffer.alloc(4)]));
  const [place, table] = [Buffer.alloc(8), Buffer.alloc(8)];
  place.writeBigInt64LE(BigInt(header.length + 8 + chunks.length));
  table.writeUInt32LE(points.length, 4);
  return Buffer.concat([header, place, chunks, table, equalLengths(chunks.length / points.length)]);
}

/**
 * Arithmetic coding picks an interval for each symbol within that of the last, and any number in the final one will do.
 * A correction of zero is always the lowest symbol, so the start of the first length's interval stands for all the rest.
 */
function equalLengths(length) {
  const width = 32 - Math.clz32(length - 1);
  const startOf = (symbol, symbols) => (Math.floor(2 ** 31 / symbols) * symbol) >>> 16;
  const unit = (2 ** 32 - 1) >>> 15;
  const inner = ((startOf(width + 1, 33) - startOf(width, 33)) * unit) >>> 15;
  const bytes = Buffer.alloc(8);
  bytes.writeUInt32BE(startOf(width, 33) * unit + startOf(length - 1, 2 ** width) * inner);
  return bytes;
}
