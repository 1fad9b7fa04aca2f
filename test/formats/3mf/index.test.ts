import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { FormatError } from "../../../src/formats/reader.js";
import { toHex } from "../../../src/image/color.js";
import { readFromMemory, rounded } from "../../support/memory-files.js";
import { assembly, model, ROOT, read, solid, TRIANGLE, zip } from "./builder.js";

it("applies a component's transform and then its item's, and gives the unit and z as up", async () => {
  const resources = solid() + assembly(2, 'objectid="1" transform="2 0 0 0 1 0 0 0 1 1 0 0"');
  const { scene } = await read(
    model(resources, '<item objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>', 'unit="inch"'),
  );
  expect(rounded(scene.bounds())).toEqual({ min: [-1, 1, 5], max: [0, 3, 5] });
  expect([scene.up, scene.provenance.unit]).toEqual(["z", "in"]);
});

it.for([
  ['<basematerials id="6"><base displaycolor="#FF000033"/></basematerials>', 0.2],
  ['<basematerials id="6"><base displaycolor="#FF000000"/></basematerials>', 1],
  ['<m:colorgroup id="6"><m:color color="#FF000033"/></m:colorgroup>', 1],
])("sees through a base material by its alpha, but not through a colour (%#)", async ([group, opacity]) => {
  const { scene } = await read(model(group + solid({ more: 'pid="6" pindex="0"' })));
  expect(scene.objects[0].materials).toMatchObject([{ color: [1, 0, 0], opacity }]);
});

it("keeps the ids of different parts apart, and shares a mesh among copies", async () => {
  const uses = ["/3D/Objects/A%20b.model", "/3D/Objects/c.model", "/3d/objects/C.model"];
  const { scene } = await read(model(assembly(1, ...uses.map((path) => `objectid="1" prod:path="${path}"`))), {
    "3D/Objects/a b.model": model(solid({ size: 2 }), ""),
    "/3D/Objects/c.model": model(solid({ size: 3 }), ""),
  });
  expect(scene.objects.map(({ mesh }) => mesh.bounds.max[0])).toEqual([2, 3, 3]);
  expect(scene.objects[1].mesh).toBe(scene.objects[2].mesh);
});

it("finds the root by its relationship, and reads text as people save it", async () => {
  const rels =
    '<Relationships><Relationship Target="/m.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>';
  const text = `\ufeff${model(`<!-- <object id="1"> -->${solid({ size: "2,5", more: 'name="a &amp; b > c"' })}`)}\n`;
  const archive = zip({ "_rels/.rels": rels, "m.model": text.replaceAll("\n", "\r\n").replaceAll('"', "'") });
  const [{ name, mesh }] = (await readFromMemory({ stdin: archive })).scene.objects;
  expect([name, mesh.bounds.max[0]]).toEqual(["a & b > c", 2.5]);
});

it("ignores what is in an unknown namespace, whatever it is called", async () => {
  const core = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
  const foreign = `<v:stock><v:item/><item objectid="1"/></v:stock><stock xmlns="urn:w">${solid({ size: 9 })}</stock>`;
  const triangles = `${TRIANGLE}<v:triangle/><triangle xmlns="urn:w" v1="0" v2="1" v3="2"/><c:${TRIANGLE.slice(1)}`;
  const { scene, warnings } = await read(
    model(
      solid({ triangles }) + foreign,
      '<item objectid="1" v:path="/no"/><v:item/>',
      `xmlns="${core}" xmlns:c="${core}" xmlns:v="urn:v"`,
    ),
  );
  expect([scene.objects.map(({ mesh }) => [mesh.count, mesh.bounds.max[0]]), warnings]).toEqual([[[2, 1]], []]);
});

it("reads UTF-16", async () => {
  const { scene } = await read(Buffer.from(`\ufeff${model(solid({ more: 'name="tür"' }))}`, "utf16le"));
  expect(scene.objects[0].name).toBe("tür");
});

