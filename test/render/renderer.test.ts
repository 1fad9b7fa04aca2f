import { describe, expect, it } from "vitest";
import {
  Camera,
  cube,
  Framebuffer,
  knot,
  loadScene,
  Mesh,
  MODES,
  openingOrbit,
  orbitCamera,
  Renderer,
  SceneObject,
  sphere,
  vec3,
} from "../../src/index.js";
import { asText, card, differing, draw, drawOnce, glowing, pixelCamera, renderer, sceneOf } from "./stage.js";

describe("a changing scene", () => {
  it.each(["phong", "raytrace"])("is followed in %s as objects move, deform, change and leave", (mode) => {
    const object = card([0, -1, 1, 0], 0, glowing());
    const scene = sceneOf(object);
    const shown = () => draw(scene, pixelCamera(6, 1), [6, 1], { mode });
    const shifted = (mesh, by) => [0, 1, 2, 3].flatMap((vertex) => vec3.add(mesh.vertex(vertex), [by, 0, 0]));
    const rest = object.mesh;
    expect(asText(shown())).toEqual(["#....."]);
    object.transform.set({ position: [1, 0, 0] });
    expect(asText(shown())).toEqual([".#...."]);
    for (const [by, expected] of [
      [1, "..#..."],
      [2, "...#.."],
    ]) {
      object.mesh = rest.deformed(shifted(rest, by));
      expect(asText(shown())).toEqual([expected]);
    }
    object.materials = [glowing([0, 1, 0])];
    expect(shown().pixelAt(3, 0)).toEqual([0, 255, 0, 255]);
    object.mesh = card([3, -1, 5, 0], 0).mesh;
    scene.add(new SceneObject(rest, glowing()));
    expect(asText(shown())).toEqual(["#...##"]);
    object.detach();
    expect(asText(shown())).toEqual(["#....."]);
  });

  it("stays in an orthographic view however far an object moves", () => {
    const object = new SceneObject(cube());
    const scene = sceneOf(object);
    const shown = () => asText(draw(scene, new Camera({ orthographic: true }), [8, 8]));
    const before = shown();
    object.transform.set({ position: [0, 0, -400] });
    expect(shown()).toEqual(before);
  });

  it("draws a pose the same whichever pose came first", () => {
    const rest = new Mesh({
      positions: [0, -1, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0],
      indices: Uint32Array.of(0, 1, 2, 1, 0, 3),
    });
    const folded = (depth) => rest.deformed([0, -1, 0, 0, 1, 0, -1, 0, depth, 1, 0, depth]);
    const [used, fresh] = [0, -1].map((depth) => sceneOf(new SceneObject(folded(depth))));
    draw(used, new Camera(), [40, 40]);
    used.objects[0].mesh = folded(-1);
    expect(differing(drawOnce(used, new Camera(), [40, 40]), drawOnce(fresh, new Camera(), [40, 40]), 1)).toBe(0);
  });

  it("takes no more memory as it spins, and gives all back when forgotten", async () => {
    const own = new Renderer();
    const picture = new Framebuffer(40, 30);
    const spin = (scene, frames) => {
      for (let frame = 0; frame < frames; frame++) {
        scene.pose(frame / 10);
        own.render(scene, orbitCamera(openingOrbit(scene, { yaw: frame })), picture);
      }
      return own.memoryInUse;
    };
    const first = await loadScene("mirror");
    const used = spin(first, 2);
    expect(spin(first, 30)).toBe(used);
    own.forget(first);
    const idle = own.memoryInUse;
    const second = await loadScene("textures");
    expect(spin(second, 2)).toBeGreaterThan(idle);
    own.forget(second);
    expect(own.memoryInUse).toBe(idle);
  });

  it("is the same prepared or not", async () => {
    const [plain, prepared] = [0, 1].map(() => sceneOf(new SceneObject(knot()), new SceneObject(sphere())));
    const reported = [];
    await renderer.prepare(prepared, { progress: (done) => void reported.push(done) });
    expect(reported.length).toBeGreaterThan(2);
    expect(reported).toEqual(reported.toSorted());
    expect(differing(drawOnce(plain, new Camera(), [30, 30]), drawOnce(prepared, new Camera(), [30, 30]))).toBe(0);
  });
});

describe("threads", () => {
  it.each([...MODES.map((mode) => ["knot", mode]), ["mirror", "phong"], ["glass", "raytrace"], ["textures", "phong"]])(
    "draw %s in %s bit for bit as one thread does",
    async (name, mode) => {
      const scene = await loadScene(name);
      const camera = orbitCamera(openingOrbit(scene));
      const frame = (threads) =>
        draw(scene, camera, [150, 110], { mode, aa: 3, shadows: true, edges: name === "mirror", threads }).data;
      const alone = frame(1);
      expect([2, 3, 8].map((threads) => Buffer.compare(frame(threads), alone))).toEqual([0, 0, 0]);
    },
  );

  it("break a tie in depth the same way", () => {
    const mesh = sphere();
    const scene = sceneOf(new SceneObject(mesh, glowing([1, 0, 0])), new SceneObject(mesh, glowing([0, 1, 0])));
    for (const threads of [1, 4, 1])
      expect(new Set(draw(scene, new Camera(), [60, 60], { threads }).pixels)).toEqual(new Set([0, 0xff00ff00]));
  });
});

describe("picking", () => {
  const size = { width: 120, height: 80 };
  const box = sceneOf(new SceneObject(cube(), undefined, { position: [1e6, 10, 10], scale: [10, 10, 10] }));

  it.each([false, true])("unprojects to the surface, and snaps to corners (orthographic: %s)", (orthographic) => {
    const camera = orbitCamera(openingOrbit(box, { orthographic }));
    const pickNear = (point, offset, snap) => {
      const [x, y] = camera.project(point, size);
      return renderer.pick(box, camera, size, [x + offset, y], {}, snap);
    };
    const onFace = pickNear([1e6 + 2, 12, 20], 0, 3);
    expect(onFace.snapped).toBe(false);
    expect(onFace.point[2]).toBeCloseTo(20, 1);
    expect(vec3.distance(onFace.point, [1e6 + 2, 12, 20])).toBeLessThan(0.5);

    const [a, b] = [pickNear([1e6 - 10, 0, 20], -2, 4), pickNear([1e6 + 10, 20, 0], 2, 4)];
    expect(vec3.distance(a.point, b.point)).toBeCloseTo(20 * 3 ** 0.5, 4);
    expect(renderer.pick(box, camera, size, [1, 1], {}, 4)).toBeUndefined();
  });

  it("snaps to a point of a cloud", () => {
    const cloud = sceneOf(
      new SceneObject(new Mesh({ primitive: "points", positions: [0, 0, 0, 1, 0.5, 0.25, -1, 0, 0] })),
    );
    const [x, y] = new Camera().project([1, 0.5, 0.25], size);
    expect(renderer.pick(cloud, new Camera(), size, [x + 2, y - 1], {}, 4)).toMatchObject({
      point: [1, 0.5, 0.25],
      snapped: true,
    });
  });
});
