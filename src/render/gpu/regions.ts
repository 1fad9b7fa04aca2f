// The parts of the kernel's memory that the shaders read for a frame.
import {
  Effect,
  Environment,
  FloatImage,
  Frame,
  Instance,
  Material,
  MipLevel,
  Node,
  Physical,
  Texture,
} from "../../kernel/layout.js";
import { TEXTURE_SLOT_NAMES } from "../../mesh/material.js";
import type { Drawing } from "../drawing.js";
import type { Heap } from "../heap.js";
import { splatsIn } from "../kinds/splats/resident.js";
import type { ResidentInstance } from "../resident/instance.js";
import type { ResidentMesh } from "../resident/mesh.js";

/** Each block is given by its address. An address of 0 is ignored. */
export interface Regions {
  /** Blocks that never change once they are filled. */
  readonly fixed: Set<number>;
  /** Blocks with a version, which is any value. A block is sent again when its version changes. */
  readonly versioned: Map<number, unknown>;
  /** Ranges that may have changed anywhere, by their start and their end. */
  readonly watched: Map<number, number>;
}

/** Call it after the frame's records have been written. */
export function regionsOf({ heap, resident, plan, canvas }: Drawing): Regions {
  const regions: Regions = { fixed: new Set(), versioned: new Map(), watched: new Map() };
  const pointee = (field: number): number => heap.getInt(field) >>> 0;
  regions.watched.set(Frame.width, Physical.type.end);
  for (const { stored } of splatsIn(resident).placed) regions.fixed.add(stored.splats);
  if (plan.kinds.splats.count > 0) return regions;

  if (plan.effects & Effect.occlusion) regions.versioned.set(canvas.occlusionMap, Symbol("new in each frame"));
  // The instances' BVH and the list of emitters get a new block whenever they change, so they need no version.
  regions.versioned.set(pointee(Frame.bvh), undefined);
  if (plan.samples > 0) {
    regions.versioned.set(resident.emitters.ids, undefined);
    for (const block of surroundingsOf(pointee)) regions.fixed.add(block);
  }
  const { surfaces } = resident.sorted;
  const tableEnd = surfaces.reduce((end, { record }) => Math.max(end, record + Instance.size), 0);
  regions.watched.set(pointee(Frame.nodes), tableEnd);
  for (const mesh of new Set(surfaces.map(({ mesh }) => mesh))) addMesh(regions, mesh);
  for (const material of materialsOf(heap, surfaces)) addMaterial(regions, material, pointee);
  return regions;
}

function surroundingsOf(pointee: (field: number) => number): number[] {
  const cellTotals = pointee(Physical.environment + Environment.cellTotals);
  const sky = cellTotals && pointee(Physical.environment + Environment.levels + FloatImage.texels);
  return [pointee(Physical.albedos + FloatImage.texels), cellTotals, sky];
}

function addMesh({ fixed, versioned }: Regions, { mesh, stored, bounds, bvh }: ResidentMesh): void {
  const { triangles, uvs, secondUvs, vertices, tangents, colors } = stored;
  for (const block of [triangles, uvs, secondUvs]) fixed.add(block);
  const posed = [
    [mesh, [vertices, tangents, colors]],
    [bounds, bvh?.blocks ?? []],
  ] as const;
  for (const [version, blocks] of posed) {
    for (const block of blocks) mesh.rest ? versioned.set(block, version) : fixed.add(block);
  }
}

function materialsOf({ ints }: Heap, instances: readonly ResidentInstance[]): Set<number> {
  const materials = new Set<number>();
  for (const instance of instances) {
    for (let cluster = 0, last = 0; cluster < instance.mesh.clusterCount; cluster++) {
      const material = ints[(instance.nodeAddress(cluster) + Node.material) >>> 2];
      if (material !== last) materials.add(material >>> 0);
      last = material;
    }
  }
  return materials;
}

/** A material's block includes the records of its textures, but not their pixels. */
function addMaterial({ fixed }: Regions, material: number, pointee: (field: number) => number): void {
  fixed.add(material);
  for (const slot of TEXTURE_SLOT_NAMES) {
    const texture = pointee(material + Material[slot]);
    for (let level = 0; texture && level <= pointee(texture + Texture.lastLevel); level++) {
      fixed.add(pointee(texture + Texture.levels + level * MipLevel.size + MipLevel.pixels));
    }
  }
}
