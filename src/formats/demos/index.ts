import type { SceneSource } from "../../scene/source.js";
import { cubeScene, knotScene, sphereScene, torusScene } from "./solids.js";

/** What `rastty render` does with a demo unless told otherwise. */
export interface Preset {
  readonly size: readonly [width: number, height: number];
  readonly fps: number;
  /** Options for the renderer. */
  readonly render?: { readonly aa: number };
}

export interface Demo extends SceneSource {
  readonly preset?: Preset;
}

export const demoScenes: readonly Demo[] = [
  { name: "cube", open: async () => cubeScene() },
  ...["showroom", "glass", "mirror-ball", "mirror", "lights", "textures"].map(sceneFileDemo),
  { name: "knot", open: async () => knotScene() },
  { name: "torus", open: async () => torusScene() },
  { name: "sphere", open: async () => sphereScene() },
  { name: "topologies", open: async () => (await import("./topologies.js")).topologiesScene() },
  {
    name: "pinhole",
    open: async () => (await import("./pinhole.js")).pinholeScene(),
    preset: { size: [512, 512], fps: 30, render: { aa: 1 } },
  },
];

function sceneFileDemo(name: string): Demo {
  return { name, open: async (observer) => (await import("./scene-files.js")).openSceneFile(name, observer) };
}
