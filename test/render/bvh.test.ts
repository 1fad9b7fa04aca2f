import { describe, expect, it, vi } from "vitest";
import {
  Camera,
  createMaterial,
  Framebuffer,
  Light,
  Mesh,
  mat4,
  Renderer,
  SceneObject,
  sphere,
  torus,
} from "../../src/index.js";
import { Heap } from "../../src/render/heap.js";
import { sliverCone, sliverCylinder, sliverDisc, turned } from "../support/slivers.js";
import { card, covered, differing, draw, drawOnce, glowing, matte, pixelCamera, renderer, sceneOf } from "./stage.js";

const RAYS = { mode: "raytrace" };
const SIZE = [64, 64];
const ASKEW = mat4.multiply(mat4.rotation("x", 0.9), mat4.rotation("z", 0.6));
const outside = new Camera({ position: [0.3, 0.4, 5] });
const lit = (mesh) => sceneOf(new SceneObject(mesh, matte()), new Light({ position: [2, 3, 6] }));

/** A wavy sheet of 40,000 triangles, which is more than one chunk. */
function sheet(height = (x, y) => Math.sin(9 * x) * Math.cos(7 * y) * 0.1) {
  const [positions, indices, side] = [[], [], 142];
  for (let at = 0; at < side * side; at++) {
    const [x, y] = [(2 * (at % side)) / side - 1, (2 * Math.floor(at / side)) / side - 1];
    positions.push(x, y, height(x, y));
    if (at % side > 0 && at > side) indices.push(at, at - 1, at - side, at - 1, at - side - 1, at - side);
  }
  return { positions, indices: Uint32Array.from(indices) };
}

describe("rays", () => {
  const closed = {
    sphere: () => sphere(200),
    "sphere that is large enough for slabs": () => turned(sphere(560), ASKEW),
    cone: () => turned(sliverCone(40_000), ASKEW),
    cylinder: () => turned(sliverCylinder(40_000), ASKEW),
  };

  it.each(Object.keys(closed))("never slip out of a closed %s", (name) => {
    const scene = sceneOf(new SceneObject(closed[name](), glowing()));
    for (const target of [mat4.column(ASKEW, 1), mat4.column(ASKEW, 1).map((part) => -part), [0, 0, 1]]) {
      const camera = new Camera({ position: [0, 0, 0], target, fov: 2 });
      expect(covered(draw(scene, camera, [101, 101], { ...RAYS, cull: "none" }))).toBe(101 * 101);
    }
    renderer.forget(scene);
  });

  it.each([sliverCone, sliverCylinder, sliverDisc])("see long thin triangles where the rasterizer does: %o", (make) => {
    const scene = lit(turned(make(8000), ASKEW));
    const [traced, rasterized] = [RAYS, {}].map((options) => draw(scene, outside, SIZE, options));
    expect(covered(traced)).toBeGreaterThan(500);
    expect(differing(traced, rasterized, 8)).toBeLessThan(20);
    renderer.forget(scene);
  });

  it("leave no shadow of long thin triangles on themselves", () => {
    const scene = lit(turned(sliverDisc(20_000), ASKEW));
    expect(
      differing(draw(scene, outside, SIZE, { ...RAYS, shadows: true }), drawOnce(scene, outside, SIZE, RAYS)),
    ).toBe(0);
  });

  it("find the shadows of a mesh that is large enough for slabs, as of a coarse one", () => {
    const [coarse, fine] = [120, 520].map((segments) => {
      const scene = sceneOf(
        new SceneObject(turned(torus(segments), ASKEW), matte()),
        new Light({ position: [9, 1, 1] }),
      );
      return drawOnce(scene, outside, SIZE, { shadows: true });
    });
    expect(differing(coarse, fine, 12)).toBeLessThan(10);
  });

  it("find a small mesh from ten thousand times as far away, with no cracks", () => {
    const scene = sceneOf(new SceneObject(new Mesh(sheet()), glowing()));
    const camera = new Camera({ position: [3000, 2000, 10_000], fov: 1e-4 });
    expect(covered(drawOnce(scene, camera, SIZE, RAYS))).toBe(64 * 64);
  });

  it("find one of many triangles that all lie in one place", () => {
    const positions = [-9, -9, 0, 9, -9, 0, 0, 9, 0];
    const indices = Uint32Array.from({ length: 3 * 70_001 }, (_, at) => at % 3);
    const scene = sceneOf(new SceneObject(new Mesh({ positions, indices }), glowing()));
    expect(covered(drawOnce(scene, outside, [2, 2], RAYS))).toBe(4);
  });

  it.each([1, 2, 5, 17, 300])("see each of %i meshes where the rasterizer does", (count) => {
    const objects = Array.from({ length: count }, (_, index) => {
      const object = new SceneObject(index % 2 ? sphere(6) : torus(7), matte());
      const position = [Math.sin(index * 2.4), Math.cos(index * 1.7), Math.sin(index)];
      object.transform.set({ position, rotation: [index, 1, 0], scale: [0.3, 0.2, 0.3] });
      return object;
    });
    const scene = sceneOf(...objects, new Light({ position: [2, 3, 6] }));
    const [traced, rasterized] = [RAYS, {}].map((options) => draw(scene, outside, SIZE, options));
    expect(differing(traced, rasterized, 8)).toBeLessThan(covered(rasterized) / 10);
    renderer.forget(scene);
  });
});

