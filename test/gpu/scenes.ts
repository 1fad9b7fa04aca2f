import { Camera, createMaterial, cube, Light, Mesh, SceneObject, sphere, torus } from "../../src/index.js";
import * as mat4 from "../../src/math/mat4.js";
import { GltfBuilder } from "../formats/gltf/builder.js";
import { card, sceneOf } from "../render/stage.js";
import { seededRandom } from "../support/random.js";

export const physical = (terms) => createMaterial({ model: "physical", metallic: 0, roughness: 1, ior: 1.5, ...terms });
export const lambert = (color, terms) => physical({ color, specularWeight: 0, ...terms });

/** A texture of random bytes, each of at least `least`. */
export function noise(seed, more = {}, least = [0, 0, 0, 0]) {
  const random = seededRandom(seed);
  const data = Uint8Array.from({ length: 4 * 16 * 8 }, (_, at) => least[at % 4] + (256 - least[at % 4]) * random());
  return { image: { width: 16, height: 8, data }, ...more };
}

export const front = new Camera({ position: [0, 0, 3.2] });

/** A ring in front of a wall, under a lamp. */
export const ringOf = (material, ...more) =>
  sceneOf(
    new SceneObject(torus(), material, { rotation: [1, 0.3, 0] }),
    card([-3, -2, 1, 2], -1, createMaterial({ color: [0.7, 0.5, 0.3], texture: noise(9) })),
    new Light({ position: [2, 3, 4] }),
    ...more,
  );

/** Closed but for its front, and lit only by a panel. */
export function room() {
  const wall = (color, position, rotation, terms, size = 1) => {
    const square = card([-size, -size, size, size], 0, lambert(color, terms));
    square.transform.set({ position, rotation });
    return square;
  };
  const [white, quarter] = [[0.75, 0.75, 0.75], Math.PI / 2];
  return sceneOf(
    wall(white, [0, 0, -1]),
    wall(white, [0, -1, 0], [-quarter, 0, 0]),
    wall(white, [0, 1, 0], [quarter, 0, 0]),
    wall([0.7, 0.1, 0.1], [-1, 0, 0], [0, quarter, 0]),
    wall([0.1, 0.6, 0.1], [1, 0, 0], [0, -quarter, 0]),
    wall([0, 0, 0], [0, 0.99, 0], [quarter, 0, 0], { emissive: [9, 8, 6], doubleSided: false }, 0.35),
    new SceneObject(cube(), physical({ metallic: 1, roughness: 0.3 }), {
      position: [-0.4, -0.5, -0.3],
      rotation: [0, 0.4, 0],
      scale: [-0.25, 0.5, 0.25],
    }),
    new SceneObject(sphere(), physical({ roughness: 0, transmission: 1, thickness: 1 }), {
      position: [0.4, -0.65, 0.3],
      scale: 0.35,
    }),
  );
}

/** A ring whose right half follows a joint, which turns by a quarter in the first second. */
export async function bendingRing() {
  const ring = torus();
  const points = Array.from({ length: ring.positions.length / 3 }, (_, vertex) => ring.vertex(vertex));
  const model = new GltfBuilder(points.flat());
  model.primitive.indices = model.accessor(Uint16Array.from(ring.indices), 1);
  model.json.nodes = [{ children: [1, 3] }, { children: [2] }, {}, { mesh: 0, skin: 0 }];
  model.json.skins = [
    { joints: [1, 2], inverseBindMatrices: model.accessor([mat4.IDENTITY, mat4.IDENTITY].flat(), 16) },
  ];
  const weights = points.map(([x]) => Math.min(1, Math.max(0, 0.5 + x)));
  Object.assign(model.primitive.attributes, {
    JOINTS_0: model.accessor(Uint8Array.from(points.flatMap(() => [0, 1, 0, 0])), 4),
    WEIGHTS_0: model.accessor(
      weights.flatMap((weight) => [1 - weight, weight, 0, 0]),
      4,
    ),
  });
  model.animate(2, "rotation", [0, 1, 2], [0, 0, 0, 1, Math.SQRT1_2, 0, 0, Math.SQRT1_2, 0, 0, 0, 1]);
  const { scene } = await model.read();
  scene.add(new Light({ position: [2, 3, 4] }));
  return scene;
}

/** Long thin triangles at a slant, for which the BVH has oriented nodes, with a colour for each vertex. */
export function sticks(count) {
  const random = seededRandom(3);
  const positions = Array.from({ length: count }, (_, stick) => {
    const [x, z] = [(2 * stick) / count - 1, 0.2 * random()];
    return [x - 1, -1, z - 1, x - 1 + 3 / count, -1, z - 1, x + 1, 1, z + 1];
  }).flat();
  const colors = { values: Uint8Array.from({ length: 12 * count }, (_, at) => (at % 4 === 3 ? 255 : 256 * random())) };
  return new SceneObject(new Mesh({ positions, colors }));
}
