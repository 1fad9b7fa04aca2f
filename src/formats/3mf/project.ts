// What slicers keep beside the model: PrusaSlicer in one pair of parts, and Bambu Studio and OrcaSlicer in another.
import type { LoadObserver } from "../../scene/source.js";
import { parseJson } from "../json.js";
import { FormatError } from "../reader.js";
import { type Archive, partKey } from "./archive.js";
import { colorOf, type Property } from "./properties.js";
import { numberIn, readXml } from "./xml.js";

/** An object, or a piece of one. */
export interface Piece {
  /** Numbered from 1; 0 for that of whatever holds it. */
  filament: number;
  /** A negative piece is cut out of the others. An aid only changes how they are printed. */
  role: "solid" | "negative" | "aid";
}

export interface SlicedObject extends Piece {
  /** By the id of a component's object. */
  readonly components: Map<number, Piece>;
  /** Ranges of the object's own triangles. */
  readonly volumes: (Piece & { readonly first: number; readonly last: number })[];
}

export interface Project {
  /** By id in the root part. */
  readonly objects: ReadonlyMap<number, SlicedObject>;
  readonly filaments: readonly (Property | undefined)[];
}

const OBJECT_SETTINGS = ["/Metadata/model_settings.config", "/Metadata/Slic3r_PE_model.config"];
const BAMBU_SETTINGS = "/Metadata/project_settings.config";
const PRUSA_SETTINGS = "/Metadata/Slic3r_PE.config";
/** Black filament is shown as this, or its shape could not be seen. */
const DARKEST = 0x383838;

/** Empty if no slicer wrote the file or, after a warning, if its settings are broken. */
export async function readProject(archive: Archive, observer: LoadObserver): Promise<Project> {
  try {
    const objects = await readObjects(archive);
    const pieces = [...objects.values()].flatMap(({ components, volumes }) => [...components.values(), ...volumes]);
    const filaments = (await readColors(archive)).map(filamentOf);
    if (pieces.some(({ role }) => role === "negative")) {
      observer.warn(`${archive.file.name}: shown without the holes that its negative parts cut`);
    }
    return { objects, filaments };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    observer.warn(error.message);
    return { objects: new Map(), filaments: [] };
  }
}

async function readObjects(archive: Archive): Promise<Map<number, SlicedObject>> {
  const objects = new Map<number, SlicedObject>();
  const path = OBJECT_SETTINGS.find((name) => archive.entries.has(partKey(name)));
  if (!path) return objects;
  let object: SlicedObject | undefined;
  let piece: Piece | undefined;
  await readXml(archive, path, (element, attributes) => {
    const { key, value, subtype } = attributes;
    if (element === "object") {
      object = { filament: 0, role: "solid", components: new Map(), volumes: [] };
      piece = object;
      objects.set(numberIn(attributes, "id"), object);
    } else if (element === "part") {
      piece = { filament: 0, role: roleOf(subtype) };
      object?.components.set(numberIn(attributes, "id"), piece);
    } else if (element === "volume") {
      const [first, last] = [numberIn(attributes, "firstid"), numberIn(attributes, "lastid")];
      piece = { filament: 0, role: "solid" };
      object?.volumes.push(Object.assign(piece, { first, last }));
    } else if (element === "plate") piece = undefined;
    else if (piece && key === "extruder") piece.filament = Number(value) || 0;
    else if (piece && key === "volume_type") piece.role = roleOf(value);
  });
  return objects;
}

function roleOf(type = ""): Piece["role"] {
  return /negative/i.test(type) ? "negative" : /modifier|support/i.test(type) ? "aid" : "solid";
}

async function readColors(archive: Archive): Promise<(number | undefined)[]> {
  if (archive.entries.has(partKey(BAMBU_SETTINGS))) {
    const json = await parseJson(archive.nameOf(BAMBU_SETTINGS), await archive.readWhole(BAMBU_SETTINGS));
    const colors = (json as { filament_colour?: unknown } | null)?.filament_colour;
    return Array.isArray(colors) ? colors.map(String).map(colorOf) : [];
  }
  if (!archive.entries.has(partKey(PRUSA_SETTINGS))) return [];
  const settings = String(await archive.readWhole(PRUSA_SETTINGS));
  const list = (key: string): (number | undefined)[] =>
    (new RegExp(`^; ${key} = (.*)`, "m").exec(settings)?.[1].replaceAll('"', "").split(";") ?? []).map(colorOf);
  // An extruder's own colour, where it has one, stands in for that of the filament's profile.
  const extruders = list("extruder_colour");
  return list("filament_colour").map((color, at) => extruders[at] ?? color);
}

function filamentOf(color: number | undefined, at: number): Property | undefined {
  if (color === undefined) return undefined;
  const isBlack = [16, 8, 0].every((shift) => ((color >> shift) & 255) < (DARKEST & 255));
  return { name: `filament ${at + 1}`, color: isBlack ? DARKEST : color };
}