it("reads a mesh the same however its elements are spelt, over many chunks", async () => {
  const numbers = ["1", "-2.5", "1e-3", "-1.25E+2", "6.123233995736766e-17", "+3", ".5", "4.", "0.000", "1,5", " 7"];
  const spellings = [
    (tag, pairs) => `<${tag} ${pairs.map(([key, value]) => `${key}="${value}"`).join(" ")}/>`,
    (tag, pairs) => `\r\n\t<${tag} ${pairs.map(([key, value]) => `${key}="${value}"  `).join("")}/>`,
    (tag, pairs) => `<${tag} ${pairs.map(([key, value]) => `${key}="${value}"`).join(" ")} a:b="c > d" />`,
    (tag, pairs) =>
      `<${tag}\n${pairs
        .toReversed()
        .map(([key, value]) => `${key}='${value}'`)
        .join("\n")}></${tag}>`,
    (tag, pairs) => `<!-- ${spellings[0](tag, pairs).repeat(2)} -->${spellings[0](tag, pairs)}`,
  ];
  const count = 12_000;
  const picks = fc.sample(fc.tuple(fc.nat(300), fc.nat(60), fc.nat(count - 1)), { seed: 1, numRuns: count });
  const spell = (pick, tag, pairs) => (spellings[pick] ?? spellings[pick & 1])(tag, pairs);
  const points = picks.map(([, number], at) => [numbers[number] ?? `${at / 8}`, `${at}`, "-1"]);
  const triangles = picks.map(([, , vertex], at) => [at, vertex, 0]);
  const elements = (tag, keys, rows) =>
    rows
      .map((row, at) =>
        spell(
          picks[at][0],
          tag,
          keys.map((key, n) => [key, row[n]]),
        ),
      )
      .join("");
  const mesh = (more) =>
    `<object id="1"><mesh><vertices>${elements("vertex", [..."xyz"], points)}</vertices><triangles>${elements("triangle", ["v1", "v2", "v3"], triangles)}${more}</triangles></mesh></object>`;
  const [{ mesh: found }] = (await read(model(mesh("")))).scene.objects;
  expect(found.indices.join()).toBe(triangles.join());
  const errors = points.flatMap((point, at) =>
    point.map((text, axis) => Math.abs(found.vertex(at)[axis] - Number(text.replace(",", ".")))),
  );
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-4);
  const broken = model(mesh('<triangle v1="0" v2="1" v3="12000"/>'));
  await expect(read(broken)).rejects.toThrow(`${ROOT}:${broken.split("\n").length}: triangle uses vertex 12000`);
});

it("names a required extension that it cannot honour", async () => {
  const more =
    'requiredextensions="p b" xmlns:b="urn:beams" xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"';
  expect((await read(model(solid(), undefined, more))).warnings).toEqual(["a.3mf: shown without urn:beams"]);
});

const PALETTE = `<basematerials id="5"><base name="Red" displaycolor="#FF0000"/><base name="Blue" displaycolor="#0000FF00"/></basematerials>
<m:colorgroup id="6"><m:color color="#102030"/><m:color color="#405060FF"/></m:colorgroup>`;
const painted = (...properties) => properties.map((text) => TRIANGLE.replace("/>", ` ${text}/>`)).join("");

