import { expect, it } from "vitest";
import { atCorners, outlineEdges, partList, read } from "../reading.js";
import { BOX, png } from "../samples.js";
import { BOX_FACES, dae, INSTANCE, source, VERTEX } from "./samples.js";

const open = (parts, files = {}) => read({ "a.dae": dae(parts), ...files });
const square = (low, high) => [
  [low, low, 0],
  [high, low, 0],
  [high, high, 0],
  [low, high, 0],
];

it("reads a box of polygons, with its name, colour, unit and axis", async () => {
  const more = '<asset><unit meter="0.0254"/><up_axis>Z_UP</up_axis></asset>';
  const { facts, mesh, scene, materials, warnings } = await open({ more });
  expect(facts).toMatchObject({ ...BOX, unit: "in" });
  expect([outlineEdges(mesh), scene.up, materials[0].color, warnings]).toEqual([24, "z", [1, 0, 0], []]);
  expect(partList(scene)).toEqual([["box", 12]]);
});

it.for([
  ["triangles", "<p>0 1 2 0 2 3</p>", 9],
  ["tristrips", "<p>0 1 3 2</p>", 9],
  ["trifans", "<p>0 1 2 3</p>", 9],
  ["polygons", "<p>0 1 2 3</p>", 9],
  ["polygons", "<p>0 1 2 4 3</p>", 6],
  ["polygons", "<ph><p>0 1 2 3</p><h>7 6 5 4</h></ph>", 8],
])("covers the right area, facing forwards, with %s %s", async ([kind, lists, area]) => {
  const points = [...square(0, 3), ...square(1, 2)];
  const { mesh } = await open({ points, faces: `<${kind}>${VERTEX}${lists}</${kind}>` });
  const areas = Array.from({ length: mesh.count }, (_, at) => {
    const [a, b, c] = [0, 1, 2].map((corner) => mesh.vertex(mesh.indices[3 * at + corner]));
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  });
  expect(Math.min(...areas)).toBeGreaterThanOrEqual(0);
  expect(areas.reduce((sum, one) => sum + one)).toBe(area);
});

it("reads lines and strips of them", async () => {
  const faces = `<lines>${VERTEX}<p>0 1</p></lines><linestrips>${VERTEX}<p>2 3 4</p></linestrips>`;
  expect([...(await open({ faces })).mesh.indices]).toEqual([0, 1, 2, 3, 3, 4]);
});

it("applies transforms in order, and shares the mesh of a node that is used twice", async () => {
  const more = `<library_nodes><node id="n"><scale>2 1 1</scale>${INSTANCE}</node></library_nodes>`;
  const nodes = `<node><translate>10 0 0</translate><rotate>0 0 1 90</rotate><instance_node url="#n"/></node>
<node><matrix>1 0 0 0 0 1 0 0 0 0 1 5 0 0 0 1</matrix><instance_node url="#n"/></node>`;
  const { facts, scene } = await open({ more, nodes });
  expect(facts).toMatchObject({ triangles: 24, min: [0, 0, 0], max: [10, 4, 9] });
  expect(scene.objects[0].mesh).toBe(scene.objects[1].mesh);
});

it.for([
  ['<newparam sid="f"><surface><init_from>i</init_from></surface></newparam>', "<source>f</source>", "my%20a.png"],
  ["", '<instance_image url="#i"/>', "<ref>file://my a.png</ref>"],
])("finds a texture through its sampler, and turns v over (%#)", async ([surface, sampler, address]) => {
  const faces = `${source("t", [[0, 0.25]])}<triangles material="paint">${VERTEX}
<input semantic="TEXCOORD" source="#t" offset="1"/><p>0 0 1 0 2 0</p></triangles>`;
  const parts = {
    faces,
    more: `<library_images><image id="i"><init_from>${address}</init_from></image></library_images>`,
    params: `${surface}<newparam sid="s"><sampler2D>${sampler}</sampler2D></newparam>`,
    shader: '<diffuse><texture texture="s"/></diffuse>',
  };
  const { mesh, materials, warnings } = await open(parts, { "my a.png": png([1, 2, 3, 255]) });
  expect([[...materials[0].texture.image.data], atCorners(mesh, "uvs")[0], warnings]).toEqual([
    [1, 2, 3, 255],
    [0, 0.75],
    [],
  ]);
});

it.for([
  ["A_ONE", "1 1 1 0.5", 0.5, 0.25],
  ["RGB_ZERO", "0 0 0 1", 1, 1],
  ["RGB_ZERO", "1 1 1 1", 0.25, 0.75],
  ["A_ONE", "1 1 1 1", 0, 1],
])("takes %s with %s and %d for an opacity of %d", async ([mode, color, amount, opacity]) => {
  const shader = `<transparent opaque="${mode}"><color>${color}</color></transparent><transparency><float>${amount}</float></transparency>`;
  expect((await open({ shader })).materials[0].opacity).toBe(opacity);
});

it("draws a skin as it was bound, and says what it leaves out", async () => {
  const more = `<library_animations><animation><channel/></animation></library_animations>
<library_controllers><controller id="c"><skin source="#g"><bind_shape_matrix>1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix></skin></controller></library_controllers>`;
  const { facts, warnings } = await open({ more, nodes: '<node><instance_controller url="#c"/></node>' });
  expect(facts.min).toEqual([1, 0, 0]);
  expect(warnings).toEqual([
    "a.dae:2: a mesh with a skin is drawn as it was bound; such skins are left out",
    "a.dae:1: COLLADA's animations are not played; such animations are left out",
  ]);
});

it("refuses counts that the file does not hold, cycles, and instances without end", async () => {
  await expect(read({ "a.dae": dae().replace('count="8"', 'count="4000000000"') })).rejects.toThrow(
    "a.dae:5: the accessor states 4000000000 rows, but its array holds 8",
  );
  await expect(open({ faces: BOX_FACES.replace("4 4 4", "4 4 4000000000") })).rejects.toThrow("corners, but holds 24");
  await expect(open({ nodes: '<node id="n"><instance_node url="#n"/></node>' })).rejects.toThrow("contains itself");
  const doubling = Array.from(
    { length: 40 },
    (_, at) => `<node id="n${at}">${`<instance_node url="#n${at + 1}"/>`.repeat(2)}</node>`,
  );
  await expect(open({ nodes: `${doubling.join("")}<node id="n40">${INSTANCE}</node>` })).rejects.toThrow(
    "over the limit",
  );
});

it("keeps lights for the physical modes, each as bright at the model as the file has it", async () => {
  const light = (kind, terms) =>
    `<light id="${kind}"><technique_common><${kind}>${terms}</${kind}></technique_common></light>`;
  const lights = [
    light("point", "<color>2 1 0</color><linear_attenuation>0.1</linear_attenuation>"),
    light("directional", "<color>1 1 1</color>"),
    light("ambient", "<color>1 1 1</color>"),
  ];
  const uses = ["point", "directional", "ambient"].map((id) => `<instance_light url="#${id}"/>`).join("");
  const { scene } = await open({
    points: square(-1, 1),
    faces: `<trifans>${VERTEX}<p>0 1 2 3</p></trifans>`,
    more: `<library_lights>${lights.join("")}</library_lights>`,
    nodes: `<node>${INSTANCE}</node><node><translate>0 0 10</translate>${uses}</node>`,
  });
  expect(scene.lights).toMatchObject([
    { color: [1, 0.5, 0], intensity: expect.closeTo(100 * Math.PI), physical: {} },
    { direction: [0, 0, -1], intensity: Math.PI, physical: {} },
  ]);
});
