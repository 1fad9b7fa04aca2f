import type { SignedAxis, Vec3 } from "../../math/vec3.js";
import { CLAY, texturesOf, VERTEX_COLORED } from "../../mesh/material.js";
import { countPrimitives } from "../../scene/count.js";
import { digitsFor, rounded, toDigits } from "../../scene/digits.js";
import { instancesOf } from "../../scene/instances.js";
import { partsOf } from "../../scene/parts.js";
import type { Place, Scene } from "../../scene/scene.js";
import { type Measures, measureInstances } from "./measures.js";

/** Plain data, fit for JSON. Each instance counts, and lengths are in the file's own axes and units. */
export interface Description extends Measures {
  readonly format?: string;
  readonly objects: number;
  readonly triangles: number;
  readonly lines: number;
  readonly points: number;
  readonly unit?: string;
  /** For a file in longitude and latitude: x and y are metres east and north of this place. */
  readonly origin?: Place;
  /** For G-code. The slicer states the time, and the millimetres of filament. */
  readonly layers?: number;
  readonly seconds?: number;
  readonly filament?: number;
  readonly up: SignedAxis;
  readonly materials: number;
  /** Distinct images, in any slot of a material. */
  readonly textures: number;
  /** An animation that never repeats has no `seconds`. */
  readonly animations: readonly { readonly name: string; readonly seconds?: number }[];
  /** For a file of several frames, of which the first is described. */
  readonly frames?: number;
  /** The numbers at each vertex that the model can be coloured by. */
  readonly properties: readonly string[];
  /** In the file's order. A name is empty if the file gives none. */
  readonly parts: readonly { readonly name: string; readonly triangles: number }[];
}

/** As the scene is posed now. It takes time for each triangle, so keep the result. */
export const describeScene = (scene: Scene): Description => descriptionOf(scene, measureInstances(instancesOf(scene)));

/** The quick remainder of a description, given the measures. */
export function descriptionOf(scene: Scene, { vertices, min, max, size, ...surface }: Measures): Description {
  const { objects, provenance } = scene;
  const meshes = [...new Set(objects.map(({ mesh }) => mesh.proxy))];
  const materials = [...new Set([...new Set(objects.map((object) => object.materials))].flat())];
  return {
    format: provenance?.format,
    objects: provenance?.objects ?? objects.length,
    ...countPrimitives(scene),
    vertices,
    min,
    max,
    size,
    unit: provenance?.unit,
    origin: provenance?.origin,
    layers: scene.layers.length || undefined,
    seconds: provenance?.seconds,
    filament: provenance?.filament,
    up: scene.up,
    materials: materials.filter((material) => material !== CLAY && material !== VERTEX_COLORED).length,
    textures: new Set(materials.flatMap(texturesOf).map(({ image }) => image)).size,
    animations: scene.animations.map(({ name, duration }) =>
      Number.isFinite(duration) ? { name, seconds: duration } : { name },
    ),
    frames: scene.frames?.length,
    ...surface,
    properties: [...new Set(meshes.flatMap(({ attributes }) => [...(attributes.properties?.keys() ?? [])]))],
    parts: partsOf(scene).map(({ name, triangles }) => ({ name, triangles })),
  };
}

/** What `info` and the viewer's panel show. Names from the file are in it as they are, so print it as plain text. */
export function describeRows(description: Description): [label: string, text: string][] {
  const { format, triangles, lines, points, size, min, max, unit, animations, area, properties } = description;
  const { watertight, volume, whyNoVolume, layers, seconds, filament } = description;
  const digits = description.accuracy ? digitsFor(description.accuracy) : 6;
  const count = (amount: number): string => amount.toLocaleString("en");
  const withUnit = (text: string | number, power = ""): string => (unit ? `${text} ${unit}${power}` : String(text));
  const lengths = (values: Vec3): number[] => values.map((value) => rounded(value, Math.max(...size), 6));
  const playing = animations.map(({ name, seconds }, index) => {
    return `${name || index + 1}${seconds === undefined ? "" : ` (${Number(seconds.toFixed(2))} s)`}`;
  });
  const rows: [string, string | false | undefined][] = [
    ["format", format],
    ["objects", count(description.objects)],
    ["triangles", count(triangles)],
    ["lines", lines > 0 && count(lines)],
    ["points", points > 0 && count(points)],
    ["vertices", count(description.vertices)],
    ["size", withUnit(lengths(size).join(" x "))],
    ["min", lengths(min).join(", ")],
    ["max", lengths(max).join(", ")],
    ["origin", description.origin && describeOrigin(description.origin)],
    ["layers", layers !== undefined && count(layers)],
    ["print time", seconds !== undefined && describeTime(seconds)],
    ["filament", filament !== undefined && `${toDigits(filament / 1000, 3)} m`],
    ["materials", count(description.materials)],
    ["textures", count(description.textures)],
    ["frames", description.frames !== undefined && `${count(description.frames)}, of which this is the first`],
    ["animations", playing.join(", ") || "0"],
    ["area", triangles > 0 && withUnit(toDigits(area, digits), "²")],
    ["watertight", triangles > 0 && (watertight === undefined ? "unknown" : watertight ? "yes" : "no")],
    // The row above says why an open surface has none.
    [
      "volume",
      volume === undefined
        ? watertight !== false && `unknown: ${whyNoVolume}`
        : withUnit(toDigits(volume, digits), "³"),
    ],
    ["properties", properties.join(", ")],
    ["parts", listParts(description.parts)],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

const describeOrigin = ({ longitude, latitude }: Place): string =>
  `${Math.abs(latitude)}° ${latitude < 0 ? "S" : "N"}, ${Math.abs(longitude)}° ${longitude < 0 ? "W" : "E"} (x is east, y is north)`;

function describeTime(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const MOST_PARTS_LISTED = 12;

/** Empty if none has a name. One without goes by its number. */
function listParts(parts: Description["parts"]): string {
  if (!parts.some(({ name }) => name)) return "";
  const names = parts.slice(0, MOST_PARTS_LISTED).map(({ name }, index) => name || index + 1);
  const more = parts.length - names.length;
  return `${names.join(", ")}${more > 0 ? ` and ${more.toLocaleString("en")} more` : ""}`;
}