describe("colours", () => {
  it("gives each triangle its own material, or its object's", async () => {
    const triangles = painted("", 'p1="0"', 'pid="6" p1="1"', 'pid="6" p1="0" p2="1" p3="0"');
    const [{ mesh, materials }] = (await read(model(PALETTE + solid({ triangles, more: 'pid="5" pindex="1"' })))).scene
      .objects;
    const { materialIndices, colors } = mesh.attributes;
    expect(Array.from(materialIndices, (at) => toHex(materials[at].color))).toEqual([
      0xff, 0xff0000, 0xffffff, 0xffffff,
    ]);
    expect(Array.from(colors.indices, (at) => colors.values[4 * at])).toEqual([
      ...Array(6).fill(255),
      64,
      64,
      64,
      16,
      64,
      16,
    ]);
    expect(materials[0]).toMatchObject({ name: "Blue", opacity: 1 });
  });

  it("gives a triangle with no p1 its object's property, and one with no p2 or no p3 its p1 all over", async () => {
    const triangles = painted('pid="5"', 'pid="6" p2="0" p3="0"', 'p1="0" p2="1"', 'p1="0" p3="1"');
    const [{ mesh }] = (await read(model(PALETTE + solid({ triangles, more: 'pid="6" pindex="1"' })))).scene.objects;
    const { values, indices } = mesh.attributes.colors;
    expect(Array.from(indices, (at) => values[4 * at])).toEqual([...Array(6).fill(64), ...Array(6).fill(16)]);
  });

  it.each([
    ['pid="7" pindex="1"', 0xbc00bc],
    ['pid="6" pindex="1"', 0x405060],
    ['pid="7"', 0xbc00bc],
  ])("colours a whole object with %s", async (more, color) => {
    const mixture =
      '<m:compositematerials id="7" matid="5" matindices="0 1"><m:composite values="0.5 0.5"/><m:composite values="0 0"/></m:compositematerials>';
    expect(toHex((await read(model(PALETTE + mixture + solid({ more })))).scene.objects[0].materials[0].color)).toBe(
      color,
    );
  });

  const texture =
    '<m:texture2d id="7" path="/t.png"/><m:texture2dgroup id="8" texid="7"><m:tex2coord u="0.5" v="0.25"/></m:texture2dgroup>';

  it.each([
    ['pid="8" p1="0"', "a.3mf: texture /t.png: no such file in the archive"],
    ['pid="6" p1="x"', `a.3mf: ${ROOT}: object 1 uses a colour or material of group 6 that is missing or broken`],
    ['pid="6" p1="2"', `a.3mf: ${ROOT}: object 1 uses a colour or material of group 6 that is missing or broken`],
  ])("warns once of what is missing for %s", async (text, warning) => {
    const { scene, warnings } = await read(model(PALETTE + texture + solid({ triangles: painted(text, text) })));
    expect([scene.objects[0].mesh.count, warnings]).toEqual([2, [warning]]);
  });
});

describe("damage that the picture does not need", () => {
  const spare = (object) => [model(solid() + object)];
  it.each([
    [
      "a vertex that is NaN",
      [model(solid() + solid({ id: 2, size: "nan" }), '<item objectid="1"/><item objectid="2"/>')],
      /vertex 1 has/,
    ],
    [
      "a triangle with two corners",
      [model(solid({ triangles: `<triangle v1="0" v2="1"/>${TRIANGLE}` }))],
      /v3 is missing/,
    ],
    [
      "an unused object's indices",
      spare(solid({ id: 2, triangles: '<triangle v1="0" v2="1" v3="7"/>' })),
      /uses vertex 7/,
    ],
    [
      "an empty item's transform",
      [model(`${solid()}<object id="2"/>`, '<item objectid="1"/><item objectid="2" transform="nan"/>')],
      /transform/,
    ],
    ["the relationships", [model(solid()), { "_rels/.rels": "<Relationships" }], /\.rels/],
    [
      "an unused object's references",
      spare(assembly(2, 'objectid="2"', 'objectid="9" p:path="/no.model"', 'transform="1"')),
    ],
    [
      "unused properties",
      spare('<m:texture2dgroup><m:tex2coord u="x"/></m:texture2dgroup><m:multiproperties pids="?"/>'),
    ],
  ])("costs at most one warning: %s", async (_, [root, others], warning) => {
    const { scene, warnings } = await read(root, others);
    expect(scene.objects.map(({ mesh }) => mesh.count)).toEqual([1]);
    expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
  });
});

