import * as vec3 from "../../math/vec3.js";
import { type Attribute, Mesh, sequence } from "../../mesh/mesh.js";
import type { PaintedShape } from "./shapes.js";
import type { Remainder } from "./subtract.js";

/** Gives what is left of a shape the colours that it had there, and its new faces the colour of its inside. */
export function repaint({ mesh, materials: own, inside }: PaintedShape, remainder: Remainder): PaintedShape {
  const { positions, indices, sources } = remainder;
  const { materialIndices, colors, uvs } = mesh.attributes;
  const materials = own.includes(inside) ? own : [...own, inside];
  const insideIndex = materials.indexOf(inside);
  const weights = colors || uvs ? weightsOf(mesh, remainder) : undefined;
  const carry = <Values extends Uint8Array | Float32Array>(
    attribute: Attribute<Values>,
    values: Values,
    size: number,
  ) => {
    const from = attribute.indices ?? mesh.indices;
    for (let at = 0; at < values.length; at++) {
      const corner = Math.floor(at / size);
      const source = sources[Math.floor(corner / 3)];
      if (source >= mesh.count) continue;
      let value = 0;
      for (let n = 0; n < 3; n++)
        value += (weights?.[3 * corner + n] ?? 0) * attribute.values[size * from[3 * source + n] + (at % size)];
      values[at] = values instanceof Uint8Array ? Math.max(0, Math.min(255, Math.round(value))) : value;
    }
    return { values, indices: sequence(indices.length) };
  };
  const cut = new Mesh({
    positions: Float64Array.from(positions, (value, at) => value + mesh.origin[at % 3]),
    indices,
    materialIndices: sources.map((source) => (source < mesh.count ? (materialIndices?.[source] ?? 0) : insideIndex)),
    colors: colors && carry(colors, new Uint8Array(4 * indices.length).fill(255), 4),
    uvs: uvs && carry(uvs, new Float32Array(2 * indices.length), 2),
  });
  return { mesh: cut, materials, inside };
}

/** For each corner, its three barycentric coordinates in the triangle that it came from. */
function weightsOf(mesh: Mesh, { positions, indices, sources }: Remainder): Float32Array {
  const weights = new Float32Array(3 * indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const source = sources[Math.floor(corner / 3)];
    if (source >= mesh.count) continue;
    const point = vec3.at(positions, indices[corner]);
    const [a, b, c] = [0, 1, 2].map((n) => vec3.subtract(vec3.at(mesh.positions, mesh.indices[3 * source + n]), point));
    const areas = [vec3.cross(b, c), vec3.cross(c, a), vec3.cross(a, b)].map(vec3.length);
    const total = areas[0] + areas[1] + areas[2];
    weights.set(
      areas.map((area) => (total > 0 ? area / total : 1 / 3)),
      3 * corner,
    );
  }
  return weights;
}
