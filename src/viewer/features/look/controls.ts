import { MODES, type Mode } from "../../../render/options.js";

import type { Controls } from "../../commands/command.js";
import { neighbor, toggle } from "../../commands/option-commands.js";
import type { LiveView } from "../../state/live-view.js";

const MODE_MEANINGS: Readonly<Record<Mode, string>> = {
  phong: "lit at every pixel",
  gouraud: "lit at the vertices, and blended",
  flat: "lit once for each triangle",
  wireframe: "every edge",
  "hidden-line": "the edges that are in sight",
  points: "the vertices",
  unlit: "colours without light",
  normals: "which way each surface faces",
  depth: "nearer is brighter",
  raytrace: "rays, for glass and mirrors",
  pbr: "real materials, lit from all around",
  pathtrace: "light that bounces",
  splats: "Gaussian splats",
};

function stepMode(live: LiveView, way: 1 | -1): string {
  const mode = neighbor(MODES, live.view.mode, way);
  live.set({ mode });
  return `${mode}: ${MODE_MEANINGS[mode]}`;
}

export const lookControls: Controls = {
  commands: [
    {
      name: "next-mode",
      help: "next way of drawing",
      keys: ["m"],
      run: ({ live }) => stepMode(live, 1),
    },
    { name: "previous-mode", help: "previous way of drawing", keys: ["S-m"], run: ({ live }) => stepMode(live, -1) },
    toggle("textures", "t", "textures"),
    toggle("shadows", "x", "shadows"),
    toggle("ao", "b", "occlusion"),
    toggle("outline", "S-o", "outline"),
    toggle("edges", "S-e", "edges"),
  ],
  status: ({ view }) => ({ text: view.mode, tone: "accent", priority: 80 }),
};