describe("faults", () => {
  const doubling = Array.from({ length: 40 }, (_, at) =>
    assembly(at + 2, `objectid="${at + 1}"`, `objectid="${at + 1}"`),
  );
  const far = `${`${TRIANGLE}\n`.repeat(5000)}<triangle v1="0" v2="1" v3="3"/>`;

  it.each([
    [`${ROOT}:5004: triangle uses vertex 3, but its object has 3`, model(solid({ triangles: far }))],
    [
      `${ROOT}:2: vertex 1 has a coordinate that is not a finite number, and nothing is left`,
      model(solid({ size: "1e999" })),
    ],
    [
      `${ROOT}:3: vertex 3 has a coordinate that is over the limit of 1e30`,
      model(solid()).replace("</vertices>", '<vertex x="1e31" y="0" z="0"/>$&'),
    ],
    [`${ROOT}:4: v3 is missing`, model(solid({ triangles: '<triangle v1="0" v2="1"/>' }))],
    [`${ROOT}:4: transform has 3 numbers, but needs 12`, model(solid(), '<item objectid="1" transform="1 2 3"/>')],
    [`${ROOT}:4: not valid XML: unexpected end of file`, model(solid()).replace("</model>", "")],
    [`${ROOT}: object 9 is used, but there is none`, model(solid(), '<item objectid="9"/>')],
    [`${ROOT}: unpacks to more than the limit of 200 times its size`, `<model>${"<color/>".repeat(2.2e6)}`],
    ["b.model: no such file in the archive", model(assembly(1, 'objectid="1" p:path="/b.model"'))],
    ["object 1 contains itself", model(assembly(1, 'objectid="2"') + assembly(2, 'objectid="1"'))],
    ["1,099,511,627,776 triangles is over the limit", model(solid() + doubling.join(""), '<item objectid="41"/>')],
  ])("says: %s", async (message, text) => {
    await expect(read(text)).rejects.toThrow(`a.3mf: ${message}`);
  });

  it.each([
    [3e9, "unpacks to more than the limit of 2 GB"],
    [1e9, "unpacks to more than the limit of 200 times its size"],
    [10, `${ROOT}: cannot be unpacked: too many bytes`],
  ])("refuses a part that claims %i bytes", async (size, message) => {
    const archive = Buffer.from(zip({ [ROOT]: model(solid()) }));
    archive.writeUInt32LE(size, archive.indexOf("PK\x01\x02") + 24);
    await expect(readFromMemory({ "a.3mf": archive })).rejects.toThrow(`a.3mf: ${message}`);
  });

  it("cuts off a comment without end", async () => {
    const archive = zipSync({ [ROOT]: Buffer.from(`<model><!--${"<>".repeat(9e6)}`) }, { level: 0 });
    await expect(readFromMemory({ "a.3mf": archive })).rejects.toThrow(`${ROOT}:1: over 16 MB with no element in it`);
  });

  it("notices a changed digit by the checksum", async () => {
    const archive = Buffer.from(zipSync({ [ROOT]: Buffer.from(model(solid({ size: 777 }))) }, { level: 0 }));
    archive.write("778", archive.indexOf("777"));
    await expect(readFromMemory({ "a.3mf": archive })).rejects.toThrow("checksum");
  });

  it("gives a scene or one line for an archive or a model that is cut or changed", async () => {
    const text = Buffer.from(
      model(
        PALETTE + solid({ triangles: painted('pid="6" p1="1"') }) + assembly(2, 'objectid="1"'),
        '<item objectid="2"/>',
      ),
    );
    const damage = (bytes, at, byte, cut) =>
      cut
        ? bytes.subarray(0, at % bytes.length)
        : Uint8Array.from(bytes).fill(byte, at % bytes.length, (at % bytes.length) + 1);
    const damaged = fc.asyncProperty(fc.boolean(), fc.nat(9999), fc.nat(127), fc.boolean(), async (inside, ...how) => {
      const archive = inside ? zip({ [ROOT]: damage(text, ...how) }) : damage(zip({ [ROOT]: text }), ...how);
      const { scene, error } = await readFromMemory({ "a.3mf": archive }).catch((error) => ({ error }));
      if (scene) expect([how[2], scene.objects.map(({ mesh }) => mesh.count)]).toEqual([false, [1]]);
      else expect(error).toBeInstanceOf(FormatError);
    });
    await fc.assert(damaged, { seed: 1, numRuns: 400 });
  });
});
