import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { toHex } from "../../../src/image/color.js";
import { describeScene } from "../../../src/inspect/info/describe.js";
import { startWorker } from "../../../src/threads/start-worker.js";
import { assembly, boxes, model, read, solid, TRIANGLE } from "./builder.js";

vi.mock("../../../src/threads/start-worker.js", { spy: true });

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

  const volume = (first, last, ...settings) =>
    `<volume firstid="${first}" lastid="${last}">${settings.join("")}</volume>`;
  const PRUSA_COLORS = {
    "Metadata/Slic3r_PE.config":
      '; extruder_colour = #FF0000;"";#0000FF\r\n; filament_colour = #FF8000;#00FF00;#FF8000\r\n',
  };

  it.each(["Slic3r_PE", "SuperSlicer"])(
    "shows %s's volumes as named parts in their extruders' colours",
    async (slicer) => {
      const volumes = [
        volume(0, 0, setting("name", "a &amp; b")),
        volume(1, 1, setting("modifier", 1)),
        volume(2, 3, setting("name", "lid"), setting("volume_type", "ModelPart"), setting("extruder", 2)),
        ...["ParameterModifier", "SupportEnforcer", "SeamPosition"].map((type, at) =>
          volume(4 + at, 4 + at, setting("volume_type", type)),
        ),
      ];
      const triangles = paintedWith("slic3rpe:mmu_segmentation", "", "", "", "0C", "", "", "");
      const { scene, warnings } = await read(model(solid({ triangles })), {
        [`Metadata/${slicer}_model.config`]: `<config><object id="1">${volumes.join("")}</object></config>`,
        ...PRUSA_COLORS,
      });
      expect([scene.objects.flatMap(colorsOf), warnings]).toEqual([[0xff0000, 0x00ff00, 0x0000ff], []]);
      expect(describeScene(scene).parts).toEqual([
        { name: "a & b", triangles: 1 },
        { name: "lid", triangles: 2 },
      ]);
    },
  );

  it("tells apart Bambu Studio's parts that share a mesh", async () => {
    const part = (name, filament, subtype = "normal_part") =>
      `<part id="1" subtype="${subtype}">${setting("name", name)}${setting("extruder", filament)}</part>`;
    const { scene } = await read(
      model(solid() + assembly(2, ...Array(3).fill('objectid="1"')), '<item objectid="2"/>'),
      {
        "Metadata/model_settings.config": `<config><object id="2">${part("a", 1)}${part("b", 2, "modifier_part")}${part("c", 3)}</object></config>`,
        ...BAMBU_COLORS,
      },
    );
    expect(scene.objects.flatMap((object) => [object.name, ...colorsOf(object)])).toEqual([
      "a",
      0xff0000,
      "c",
      0x0000ff,
    ]);
  });

  it.each(["anti_overhang_mesh", "support_mesh", "infill_mesh", "cutting_mesh"])(
    "leaves out Cura's %s",
    async (key) => {
      const group = (value) => `<metadatagroup><metadata name="cura:${key}">${value}</metadata></metadatagroup>`;
      const marked = (id, text) => solid({ id, size: id }).replace("</mesh>", `</mesh>${text}`);
      const old = `<settings><setting key="${key}">True</setting></settings>`;
      const resources = marked(1, group("False")) + marked(2, group("True")) + marked(3, old) + marked(4, "");
      const build = `<item objectid="5"/><item objectid="3"/><item objectid="4">${group("True")}</item>`;
      const { scene } = await read(model(resources + assembly(5, 'objectid="1"', 'objectid="2"'), build));
      expect(scene.objects.map(({ mesh }) => mesh.bounds.max[0])).toEqual([1]);
    },
  );

  describe("with negative parts", () => {
    const BLOCK = [0, 0, 0, 20, 16, 10];
    const HOLE = [5, 4, -1, 15, 12, 11];
    /** Each body is a box and whether it is negative. */
    const prusa = (bodies, { resources = "", change = (text) => text } = {}) => {
      const volumes = bodies.map(([, isNegative], at) =>
        volume(12 * at, 12 * at + 11, setting("volume_type", isNegative ? "NegativeVolume" : "ModelPart")),
      );
      return read(model(resources + change(boxes(1, ...bodies.map(([box]) => box)))), {
        "Metadata/Slic3r_PE_model.config": `<config><object id="1">${volumes.join("")}</object></config>`,
        ...PRUSA_COLORS,
      });
    };
    const HOLED = [[BLOCK], [HOLE, true]];
    const bambu = (transform, cutter = HOLE) =>
      read(
        model(
          boxes(1, BLOCK) +
            boxes(2, cutter) +
            assembly(3, `objectid="2" transform="${transform}"`, 'objectid="1" transform="1 0 0 0 1 0 0 0 1 100 0 0"'),
          '<item objectid="3"/><item objectid="3" transform="1 0 0 0 1 0 0 0 1 0 50 0"/>',
        ),
        {
          "Metadata/model_settings.config":
            '<config><object id="3"><part id="2" subtype="negative_part"/><part id="1"/></object></config>',
        },
      );

    it("leaves what a count of cells does, where each cuts the volumes before it", async () => {
      vi.mocked(startWorker).mockReturnValue(undefined);
      const range = fc.uniqueArray(fc.nat(4), { minLength: 2, maxLength: 2 }).map((two) => two.sort());
      const box = fc.tuple(range, range, range).map((ranges) => [0, 1].flatMap((end) => ranges.map((two) => two[end])));
      const cells = Array.from({ length: 64 }, (_, at) => [at & 3, (at >> 2) & 3, at >> 4]);
      const property = fc.asyncProperty(fc.array(fc.tuple(box, fc.boolean()), { maxLength: 5 }), async (more) => {
        const bodies = [[[0, 0, -1, 3, 3, 3]], ...more];
        const lastAt = (cell) =>
          bodies.findLast(([ends]) => cell.every((value, axis) => value >= ends[axis] && value < ends[axis + 3]));
        const { scene, warnings } = await prusa(bodies);
        expect(describeScene(scene).volume).toBeCloseTo(
          9 + cells.filter((cell) => lastAt(cell) && !lastAt(cell)[1]).length,
          4,
        );
        expect(warnings).toEqual([]);
      });
      await fc.assert(property, { seed: 1, numRuns: 40 });
      vi.mocked(startWorker).mockRestore();
    });

    it("cuts Bambu Studio's once for all copies, wherever it is listed and though it is mirrored", async () => {
      const { scene } = await bambu("-1 0 0 0 1 0 0 0 1 120 0 0");
      expect(describeScene(scene)).toMatchObject({
        volume: expect.closeTo(4800, 3),
        min: [100, 0, 0],
        max: [120, 66, 10],
      });
      expect(scene.objects[0].mesh).toBe(scene.objects[1].mesh);
    });

    it("leaves no skin over a pocket that is flush but for rounding", async () => {
      const { scene } = await bambu("1 0 0 0 1 0 0 0 1 100 0 -0.00001", [5, 4, 5, 15, 12, 10]);
      expect(describeScene(scene).area / 2).toBeCloseTo(1360 + 36 * 5, 2);
    });

    it("keeps paint where it was, and shows the part's own filament in the hole", async () => {
      const change = (text) => text.replace(/(<triangle [^/]*)\//g, '$1 slic3rpe:mmu_segmentation="0C"/');
      const [object] = (await prusa(HOLED, { change })).scene.objects;
      const isInHole = (triangle) =>
        [0, 1, 2].every(
          (corner) => Math.abs(object.mesh.vertex(object.mesh.indices[3 * triangle + corner])[0] - 10) < 6,
        );
      expect(colorsOf(object)).toEqual(colorsOf(object).map((_, at) => (isInHole(at) ? 0xff0000 : 0x0000ff)));
    });

    it("keeps a gradient of colours", async () => {
      const resources = '<m:colorgroup id="5"><m:color color="#000000"/><m:color color="#C80000"/></m:colorgroup>';
      const change = (text) =>
        text
          .replace(/v(\d)="(\d+)"/g, (all, corner, vertex) => `${all} p${corner}="${vertex & 1}"`)
          .replace('id="1"', 'id="1" pid="5"');
      const [{ mesh, materials }] = (await prusa(HOLED, { resources, change })).scene.objects;
      const { colors, materialIndices } = mesh.attributes;
      const outer = [...mesh.indices.keys()].filter(
        (corner) => toHex(materials[materialIndices[Math.floor(corner / 3)]].color) !== 0,
      );
      const reds = outer.map((corner) => colors.values[4 * colors.indices[corner]]);
      expect(reds).toEqual(outer.map((corner) => Math.round(10 * mesh.vertex(mesh.indices[corner])[0])));
      expect(reds).toContain(50);
    });

    it("cuts a part that has flipped faces, as a slicer would", async () => {
      const change = (text) =>
        text.replace(/v1="(\d+)" v2="(\d+)"/g, (all, a, b) => (a % 8 === 4 ? `v1="${b}" v2="${a}"` : all));
      expect(describeScene((await prusa(HOLED, { change })).scene).volume).toBeCloseTo(2400, 3);
    });

    it("says so if a part is too broken to cut", async () => {
      const change = (text) => text.replace(/<triangle [^>]*>/, '<triangle v1="0" v2="0" v3="0"/>');
      const { scene, warnings } = await prusa(HOLED, { change });
      expect([describeScene(scene).triangles, warnings]).toEqual([
        12,
        [expect.stringContaining("a negative part is not cut out")],
      ]);
    });
  });

  it("still shows the model if its settings are broken, or its paint is", async () => {
    const triangles = paintedWith("paint_color", "3".repeat(100_000), "?");
    const { scene, warnings } = await read(model(solid({ triangles })), { "Metadata/project_settings.config": "{" });
    expect(scene.objects[0].mesh.count).toBe(2);
    expect(warnings).toEqual(["a.3mf: Metadata/project_settings.config:1: not valid JSON: it ends too soon"]);
  });
});