it.each([0, 1, 2])("a cut-out's shadow has its holes in place, with the shortest edge at corner %i", (turn) => {
  const corners = [0, -8, 4, 0, 0, 4, 32, -4, 4];
  // Only the half of the triangle that is nearer its tip is there.
  const colors = { values: Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255) };
  const indices = Uint32Array.from([0, 1, 2], (corner) => (corner + turn) % 3);
  const leaf = new SceneObject(new Mesh({ positions: corners, indices, colors }), createMaterial({ alpha: "mask" }));
  const scene = sceneOf(card([0, -20, 32, 0], 0, matte()), leaf, new Light({ direction: [0, -10, -4] }));
  const picture = drawOnce(scene, pixelCamera(32, 20), [32, 20], { shadows: true });
  expect([8, 20].map((x) => picture.pixelAt(x, 14)[0] > 0)).toEqual([true, false]);
});

describe("a BVH", () => {
  const large = torus(400);

  it("over the instances is built again only when one has moved", () => {
    const scene = lit(sphere());
    const allocations = () => {
      const allocate = vi.spyOn(Heap.prototype, "allocate");
      draw(scene, outside, SIZE, RAYS);
      const { length } = allocate.mock.calls;
      allocate.mockRestore();
      return length;
    };
    allocations();
    expect(allocations()).toBe(0);
    scene.objects[0].transform.set({ position: [0.1, 0, 0] });
    expect([allocations(), allocations()]).toEqual([1, 0]);
    renderer.forget(scene);
  });

  it("is built in steps, which a synchronous frame finishes where they were left", async () => {
    const scene = lit(large);
    const whole = drawOnce(scene, outside, SIZE, RAYS);
    await renderer.prepare(scene, undefined, { shadows: false });
    const fractions = [];
    let hurried = new Framebuffer(...SIZE);
    const progress = (fraction) => {
      if (fractions.push(fraction) === 4) hurried = draw(scene, outside, SIZE, RAYS);
    };
    await renderer.prepare(scene, { progress }, { ...RAYS, threads: 1 });
    expect(fractions.length).toBe(4);
    expect(fractions[3]).toBeGreaterThan(fractions[1]);
    expect(differing(hurried, whole)).toBe(0);
    renderer.forget(scene);
  });

  it("gives the same picture when three threads build it", () => {
    const [one, three] = [1, 3].map((threads) => drawOnce(lit(large), outside, SIZE, { ...RAYS, threads }));
    expect(differing(one, three)).toBe(0);
  });

  it("gives its memory back when the scene is forgotten halfway through the build", async () => {
    const own = new Renderer();
    const scene = lit(large);
    await own.prepare(scene, undefined, { shadows: false });
    own.forget(scene);
    const before = own.memoryInUse;
    await own.prepare(scene, undefined, { shadows: false });
    const progress = (fraction) => fraction > 0.3 && own.forget(scene);
    await own.draw(scene, outside, new Framebuffer(...SIZE), { ...RAYS, threads: 1 }, { progress });
    expect(own.memoryInUse).toBe(before);
    own.dispose();
  });

  it.each([
    ["a near one", (x, y) => x * y * 0.3],
    ["a crumpled one", (x, y) => Math.sin(1e4 * x * y) * 3],
  ])("shows a pose the same as if it had come first, after %s", (_, height) => {
    const rest = new Mesh(sheet(() => 0));
    const [first, second] = [sheet(height), sheet()].map(({ positions }) => rest.deformed(positions));
    for (const [before, after] of [
      [first, second],
      [second, first],
    ]) {
      const used = lit(before);
      draw(used, outside, [1, 1], RAYS);
      used.objects[0].mesh = after;
      const [refitted, fresh] = [used, lit(after)].map((scene) => drawOnce(scene, outside, [32, 32], RAYS));
      expect(covered(fresh)).toBeGreaterThan(100);
      expect(differing(refitted, fresh)).toBe(0);
    }
  });
});
