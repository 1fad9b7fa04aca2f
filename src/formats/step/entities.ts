// The few entities of a STEP file that state its products, colours and triangles. Exact geometry is passed over.

export interface Entity {
  /** Empty for a complex entity, which is of several types at once. */
  readonly type: string;
  /** As the file has them, after the opening bracket. */
  readonly parameters: string;
  readonly strings: string[];
  readonly references: number[];
  readonly numbers: number[];
}

export type Entities = ReadonlyMap<number, Entity>;

const TYPES = [
  "PRODUCT(?:_DEFINITION(?:_FORMATION\\w*|_SHAPE|_WITH_ASSOCIATED_DOCUMENTS)?)?|DOCUMENT_FILE",
  "NEXT_ASSEMBLY_USAGE_OCCURRENCE|SHAPE_DEFINITION_REPRESENTATION|\\w*SHAPE_REPRESENTATION(?:_RELATIONSHIP)?",
  "MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP|SHELL_BASED_SURFACE_MODEL|(?:ORIENTED_)?(?:CLOSED|OPEN)_SHELL",
  "(?:(?:CONTEXT_DEPENDENT_)?OVER_RIDING_)?STYLED_ITEM|PRESENTATION_STYLE_ASSIGNMENT|SURFACE_(?:STYLE_USAGE|SIDE_STYLE|STYLE_FILL_AREA)",
  "FILL_AREA_STYLE(?:_COLOUR)?|COLOUR_RGB|DRAUGHTING_PRE_DEFINED_COLOUR",
  "(?=\\(\\s*(?:REPRESENTATION_RELATIONSHIP|GEOMETRIC_REPRESENTATION_CONTEXT|CONVERSION_BASED_UNIT|LENGTH_))",
];
/** Read only in a file that has triangles, since others have a great many points. */
const TRIANGLE_TYPES = [
  "(?:COMPLEX_)?TRIANGULATED_(?:FACE|SURFACE_SET)|TESSELLATED_(?:SOLID|SHELL)|COORDINATES_LIST",
  "ITEM_DEFINED_TRANSFORMATION|AXIS2_PLACEMENT_3D|CARTESIAN_POINT|DIRECTION|(?:LENGTH_)?MEASURE_WITH_UNIT",
];
const patternOf = (types: string[]): RegExp =>
  new RegExp(`#(\\d+)\\s*=\\s*(${types.join("|")})\\s*\\(([^';]*(?:'[^']*'?[^';]*){0,1000})`, "g");
const PARAMETER = /'([^']*(?:''[^']*)*)'|#(\d+)|(-?[\d.]+(?:[Ee][-+]?\d+)?)/g;

/** By their numbers, in the file's order. `text` has a character for each byte. */
export function readEntities(text: string): Entities {
  const entities = new Map<number, Entity>();
  const pattern = patternOf(text.includes("TRIANGULATED_") ? [...TYPES, ...TRIANGLE_TYPES] : TYPES);
  for (const [, id, type, parameters] of text.matchAll(pattern)) {
    const entity: Entity = { type, parameters, strings: [], references: [], numbers: [] };
    for (const [, string, reference, number] of parameters.matchAll(PARAMETER)) {
      if (reference) entity.references.push(Number(reference));
      else if (number) entity.numbers.push(Number(number));
      else entity.strings.push(decodeString(string));
    }
    entities.set(Number(id), entity);
  }
  return entities;
}

/** The text of each parameter of a simple entity. A list is one, and a string is left empty. */
export function parametersOf({ parameters }: Entity): string[] {
  const text = parameters.replace(/'[^']*'|\s+/g, "");
  const fields: string[] = [];
  for (let at = 0, start = 0, depth = 0; at < text.length && depth >= 0; at++) {
    if (text[at] === "(") depth++;
    else if (text[at] === ")") depth--;
    if (depth > 0 || (depth === 0 && text[at] !== ",")) continue;
    fields.push(text.slice(start, at));
    start = at + 1;
  }
  return fields;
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
