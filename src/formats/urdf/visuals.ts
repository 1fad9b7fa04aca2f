// What a link looks like: boxes, cylinders, spheres and the meshes in other files.

import { fromSrgb, saturate } from "../../image/color.js";
import { TextureBudget } from "../../image/texture-budget.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { Transform } from "../../math/transform.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import type { Geometry } from "../../mesh/geometry.js";
import { CLAY, createMaterial, type Material } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { cube, cylinder, sphere } from "../../mesh/shapes.js";
import { absolutePositions } from "../../scene/replica.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { unitScale } from "../../scene/units.js";
import { checkLimit } from "../limits.js";
import type { Omissions } from "../omissions.js";
import { asFault, FormatError, type Includer, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { Textures } from "../textures.js";
import type { XmlNode } from "../xml/document.js";
import { numberAttribute, numbersAttribute, originOf, vectorAttribute } from "./values.js";

export interface VisualPiece {
  readonly mesh: Geometry;
  readonly materials: readonly Material[];
  /** To its link's frame. */
  readonly matrix: Mat4;
}

const Y_TO_Z = mat4.fromColumns([1, 0, 0], [0, 0, 1], [0, -1, 0]);
const MISSING_TEXTURE = /: texture .*: no such file( in the archive)?$/;

export class Visuals {
  /** The warnings of pictures that its meshes name and that are not there. */
  readonly missingTextures: string[] = [];
  readonly #shapes = { box: cube(), cylinder: cylinder(), sphere: sphere() };
  readonly #models = new Map<string, Promise<readonly VisualPiece[] | FormatError>>();
  readonly #materials = new Map<XmlNode, Promise<Material>>();
  /** A material that is defined once, at the top or in any link, is then used by its name alone. */
  readonly #definitions = new Map<string | undefined, XmlNode>();
  readonly #observer: LoadObserver;
  readonly #textures: Textures;
  #count = 0;

  constructor(
    private readonly file: InputFile,
    robot: XmlNode,
    observer: LoadObserver,
    private readonly omissions: Omissions,
    private readonly readModel: Includer,
  ) {
    const { textureBudget = new TextureBudget() } = observer;
    this.#observer = { ...observer, textureBudget, preview: undefined };
    this.#textures = new Textures(file, this.#observer);
    for (const node of robot.descendants().reverse()) {
      if (node.name === "material" && isDefinition(node)) this.#definitions.set(node.attribute("name"), node);
      const path = node.name === "mesh" || node.name === "texture" ? pathIn(node) : "";
      if (path) file.mention(path);
    }
  }

  async piecesOf(visual: XmlNode): Promise<VisualPiece[]> {
    const [shape] = visual.find("geometry")?.children ?? [];
    if (!shape) return [];
    const [origin, material] = [new Transform().set(originOf(visual)).matrix, await this.#materialOf(visual)];
    const pieces = await this.#shapeOf(shape);
    this.#count += pieces.length;
    checkLimit(this.file, "nodes", this.#count);
    return pieces.map(({ mesh, materials, matrix }) => ({
      mesh,
      // As in RViz, a mesh keeps any materials of its own.
      materials: materials.map((own) => (own === CLAY ? material : own)),
      matrix: mat4.multiply(origin, matrix),
    }));
  }

  async #shapeOf(shape: XmlNode): Promise<readonly VisualPiece[]> {
    const { box, cylinder, sphere } = this.#shapes;
    const sized = (mesh: Mesh, scale: Vec3, turn = mat4.IDENTITY): VisualPiece => {
      return { mesh, materials: [CLAY], matrix: mat4.multiply(turn, mat4.scaling(scale)) };
    };
    const [radius, length] = ["radius", "length"].map((key) => numberAttribute(shape, key, 0));
    const ball = sized(sphere, [radius, radius, radius]);
    const tube = sized(cylinder, [radius, length / 2, radius], Y_TO_Z);
    switch (shape.name) {
      case "box":
        return [sized(box, vec3.scale(vectorAttribute(shape, "size", vec3.ZERO), 0.5))];
      case "sphere":
        return [ball];
      case "cylinder":
        return [tube];
      case "capsule":
        return [tube, ...[-1, 1].map((end) => after(mat4.translation([0, 0, (end * length) / 2]), ball))];
      case "mesh":
        return this.#meshOf(shape);
      default:
        this.omissions.add("meshes", () => shape.fault(`${quote(shape.name)} is not a shape that URDF has`));
        return [];
    }
  }

  async #meshOf(shape: XmlNode): Promise<VisualPiece[]> {
    const path = pathIn(shape);
    const model = await getOrMake(this.#models, path, () => this.#open(path).catch(asFault));
    if (model instanceof FormatError) {
      this.omissions.add("meshes", () => shape.fault(model.message));
      return [];
    }
    // Some simulators take one number for all three axes.
    const even = /^\s*\S*\s*$/.test(shape.attribute("scale") ?? "") ? numberAttribute(shape, "scale", 1) : undefined;
    const scale = mat4.scaling(even === undefined ? vectorAttribute(shape, "scale", [1, 1, 1]) : [even, even, even]);
    return model.map((piece) => after(scale, piece));
  }

  async #open(path: string): Promise<VisualPiece[]> {
    const warn = (message: string): void =>
      MISSING_TEXTURE.test(message) ? void this.missingTextures.push(message) : this.#observer.warn(message);
    return piecesIn(await this.readModel(path, { ...this.#observer, warn }));
  }

  async #materialOf(visual: XmlNode): Promise<Material> {
    const own = visual.find("material");
    const node = own && (isDefinition(own) ? own : this.#definitions.get(own.attribute("name")));
    if (!node) return CLAY;
    return getOrMake(this.#materials, node, async () => {
      checkLimit(this.file, "materials", this.#materials.size + 1);
      const levels = numbersAttribute(node.find("color"), "rgba", [1, 1, 1, 1]).map(saturate);
      const path = pathIn(node.find("texture"));
      const texture = path ? await this.#textures.load(path) : undefined;
      const color = fromSrgb(levels[0], levels[1], levels[2]);
      return createMaterial({ name: node.attribute("name") ?? "", color, opacity: levels[3] || 1, texture });
    });
  }
}

const isDefinition = (material: XmlNode): boolean => (material.find("color") ?? material.find("texture")) !== undefined;
const pathIn = (node: XmlNode | undefined): string => (node?.attribute("filename") ?? "").replace(/^file:\/\//, "");
const after = (matrix: Mat4, piece: VisualPiece): VisualPiece => ({
  ...piece,
  matrix: mat4.multiply(matrix, piece.matrix),
});

/** ROS heeds a COLLADA file's unit but not its up axis, and stands glTF upright. Other formats it takes as they are. */
function piecesIn({ objects, provenance }: Scene): VisualPiece[] {
  const { format = "", unit } = provenance ?? {};
  const size = format === "COLLADA" ? unitScale(unit, "m") : 1;
  const toLink = /^gl(tf|b)/i.test(format) ? Y_TO_Z : mat4.scaling([size, size, size]);
  return objects.map(({ mesh, materials, world }) =>
    after(toLink, { mesh: asOnePart(mesh), materials, matrix: world.matrix }),
  );
}

/** A link is one part, whatever groups its mesh has. */
function asOnePart(mesh: Geometry): Geometry {
  if (!(mesh instanceof Mesh) || !mesh.attributes.parts) return mesh;
  const { primitive, indices, attributes } = mesh;
  return new Mesh({ ...attributes, primitive, indices, positions: absolutePositions(mesh), parts: undefined });
}
