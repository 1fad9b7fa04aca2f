import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Mat4 } from "../../math/mat4.js";
import type { Description } from "../../scene/describe.js";
import type { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import type { FaultyEdges } from "../../scene/surface.js";

interface Answers {
  description: Description;
  faults: FaultyEdges;
}

type Shape = Pick<SceneObject["mesh"], "primitive" | "positions" | "origin" | "indices"> & { properties: string[] };

/** As much of a scene as it takes to describe it. What objects share is still shared when it has been copied. */
export interface Examination extends Pick<Scene, "up" | "provenance"> {
  readonly question: keyof Answers;
  readonly animations: readonly { name: string; duration: number }[];
  readonly objects: readonly { shape: Shape; materials: SceneObject["materials"]; matrix: Mat4 }[];
}

/** Answers on a thread of its own, which does not keep the process alive. */
export async function examine<Question extends keyof Answers>(
  scene: Scene,
  question: Question,
): Promise<Answers[Question]> {
  const workerData = examinationOf(scene, question);
  const worker = new Worker(createRequire(import.meta.url).resolve("#dist/examine-worker.js"), {
    workerData,
    execArgv: [],
  });
  const answer = once(worker, "message");
  // Only now, because listening for messages holds the process again.
  worker.unref();
  return (await answer)[0];
}

function examinationOf({ up, provenance, animations, objects }: Scene, question: keyof Answers): Examination {
  type Material = SceneObject["materials"][number];
  const shapeOf = remembering(({ primitive, positions, origin, indices, attributes }: SceneObject["mesh"]) => {
    return { primitive, positions, origin, indices, properties: [...(attributes.properties?.keys() ?? [])] };
  });
  // Textures are only counted, so their pixels stay behind.
  const blankFor = remembering((_image: object) => ({ width: 0, height: 0, data: new Uint8Array() }));
  const withoutPixels = remembering((material: Material): Material => {
    const { texture, emissiveTexture } = material;
    return {
      ...material,
      ...(texture && { texture: { image: blankFor(texture.image) } }),
      ...(emissiveTexture && { emissiveTexture: { image: blankFor(emissiveTexture.image) } }),
    };
  });
  const materialsOf = remembering((materials: readonly Material[]) => materials.map(withoutPixels));
  return {
    question,
    up,
    provenance,
    animations: animations.map(({ name, duration }) => ({ name, duration })),
    objects: objects.map(({ mesh, materials, world }) => {
      return { shape: shapeOf(mesh), materials: materialsOf(materials), matrix: world.matrix };
    }),
  };
}

/** Gives the same result again for the same argument. */
export function remembering<From, To>(make: (from: From) => To): (from: From) => To {
  const made = new Map<From, To>();
  return (from) => {
    if (!made.has(from)) made.set(from, make(from));
    return made.get(from) as To;
  };
}
