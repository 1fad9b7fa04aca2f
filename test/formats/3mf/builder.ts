import { zipSync } from "fflate";
import { readFromMemory } from "../../support/memory-files.js";

export const ROOT = "3D/3dmodel.model";
export const TRIANGLE = '<triangle v1="0" v2="1" v3="2"/>';

export const solid = ({
  id = 1,
  size = 1,
  triangles = TRIANGLE,
  more = "",
} = {}) => `<object id="${id}" ${more}><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="${size}" y="0" z="0"/><vertex x="0" y="1" z="0"/>
</vertices><triangles>
${triangles}</triangles></mesh></object>`;

/** An object of boxes, each given as its lowest x, y and z and then its highest. Its odd vertices have the higher x. */
export function boxes(id, ...all) {
  const vertices = all.flatMap((ends) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map(
      (at) => `<vertex x="${ends[at & 1 ? 3 : 0]}" y="${ends[at & 2 ? 4 : 1]}" z="${ends[at & 4 ? 5 : 2]}"/>`,
    ),
  );
  const triangles = all.flatMap((_, at) =>
    "021 123 456 576 014 154 263 673 042 246 135 375".split(" ").map((corners) => {
      const [a, b, c] = [...corners].map((corner) => 8 * at + Number(corner));
      return `<triangle v1="${a}" v2="${b}" v3="${c}"/>`;
    }),
  );
  return `<object id="${id}"><mesh><vertices>${vertices.join("")}</vertices><triangles>${triangles.join("")}</triangles></mesh></object>`;
}

export const assembly = (id, ...components) =>
  `<object id="${id}"><components>${components.map((text) => `<component ${text}/>`).join("")}</components></object>`;

export const model = (resources, build = '<item objectid="1"/>', more = "") =>
  `<?xml version="1.0"?><model ${more}><resources>${resources}</resources><build>${build}</build></model>`;

export const zip = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)])));

export const read = (root, others = {}) => readFromMemory({ "a.3mf": zip({ [ROOT]: root, ...others }) });
