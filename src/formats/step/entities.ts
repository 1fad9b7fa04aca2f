// The few entities of a STEP file that state its products and colours. Geometry, which is nearly all of it, is passed over.

export interface Entity {
  readonly type: string;
  readonly strings: string[];
  readonly references: number[];
  readonly numbers: number[];
}

export type Entities = ReadonlyMap<number, Entity>;

const TYPES = [
  "PRODUCT(?:_DEFINITION(?:_FORMATION\\w*|_SHAPE|_WITH_ASSOCIATED_DOCUMENTS)?)?|DOCUMENT_FILE",
  "NEXT_ASSEMBLY_USAGE_OCCURRENCE|SHAPE_DEFINITION_REPRESENTATION|\\w*SHAPE_REPRESENTATION(?:_RELATIONSHIP)?",
  "MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP|SHELL_BASED_SURFACE_MODEL|(?:ORIENTED_)?(?:CLOSED|OPEN)_SHELL",
  "(?:OVER_RIDING_)?STYLED_ITEM|PRESENTATION_STYLE_ASSIGNMENT|SURFACE_(?:STYLE_USAGE|SIDE_STYLE|STYLE_FILL_AREA)",
  "FILL_AREA_STYLE(?:_COLOUR)?|COLOUR_RGB|DRAUGHTING_PRE_DEFINED_COLOUR",
];
const ENTITY = new RegExp(`#(\\d+)\\s*=\\s*(${TYPES.join("|")})\\s*\\(([^';]*(?:'[^']*'?[^';]*){0,1000})`, "g");
const PARAMETER = /'([^']*(?:''[^']*)*)'|#(\d+)|(-?[\d.]+(?:E[-+]?\d+)?)/g;

/** By their numbers, in the file's order. `text` has a character for each byte. */
export function readEntities(text: string): Entities {
  const entities = new Map<number, Entity>();
  for (const [, id, type, parameters] of text.matchAll(ENTITY)) {
    const entity: Entity = { type, strings: [], references: [], numbers: [] };
    for (const [, string, reference, number] of parameters.matchAll(PARAMETER)) {
      if (reference) entity.references.push(Number(reference));
      else if (number) entity.numbers.push(Number(number));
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
