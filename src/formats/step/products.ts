// A STEP file's tree of products. OpenCascade's JavaScript binding flattens all below the second level of an assembly,
// and the names of the parts there can go with it, so the tree is read here from the few entities that state it.

export interface Product {
  name: string;
  readonly components: Product[];
  /** The names of its own closed bodies, and of its open ones. */
  readonly solids: string[];
  readonly shells: string[];
}

export interface Structure {
  readonly roots: Product[];
  /** The files that hold parts of the assembly. */
  readonly otherFiles: string[];
}

interface Entity {
  readonly type: string;
  readonly strings: string[];
  readonly references: number[];
}

const SOLIDS = "MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP";
const TYPES = [
  "PRODUCT(?:_DEFINITION(?:_FORMATION\\w*|_SHAPE|_WITH_ASSOCIATED_DOCUMENTS)?)?",
  "NEXT_ASSEMBLY_USAGE_OCCURRENCE|SHAPE_DEFINITION_REPRESENTATION|\\w*SHAPE_REPRESENTATION(?:_RELATIONSHIP)?",
  `${SOLIDS}|SHELL_BASED_SURFACE_MODEL|DOCUMENT_FILE`,
];
const ENTITY = new RegExp(`#(\\d+)\\s*=\\s*(${TYPES.join("|")})\\s*\\(([^';]*(?:'[^']*'?[^';]*){0,1000})`, "g");
const SOLID = new RegExp(`^(${SOLIDS})$`);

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
      const { type = "", strings = [], references: shells = [] } = entities.get(item) ?? {};
      if (SOLID.test(type)) product?.solids.push(strings[0] ?? "");
      else if (type === "SHELL_BASED_SURFACE_MODEL") for (const _ of shells) product?.shells.push(strings[0] ?? "");
    }
  }
  const otherFiles = ofType(/^DOCUMENT_FILE$/).flatMap(([, { strings }]) => strings[0] || []);
  return { roots: [...roots], otherFiles: [...new Set(otherFiles)] };
}

function readEntities(text: string): Map<number, Entity> {
  const entities = new Map<number, Entity>();
  for (const [, id, type, parameters] of text.matchAll(ENTITY)) {
    const entity: Entity = { type, strings: [], references: [] };
    for (const [, string, reference] of parameters.matchAll(/'([^']*(?:''[^']*)*)'|#(\d+)/g)) {
      if (reference) entity.references.push(Number(reference));
      else entity.strings.push(decodeString(string));
    }
    entities.set(Number(id), entity);
  }
  return entities;
}

/** ISO 10303-21's escapes: `\X\E9` and `\S\i` for Latin-1, and UTF-16 between `\X2\` and `\X0\`. */
function decodeString(raw: string): string {
  return Buffer.from(raw.replace(/[\r\n]/g, ""), "latin1")
    .toString()
    .replace(/''|\\\\|\\X\\([\dA-F]{2})|\\S\\(.)|\\X2\\((?:[\dA-F]{4})+)\\X0\\/g, (all, hex, shifted, wide) => {
      if (wide) return Buffer.from(wide, "hex").swap16().toString("utf16le");
      if (shifted) return String.fromCharCode(shifted.charCodeAt(0) + 128);
      return hex ? String.fromCharCode(Number.parseInt(hex, 16)) : all[0];
    })
    .trim();
}
