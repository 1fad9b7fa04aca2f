// A STEP file's tree of products. OpenCascade's JavaScript binding flattens all below the second level of an assembly,
// loses some of the names there, and finds no colour for a face of a part that has been placed. So these are read here.
import type { Color } from "../../image/color.js";
import { readColors } from "./colors.js";
import { type Entity, readEntities } from "./entities.js";

/** A solid, or an open shell. */
export interface Shape {
  readonly name: string;
  readonly color: Color | undefined;
  readonly faceColors: readonly (Color | undefined)[];
}

export interface Product {
  name: string;
  readonly components: Product[];
  readonly solids: Shape[];
  readonly shells: Shape[];
}

export interface Structure {
  readonly roots: Product[];
  /** The files that hold parts of the assembly. */
  readonly otherFiles: string[];
}

const SOLID = /^(MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP)$/;

/** `text` has a character for each byte. */
export function readStructure(text: string): Structure {
  const entities = readEntities(text);
  const ofType = (type: RegExp): [number, Entity][] => [...entities].filter(([, entity]) => type.test(entity.type));
  const firstReference = (id: number): number => entities.get(id)?.references[0] ?? -1;

  const products = new Map<number, Product>();
  for (const [id] of ofType(/^PRODUCT_DEFINITION(_WITH|$)/)) {
    const [code = "", name = ""] = entities.get(firstReference(firstReference(id)))?.strings ?? [];
    products.set(id, { name: name || code, components: [], solids: [], shells: [] });
  }
  const roots = new Set(products.values());
  for (const [, { references }] of ofType(/^NEXT_ASSEMBLY/)) {
    const [assembly, component] = references.map((id) => products.get(id));
    if (!assembly || !component) continue;
    assembly.components.push(component);
    roots.delete(component);
  }

  const colors = readColors(entities);
  const facesOf = (shell: number): number[] => {
    const isOriented = entities.get(shell)?.type.startsWith("ORIENTED");
    return entities.get(isOriented ? firstReference(shell) : shell)?.references ?? [];
  };
  const shapeOf = (item: number, shells: readonly number[]): Shape => ({
    name: entities.get(item)?.strings[0] ?? "",
    color: colors.get(item) ?? colors.get(shells[0]),
    get faceColors() {
      return shells.flatMap(facesOf).map((face) => colors.get(face));
    },
  });

  // Many programs give a product an empty representation, and relate the one that has its bodies to that.
  const related = new Map<number, number[]>();
  for (const [, { references }] of ofType(/_RELATIONSHIP$/)) {
    for (const [from, to] of [references, references.toReversed()]) {
      if (!related.get(from)?.push(to)) related.set(from, [to]);
    }
  }
  for (const [, { references }] of ofType(/^SHAPE_DEFINITION/)) {
    const product = products.get(firstReference(references[0]));
    const representations = [references[1], ...(related.get(references[1]) ?? [])];
    for (const item of representations.flatMap((id) => entities.get(id)?.references ?? [])) {
      const { type = "", references: shells = [] } = entities.get(item) ?? {};
      if (SOLID.test(type)) product?.solids.push(shapeOf(item, shells));
      else if (type === "SHELL_BASED_SURFACE_MODEL")
        for (const shell of shells) product?.shells.push(shapeOf(item, [shell]));
    }
  }
  const otherFiles = ofType(/^DOCUMENT_FILE$/).flatMap(([, { strings }]) => strings[0] || []);
  return { roots: [...roots], otherFiles: [...new Set(otherFiles)] };
}
