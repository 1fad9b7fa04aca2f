import { once } from "node:events";
import { Renderer } from "../../../src/render/renderer.js";
import { SceneObject } from "../../../src/scene/object.js";
import { orbitCamera } from "../../../src/scene/orbit.js";
import { Scene } from "../../../src/scene/scene.js";
import { measurementLines } from "../../../src/viewer/features/measure/reading.js";
import { controllerOf, stateOf } from "../views.js";

const VIEWPORT = { columns: 80, rows: 23, width: 80, height: 46 };
const renderer = new Renderer();

export function sceneOf(...meshes): Scene {
  const scene = new Scene();
  for (const mesh of meshes) scene.add(new SceneObject(mesh));
  return scene;
}

/** A viewer of 80 by 24 cells with no terminal, measuring. Each click gives the reading as text. */
export async function measuring(scene: Scene, settings = {}) {
  const sources = [{ name: "part", open: async () => scene }];
  const state = stateOf({ renderer, sources, settings: { up: "z", spin: 0, ...settings } });
  const controller = controllerOf(state);
  await once(state, "tried");
  const { live } = state;
  live.showIn(VIEWPORT);
  const read = () =>
    measurementLines({ ...live.shot, onAnalysis: undefined }, "")
      .map((line) => line.map(({ text }) => text).join(""))
      .join("\n");
  const clickCells = (...cells: number[][]) => {
    live.set({ measured: [] });
    for (const [column, row] of cells) {
      for (const action of ["press", "release"] as const) {
        controller.onMouse({ action, button: "left", column, row }, Number.NaN);
      }
    }
    return read();
  };
  const cellOf = (point) => {
    const [x, y] = orbitCamera(live.shown.orbit).project(point, VIEWPORT);
    return [Math.floor(x), Math.floor(y / 2)];
  };
  return {
    live,
    read,
    clickCells,
    click: (...points: number[][]) => clickCells(...points.map(cellOf)),
    /** The first line of each different reading, over a grid of cells. */
    everyReading(): string[] {
      const cells = Array.from({ length: 30 }, (_, at) => [21 + 7 * (at % 6), 2 + 4 * Math.floor(at / 6)]);
      return [...new Set(cells.map((cell) => clickCells(cell).split("\n")[0]))];
    },
  };
}
