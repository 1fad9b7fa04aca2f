// A STEP file's tree of products. OpenCascade's JavaScript binding flattens all below the second level of an assembly,
// loses some of the names there, and finds no colour for a face of a part that has been placed. So these are read here.
import type { Color } from "../../image/color.js";
import { readStyles } from "./colors.js";
import { type Entities, type Entity, readEntities } from "./entities.js";

/** A solid, an open shell, or a set of triangles. */
export interface StepShape {
  readonly name: string;
  readonly representation: number;
  readonly faces: readonly number[];
  /** Of the instance that `uses` lead to from the top of the assembly. */
  colorsIn(uses: readonly number[]): {
    readonly color: Color | undefined;
    readonly faceColors: readonly (Color | undefined)[];
    /** Instances differ, and OpenCascade gives them all the last one's colours. */
    readonly vary: boolean;
  };
}

export interface Product {
  name: string;
  readonly components: Product[];
  readonly solids: StepShape[];
  readonly shells: StepShape[];
  readonly triangulated: StepShape[];
  readonly representations: number[];
  /** For a component: the entities that make it one, and that place it. */
  readonly use?: number;
  readonly relationship?: number;
}

export function productOf(name: string, components: Product[] = []): Product {
  return { name, components, solids: [], shells: [], triangulated: [], representations: [] };
}

export interface Structure {
  readonly entities: Entities;
  readonly roots: Product[];
  /** The files that hold parts of the assembly. */
  readonly otherFiles: string[];
}

const SOLID = /^(MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP)$/;
const TRIANGULATED_BODY = /^TESSELLATED_(SOLID|SHELL)$/;

/** `text` has a character for each byte. */
export function readStructure(text: string): Structure {
  const entities = readEntities(text);
  const ofType = (type: RegExp): [number, Entity][] => [...entities].filter(([, entity]) => type.test(entity.type));
  const firstReference = (id: number): number => entities.get(id)?.references[0] ?? -1;

  const products = new Map<number, Product>();
  for (const [id] of ofType(/^PRODUCT_DEFINITION(_WITH|$)/)) {
    const [code = "", name = ""] = entities.get(firstReference(firstReference(id)))?.strings ?? [];
    products.set(id, productOf(name || code));
  }
  const roots = new Set(products.values());
  const placings = ofType(/^CONTEXT_DEPENDENT_SHAPE/).map(([, { references }]) => [
    references[0],
    firstReference(references[1]),
  ]);
  const useOf = new Map(placings.map(([relationship, use]) => [relationship, use]));
  const relationshipOf = new Map(placings.map(([relationship, use]) => [use, relationship]));
  for (const [use, { references }] of ofType(/^NEXT_ASSEMBLY/)) {
    const [assembly, component] = references.map((id) => products.get(id));
    if (!assembly || !component) continue;
    assembly.components.push({ ...component, use, relationship: relationshipOf.get(use) });
    roots.delete(component);
  }

  const { colors, overrides } = readStyles(entities);
  const facesOf = (shell: number): number[] => {
    const isOriented = entities.get(shell)?.type.startsWith("ORIENTED");
    return entities.get(isOriented ? firstReference(shell) : shell)?.references ?? [];
  };
  const usesIn = (context: readonly number[]): number[] =>
    context.flatMap((id) => useOf.get(id) ?? (entities.get(id)?.type.startsWith("NEXT_ASSEMBLY") ? id : []));
  /** Of the overrides that apply, the one with the longest path wins. */
  const overrideOf = (item: number, uses: readonly number[]): Color | undefined =>
    overrides
      .get(item)
      ?.filter(({ context }) => usesIn(context).every((use) => uses.includes(use)))
      .sort((a, b) => a.context.length - b.context.length)
      .at(-1)?.color;
  const shapeOf = (representation: number, item: number, shell: number, faces: number[]): StepShape => ({
    name: entities.get(item)?.strings[0] ?? "",
    representation,
    faces,
    colorsIn(uses) {
      const wholes = [item, shell, representation];
      const overridden = wholes.map((id) => overrideOf(id, uses)).find(Boolean);
      return {
        color: overridden ?? wholes.map((id) => colors.get(id)).find(Boolean),
        faceColors: faces.map((face) => overrideOf(face, uses) ?? colors.get(face)),
        vary: [...wholes, ...faces].some((id) => overrides.has(id)),
      };
    },
  });
  const addItems = (product: Product, representation: number, items: readonly number[]): void => {
    const loose: number[] = [];
    for (const item of items) {
      const { type = "", references: inner = [] } = entities.get(item) ?? {};
      if (SOLID.test(type)) product.solids.push(shapeOf(representation, item, inner[0], inner.flatMap(facesOf)));
      else if (type === "SHELL_BASED_SURFACE_MODEL")
        for (const shell of inner) product.shells.push(shapeOf(representation, item, shell, facesOf(shell)));
      else if (TRIANGULATED_BODY.test(type)) product.triangulated.push(shapeOf(representation, item, item, inner));
      else if (type.includes("TRIANGULATED")) loose.push(item);
    }
    if (loose.length > 0) product.triangulated.push(shapeOf(representation, -1, -1, loose));
  };

  // Many programs give a product an empty representation, and relate the one that has its bodies to that.
  const related = new Map<number, number[]>();
  for (const [, { references }] of ofType(/_RELATIONSHIP$/)) {
    for (const [from, to] of [references, references.toReversed()]) {
      if (!related.get(from)?.push(to)) related.set(from, [to]);
    }
  }
  for (const [, { references }] of ofType(/^SHAPE_DEFINITION/)) {
    const product = products.get(firstReference(references[0]));
    if (!product) continue;
    for (const id of new Set([references[1], ...(related.get(references[1]) ?? [])])) {
      product.representations.push(id);
      addItems(product, id, entities.get(id)?.references ?? []);
    }
  }
  // Some converters write triangles and no product.
  if (products.size === 0) {
    const product = productOf("");
    for (const [id, { references }] of ofType(/^TESSELLATED_SHAPE/)) addItems(product, id, references);
    for (const type of [TRIANGULATED_BODY, /TRIANGULATED_FACE/]) {
      if (product.triangulated.length === 0)
        addItems(
          product,
          -1,
          ofType(type).map(([id]) => id),
        );
    }
    if (product.triangulated.length > 0) roots.add(product);
  }
  const otherFiles = ofType(/^DOCUMENT_FILE$/).flatMap(([, { strings }]) => strings[0] || []);
  return { entities, roots: [...roots], otherFiles: [...new Set(otherFiles)] };
}
