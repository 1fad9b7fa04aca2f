import { readFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { expect, it, onTestFinished } from "vitest";
import { takeSnapshot } from "../../../src/hosts/files/snapshot.js";
import { loadScene } from "../../../src/hosts/load-scene.js";
import { Renderer } from "../../../src/render/renderer.js";
import { rastty } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";
import { boxObj } from "../../viewer/scenes.js";
import { shotOf } from "../../viewer/views.js";

it("saves a drawing with its names and dimensions, as render does", async () => {
  const [cwd, renderer] = [scratchFolder({ "box.obj": boxObj([1, 2, 3]) }), new Renderer()];
  onTestFinished(() => renderer.dispose());
  const options = "--drawing --background transparent --aa 1 --size 1920x240".split(" ");
  await rastty(["render", "box.obj", ...options, "-o", "out.png"], { cwd });
  const shot = shotOf({ drawing: true, background: "transparent", aa: 1 }, await loadScene(path.join(cwd, "box.obj")));
  const { data } = await takeSnapshot(shot, renderer, { width: 80, height: 10 }, undefined);
  expect(PNG.sync.read(readFileSync(path.join(cwd, "out.png"))).data.equals(data)).toBe(true);
});
