import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { Compactor } from "../../mesh/compact.js";
import type { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { checkTree } from "../tree.js";
import type { ModelParts } from "./model.js";
import type { ModelObject, ModelPart, Reference } from "./model-part.js";
import type { Negatives, PlacedShape } from "./negatives.js";
import type { Project, Settings, SlicedObject } from "./project.js";
import type { PaintedShape, Shapes } from "./shapes.js";
import { sliceOf, type TriangleList } from "./triangle-list.js";

/** An object as it is shown. Its copies share one. */
export interface Assembly {
  readonly name: string;
  readonly shape?: PaintedShape;
  readonly members: readonly AssemblyMember[];
}

export interface AssemblyMember {
  readonly assembly: Assembly;
  readonly matrix: Mat4;
}

/** A build item or a component that is not a modifier, with its object and what a slicer says of it. */
interface Use {
  readonly reference: Reference;
  readonly object: ModelObject;
  readonly settings?: Settings;
}

/** The build items, and the components of every object that they lead to. */
export interface Uses {
  readonly items: readonly Use[];
  readonly components: ReadonlyMap<ModelObject, readonly Use[]>;
  /** What a slicer says of each object. */
  slicedOf(object: ModelObject): SlicedObject | undefined;
}

/** Follows the references from the build, and refuses a tree that has no end or passes a limit. */
export async function findUses(file: InputFile, model: ModelParts, root: ModelPart, project: Project): Promise<Uses> {
  const slicedOf: Uses["slicedOf"] = ({ part, id }) => (part === root ? project.objects.get(id) : undefined);
  const components = new Map<ModelObject, Use[]>();
  const follow = async (part: ModelPart, references: readonly Reference[], sliced?: SlicedObject): Promise<Use[]> => {
    const uses: Use[] = [];
    const seen = new Map<number, number>();
    for (const reference of references) {
      const [entries, earlier] = [sliced?.components.get(reference.id), seen.get(reference.id) ?? 0];
      seen.set(reference.id, earlier + 1);
      const settings = entries?.[earlier] ?? entries?.[0];
      if (reference.isModifier || settings?.role === "modifier") continue;
      const object = await model.resolve(part, reference);
      uses.push({ reference, object, settings });
      if (!components.has(object)) components.set(object, []);
    }
    return uses;
  };
  const items = await follow(root, root.build);
  for (const object of components.keys())
    components.set(object, await follow(object.part, object.components, slicedOf(object)));
  checkTree(file, {
    roots: items.map(({ object }) => object),
    childrenOf: (parent) => components.get(parent)?.map(({ object }) => object) ?? [],
    contentOf: (object) => ({
      triangles: object.triangles.indices.length / 3,
      nodes: slicedOf(object)?.volumes.length,
    }),
    nameOf: ({ id }) => `object ${id}`,
  });
  return { items, components, slicedOf };
}

/** Makes each object's assembly, once for each filament that it is used with. */
export class Assembler {
  readonly #known = new Map<ModelObject, { volumes: Volume[]; byFilament: Map<number, Promise<Assembly>> }>();

  constructor(
    private readonly uses: Uses,
    private readonly shapes: Shapes,
    private readonly negatives: Negatives,
    private readonly omissions: Omissions,
  ) {}

  /** Undefined if there is nothing to show. `filament` is that of whatever holds the object. */
  async memberOf(
    { reference: { matrix }, object, settings }: Use,
    filament: number,
  ): Promise<AssemblyMember | undefined> {
    const assembly = await this.#assemblyOf(object, settings?.filament || filament);
    const isEmpty = !assembly.shape && assembly.members.length === 0;
    if (!(matrix instanceof FormatError))
      return isEmpty ? undefined : { assembly: named(assembly, settings?.name), matrix };
    if (!isEmpty) throw matrix;
    this.omissions.add("placements", () => matrix);
    return undefined;
  }

  async #assemblyOf(object: ModelObject, inherited: number): Promise<Assembly> {
    if (object.fault && !object.isModifier) throw object.fault;
    const sliced = this.uses.slicedOf(object);
    const filament = sliced?.filament || inherited;
    const known = getOrMake(this.#known, object, () => ({ volumes: volumesOf(object, sliced), byFilament: new Map() }));
    return getOrMake(known.byFilament, filament, () => this.#assemble(object, known.volumes, filament));
  }

  async #assemble(object: ModelObject, volumes: readonly Volume[], filament: number): Promise<Assembly> {
    const name = this.uses.slicedOf(object)?.name || object.name;
    let members: AssemblyMember[] = [];
    // PrusaSlicer's negative volumes cut those before them. Bambu Studio puts its negative parts last when it opens a file.
    const last: AssemblyMember[] = [];
    for (const { list, settings } of volumes) {
      const shape = await this.shapes.of(object, list, settings?.filament || filament);
      if (shape.mesh.count === 0) continue;
      const member = { assembly: { name: settings?.name ?? "", shape, members: [] }, matrix: mat4.IDENTITY };
      if (settings?.role !== "negative") members.push(member);
      else if (members.length === 0) last.push(member);
      else members = await this.#cut(members, placedShapesOf(member), name);
    }
    for (const use of this.uses.components.get(object) ?? []) {
      const member = await this.memberOf(use, filament);
      if (member) (use.settings?.role === "negative" ? last : members).push(member);
    }
    members = await this.#cut(
      members,
      last.flatMap((member) => placedShapesOf(member)),
      name,
    );
    if (members.length !== 1 || members[0].assembly.members.length > 0) return { name, members };
    // One body is a part by its object's name, not a group.
    const [{ assembly, matrix }] = members;
    const isOwn = object.components.length === 0;
    return isOwn
      ? named(assembly, name)
      : { name, members: [{ assembly: named(assembly, assembly.name || name), matrix }] };
  }

  /** The cutters are placed in the frame that `above` takes the members to. */
  async #cut(
    members: readonly AssemblyMember[],
    cutters: readonly PlacedShape[],
    name: string,
    above = mat4.IDENTITY,
  ): Promise<AssemblyMember[]> {
    if (cutters.length === 0) return [...members];
    const left: AssemblyMember[] = [];
    for (const { assembly, matrix } of members) {
      const place = mat4.multiply(above, matrix);
      const shape =
        assembly.shape &&
        (await this.negatives.cut({ shape: assembly.shape, matrix: place }, cutters, assembly.name || name));
      const inner = await this.#cut(assembly.members, cutters, name, place);
      if (shape || inner.length > 0) left.push({ assembly: { name: assembly.name, shape, members: inner }, matrix });
    }
    return left;
  }
}

