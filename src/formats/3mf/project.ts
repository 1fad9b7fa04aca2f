// What slicers keep beside the model: PrusaSlicer and its forks in one pair of parts, and Bambu Studio and its in another.

import { decode } from "saxen";
import type { LoadObserver } from "../../scene/source.js";
import { parseJson, valueAt } from "../json.js";
import { asFault } from "../reader.js";
import { numberOf, whyNoNumber } from "../xml/reader.js";
import type { ZipFolder } from "../zip/folder.js";
import { colorOf, type Property } from "./properties.js";
import { readXml } from "./xml.js";

/** What a slicer says of an object, or of one of its components or volumes. */
export interface Settings {
  name: string;
  /** Numbered from 1; 0 for that of whatever holds it. */
  filament: number;
  /** What is negative is cut out of the rest. A modifier only changes how the rest is printed. */
  role: "solid" | "negative" | "modifier";
}

export interface SlicedObject extends Settings {
  /** By the id of a component's object. Components that share an object have an entry each, in their order. */
  readonly components: Map<number, Settings[]>;
  /** Ranges of the object's own triangles. */
  readonly volumes: (Settings & { readonly first: number; readonly last: number })[];
}

export interface Project {
  /** By id in the root part. */
  readonly objects: ReadonlyMap<number, SlicedObject>;
  readonly filaments: readonly (Property | undefined)[];
}

/** As `partKey` gives them. Each fork of PrusaSlicer may put its own name first. */
const OBJECT_SETTINGS = /^\/metadata\/(model_settings|\w+_model)\.config$/;
const BAMBU_SETTINGS = "/Metadata/project_settings.config";
const PRUSA_SETTINGS = /^\/metadata\/(slic3r\w*|\w*slicer)(?<!_model)\.config$/;
/** Black filament is shown as this, or its shape could not be seen. */
const DARKEST = 0x383838;

/** Empty if no slicer wrote the file. What is broken is left out with a warning. */
export async function readProject(archive: ZipFolder, observer: LoadObserver): Promise<Project> {
  const warn = (error: unknown) => void observer.warn(asFault(error).message);
  const objects = new Map<number, SlicedObject>();
  await readObjects(archive, objects).catch(warn);
  return { objects, filaments: ((await readColors(archive).catch(warn)) ?? []).map(filamentOf) };
}

const findPart = ({ files }: ZipFolder, pattern: RegExp): string | undefined =>
  [...files].find(([key]) => pattern.test(key))?.[1].fileNameRaw.toString();

async function readObjects(archive: ZipFolder, objects: Map<number, SlicedObject>): Promise<void> {
  const path = findPart(archive, OBJECT_SETTINGS);
  if (!path) return;
  let object: SlicedObject | undefined;
  let settings: Settings | undefined;
  await readXml(archive, path, {
    open({ name, attributes, parent }, fault): undefined {
      const numberIn = (key: string): number => {
        if (!Number.isFinite(numberOf(attributes[key]))) throw fault(whyNoNumber(attributes, key));
        return numberOf(attributes[key]);
      };
      const fresh: Settings = { name: "", filament: 0, role: roleOf(attributes.subtype) };
      if (name === "object") {
        object = { ...fresh, components: new Map(), volumes: [] };
        objects.set(numberIn("id"), object);
      } else if (name === "part") {
        settings = fresh;
        if (!object?.components.get(numberIn("id"))?.push(fresh)) object?.components.set(numberIn("id"), [fresh]);
      } else if (name === "volume") {
        settings = fresh;
        object?.volumes.push(Object.assign(fresh, { first: numberIn("firstid"), last: numberIn("lastid") }));
      } else if (parent?.name === "object") apply(object, attributes.key, attributes.value);
      else if (parent?.name === "part" || parent?.name === "volume") apply(settings, attributes.key, attributes.value);
    },
  });
}

function apply(settings: Settings | undefined, key = "", value = ""): void {
  if (!settings) return;
  if (key === "name") settings.name = decode(value);
  else if (key === "extruder") settings.filament = Number(value) || 0;
  else if (key === "volume_type") settings.role = roleOf(value);
  // All that the oldest files say.
  else if (key === "modifier" && value === "1" && settings.role === "solid") settings.role = "modifier";
}

function roleOf(type = ""): Settings["role"] {
  return /negative/i.test(type) ? "negative" : /modifier|support|seam|brim|^1$/i.test(type) ? "modifier" : "solid";
}

async function readColors(archive: ZipFolder): Promise<(number | undefined)[]> {
  if (archive.find(BAMBU_SETTINGS)) {
    const json = await parseJson(archive.nameOf(BAMBU_SETTINGS), await archive.read(BAMBU_SETTINGS));
    const colors = valueAt(json, ["filament_colour"]);
    return Array.isArray(colors) ? colors.map(String).map(colorOf) : [];
  }
  const path = findPart(archive, PRUSA_SETTINGS);
  if (!path) return [];
  const settings = String(await archive.read(path));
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
