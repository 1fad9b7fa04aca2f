import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { FormatError } from "../../../src/formats/reader.js";
import { toHex } from "../../../src/image/color.js";
import { Framebuffer } from "../../../src/image/framebuffer.js";
import { encodePng } from "../../../src/image/png.js";
import { readFromMemory, rounded } from "../../support/memory-files.js";

const ROOT = "3D/3dmodel.model";
const TRIANGLE = '<triangle v1="0" v2="1" v3="2"/>';
const solid = ({
  id = 1,
  size = 1,
  triangles = TRIANGLE,
  more = "",
} = {}) => `<object id="${id}" ${more}><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="${size}" y="0" z="0"/><vertex x="0" y="1" z="0"/>
</vertices><triangles>
${triangles}</triangles></mesh></object>`;
const assembly = (id, ...components) =>
  `<object id="${id}"><components>${components.map((text) => `<component ${text}/>`).join("")}</components></object>`;
const model = (resources, build = '<item objectid="1"/>', more = "") =>
  `<?xml version="1.0"?><model ${more}><resources>${resources}</resources><build>${build}</build></model>`;
const zip = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)])));
const read = (root, others = {}) => readFromMemory({ "a.3mf": zip({ [ROOT]: root, ...others }) });

it("applies a component's transform and then its item's, and gives the unit and z as up", async () => {
  const resources = solid() + assembly(2, 'objectid="1" transform="2 0 0 0 1 0 0 0 1 1 0 0"');
  const { scene } = await read(
    model(resources, '<item objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>', 'unit="inch"'),
  );
  expect(rounded(scene.bounds())).toEqual({ min: [-1, 1, 5], max: [0, 3, 5] });
  expect([scene.up, scene.provenance.unit]).toEqual(["z", "in"]);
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

  it.each([
    ['pid="6" pindex="1"', 0x405060],
    ['pid="7"', 0xbc00bc],
  ])("colours a whole object with %s", async (more, color) => {
    const mixture =
      '<m:compositematerials id="7" matid="5" matindices="0 1"><m:composite values="0.5 0.5"/></m:compositematerials>';
    expect(toHex((await read(model(PALETTE + mixture + solid({ more })))).scene.objects[0].materials[0].color)).toBe(
      color,
    );
  });

  const texture = `<m:texture2d id="7" path="/t.png" tilestyleu="clamp"/><m:texture2dgroup id="8" texid="7"><m:tex2coord u="0.5" v="0.25"/></m:texture2dgroup>
<m:multiproperties id="9" pids="5 8"><m:multi pindices="0 0"/></m:multiproperties>`;

  it("lays a texture over the colour beneath, with v turned over", async () => {
    const clear = await encodePng(new Framebuffer(1, 1));
    const { scene } = await read(model(PALETTE + texture + solid({ more: 'pid="9"' })), { "t.png": clear });
    const [{ mesh, materials }] = scene.objects;
    expect([...mesh.attributes.uvs.values]).toEqual([0.5, 0.75]);
    expect([...materials[0].texture.image.data.subarray(0, 3), ...materials[0].texture.wrap]).toEqual([
      255,
      0,
      0,
      "clamp",
      "repeat",
    ]);
  });

  it.each([
    ['pid="8" p1="0"', "a.3mf: t.png: no such part in the archive"],
    ['pid="6" p1="2"', `a.3mf: ${ROOT}: object 1 uses a colour or material of group 6 that is missing or broken`],
  ])("warns once of what is missing for %s", async (text, warning) => {
    const { scene, warnings } = await read(model(PALETTE + texture + solid({ triangles: painted(text, text) })));
    expect([scene.objects[0].mesh.count, warnings]).toEqual([2, [warning]]);
  });
});

