import { isEmpty, sizeOf } from "../math/bounds.js";
import type { Axis, Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { CLAY, VERTEX_COLORED } from "../mesh/material.js";
import { surfaceArea } from "../mesh/measure.js";
import { countPrimitives } from "./count.js";
import type { Scene } from "./scene.js";
import { placesByMesh, volumeOf } from "./surface.js";

/** Plain data, fit for JSON. Each instance counts, and lengths are in the file's own axes and units. */
export interface Description {
  readonly format?: string;
  readonly objects: number;
  readonly triangles: number;
  readonly lines: number;
  readonly points: number;
  /** Those in use. */
  readonly vertices: number;
  readonly min: Vec3;
  readonly max: Vec3;
  readonly size: Vec3;
  readonly unit?: string;
  readonly up: Axis;
  readonly materials: number;
  readonly textures: number;
  /** An animation that never repeats has no `seconds`. */
  readonly animations: readonly { readonly name: string; readonly seconds?: number }[];
  readonly area: number;
  readonly watertight: boolean;
  /** Only if watertight. */
  readonly volume?: number;
  /** The numbers at each vertex that the model can be coloured by. */
  readonly properties: readonly string[];
}

/** As the scene is posed now. It takes time for each triangle, so keep the result. */
export function describeScene(scene: Scene): Description {
  const { objects, provenance } = scene;
  const meshes = [...placesByMesh(scene)];
  const materials = [...new Set([...new Set(objects.map((object) => object.materials))].flat())];
  const textures = materials.flatMap(({ texture, emissiveTexture }) => [texture?.image, emissiveTexture?.image]);
  const bounds = scene.bounds();
  const volume = volumeOf(scene);
  const areas = meshes.flatMap(([mesh, places]) =>
    mesh.primitive === "triangles" ? places.map((matrix) => surfaceArea(mesh, matrix)) : [],
  );
  return {
    format: provenance?.format,
    objects: provenance?.objects ?? objects.length,
    ...countPrimitives(scene),
    vertices: meshes.reduce((sum, [{ used }, places]) => sum + places.length * used.reduce((a, b) => a + b, 0), 0),
    min: isEmpty(bounds) ? vec3.ZERO : bounds.min,
    max: isEmpty(bounds) ? vec3.ZERO : bounds.max,
    size: sizeOf(bounds),
    unit: provenance?.unit,
    up: scene.up,
    materials: materials.filter((material) => material !== CLAY && material !== VERTEX_COLORED).length,
    textures: new Set(textures.filter(Boolean)).size,
    animations: scene.animations.map(({ name, duration }) =>
      Number.isFinite(duration) ? { name, seconds: duration } : { name },
    ),
    area: areas.reduce((sum, area) => sum + area, 0),
    watertight: volume !== undefined,
    volume,
    properties: [...new Set(meshes.flatMap(([mesh]) => [...(mesh.attributes.properties?.keys() ?? [])]))],
  };
}

/** What `info` and the viewer's panel show. Names from the file are in it as they are, so print it as plain text. */
export function describeRows(description: Description): [label: string, text: string][] {
  const { format, triangles, lines, points, size, min, max, unit, animations, area, volume, properties } = description;
  const count = (amount: number): string => amount.toLocaleString("en");
  const withUnit = (text: string, power = ""): string => (unit ? `${text} ${unit}${power}` : text);
  // To the precision of the model's size, which keeps the digits that matter in a survey coordinate.
  const decimals = Math.max(0, Math.min(100, 5 - Math.floor(Math.log10(Math.max(...size) || 1))));
  const lengths = (values: Vec3): number[] => values.map((value) => Number(value.toFixed(decimals)));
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
    ["materials", count(description.materials)],
    ["textures", count(description.textures)],
    ["animations", playing.join(", ") || "0"],
    ["area", triangles > 0 && withUnit(sixDigits(area), "²")],
    ["watertight", triangles > 0 && (description.watertight ? "yes" : "no")],
    ["volume", volume !== undefined && withUnit(sixDigits(volume), "³")],
    ["properties", properties.join(", ")],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

const sixDigits = (value: number): string => String(Number(value.toPrecision(6)));