const named = (assembly: Assembly, name = ""): Assembly => (name ? { ...assembly, name } : assembly);

function placedShapesOf(
  { assembly: { shape, members }, matrix: own }: AssemblyMember,
  above = mat4.IDENTITY,
): PlacedShape[] {
  const matrix = mat4.multiply(above, own);
  return [...(shape ? [{ shape, matrix }] : []), ...members.flatMap((member) => placedShapesOf(member, matrix))];
}

/** A range of an object's triangles that a slicer takes for one body. */
interface Volume {
  readonly list: TriangleList;
  readonly settings?: Settings;
}

/** Less the modifiers. Triangles that are in no range are kept. */
function volumesOf({ triangles, isModifier }: ModelObject, sliced: SlicedObject | undefined): Volume[] {
  const whole = triangles.finish();
  const count = isModifier ? 0 : whole.indices.length / 3;
  const compactor = new Compactor();
  const volumes: Volume[] = [];
  let done = 0;
  const takeUntil = (place: number, settings?: Settings): void => {
    const end = Math.min(count, Math.floor(place));
    if (end > done && settings?.role !== "modifier")
      volumes.push({ list: sliceOf(whole, done, end, compactor), settings });
    done = Math.max(done, end);
  };
  // Ranges come in order and do not overlap. Holding them to that keeps the work linear.
  for (const settings of sliced?.volumes ?? []) {
    takeUntil(settings.first);
    takeUntil(settings.last + 1, settings);
  }
  takeUntil(count);
  return volumes;
}