describe("faults", () => {
  const doubling = Array.from({ length: 40 }, (_, at) =>
    assembly(at + 2, `objectid="${at + 1}"`, `objectid="${at + 1}"`),
  );
  const far = `${`${TRIANGLE}\n`.repeat(5000)}<triangle v1="0" v2="1" v3="3"/>`;

  it.each([
    [`${ROOT}:5004: triangle uses vertex 3, but its object has 3`, model(solid({ triangles: far }))],
    [`${ROOT}:2: x="1e999" is not a finite number`, model(solid({ size: "1e999" }))],
    [`${ROOT}:4: v3 is missing`, model(solid({ triangles: '<triangle v1="0" v2="1"/>' }))],
    [`${ROOT}:4: transform has 3 numbers, but needs 12`, model(solid(), '<item objectid="1" transform="1 2 3"/>')],
    [`${ROOT}:4: not valid XML: unexpected end of file`, model(solid()).replace("</model>", "")],
    [`${ROOT}: object 9 is used, but there is none`, model(solid(), '<item objectid="9"/>')],
    [`${ROOT}: unpacks to more than the limit of 200 times its size`, `<model>${"<color/>".repeat(2.2e6)}`],
    ["b.model: no such part in the archive", model(assembly(1, 'objectid="1" p:path="/b.model"'))],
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

describe("a slicer's project", () => {
  const setting = (key, value) => `<metadata key="${key}" value="${value}"/>`;
  const paintedWith = (key, ...codes) => codes.map((code) => TRIANGLE.replace("/>", ` ${key}="${code}"/>`)).join("");
  const colorsOf = ({ mesh, materials }) =>
    Array.from({ length: mesh.count }, (_, at) => toHex(materials[mesh.attributes.materialIndices?.[at] ?? 0].color));
  const BAMBU_COLORS = {
    "Metadata/project_settings.config": '{"filament_colour": ["#FF0000", "#00FF00FF", "#0000FF", "#000000"]}',
  };

  it("shows Bambu Studio's parts in their filaments, without modifiers and support blockers", async () => {
    const uses = (...ids) => ids.map((id) => `objectid="${id}" p:path="/3D/Objects/a.model"`);
    const { scene, warnings } = await read(
      model(assembly(1, ...uses(1, 2, 3, 4)) + assembly(2, ...uses(1)), '<item objectid="1"/><item objectid="2"/>'),
      {
        "3D/Objects/a.model": model([1, 2, 3, 4].map((id) => solid({ id, size: id })).join(""), ""),
        "Metadata/model_settings.config": `<config><object id="1">${setting("extruder", 2)}
          <part id="1" subtype="normal_part"/><part id="2" subtype="normal_part">${setting("extruder", 3)}</part>
          <part id="3" subtype="modifier_part"/><part id="4" subtype="support_blocker"/></object>
          <object id="2">${setting("extruder", 4)}</object><plate>${setting("extruder", 1)}</plate></config>`,
        ...BAMBU_COLORS,
      },
    );
    expect(scene.objects.flatMap(colorsOf)).toEqual([0x00ff00, 0x0000ff, 0x383838]);
    expect([scene.bounds().max[0], warnings]).toEqual([2, []]);
  });

  it("gives a painted triangle the filament that covers most of it", async () => {
    // The last two are split in four: three pieces of 2 and one bare; and one of 3 split again, beside three bare.
    const triangles = paintedWith("paint_color", "", "8", "0C", "08883", "0000C0C13");
    const { scene } = await read(model(solid({ triangles })), BAMBU_COLORS);
    expect(colorsOf(scene.objects[0])).toEqual([0xff0000, 0x00ff00, 0x0000ff, 0x00ff00, 0xff0000]);
  });

  it("shows PrusaSlicer's volumes in their extruders' colours, and says that a negative one is not cut out", async () => {
    const volume = (first, last, type, extruder) =>
      `<volume firstid="${first}" lastid="${last}">${setting("volume_type", type)}${setting("extruder", extruder)}</volume>`;
    const volumes = [
      volume(0, 0, "ModelPart", 0),
      volume(1, 1, "NegativeVolume", 0),
      volume(2, 3, "ModelPart", 2),
      volume(4, 4, "ParameterModifier", 2),
    ];
    const triangles = paintedWith("slic3rpe:mmu_segmentation", "", "", "", "0C", "");
    const { scene, warnings } = await read(model(solid({ triangles })), {
      "Metadata/Slic3r_PE_model.config": `<config><object id="1">${volumes.join("")}</object></config>`,
      "Metadata/Slic3r_PE.config":
        '; extruder_colour = #FF0000;"";#0000FF\r\n; filament_colour = #FF8000;#00FF00;#FF8000\r\n',
    });
    expect(colorsOf(scene.objects[0])).toEqual([0xff0000, 0x00ff00, 0x0000ff]);
    expect(warnings).toEqual(["a.3mf: shown without the holes that its negative parts cut"]);
  });

  it("still shows the model if its settings are broken, or its paint is", async () => {
    const triangles = paintedWith("paint_color", "3".repeat(100_000), "?");
    const { scene, warnings } = await read(model(solid({ triangles })), { "Metadata/project_settings.config": "{" });
    expect(scene.objects[0].mesh.count).toBe(2);
    expect(warnings).toEqual(["a.3mf: Metadata/project_settings.config:1: not valid JSON: it ends too soon"]);
  });
});
