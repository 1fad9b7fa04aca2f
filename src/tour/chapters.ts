// The tour's script. A caption fits two lines of 80 columns.
import { openSceneFile } from "../formats/demos/scene-files.js";
import type { Mode } from "../render/options.js";
import type { LoadObserver } from "../scene/source.js";
import type { ViewSettings } from "../viewer/options/table.js";
import { frustum } from "./stages/frustum.js";
import { gem, topologies, transforms } from "./stages/geometry.js";
import { coarseBall, lightTerms } from "./stages/light.js";
import { pinhole } from "./stages/pinhole.js";
import { crossing, halfBlocks, slowFill } from "./stages/pixels.js";
import type { Stage } from "./stages/props.js";
import { stillLife } from "./stages/still-life.js";

/** The steps that are played on one stage. */
export interface Chapter {
  /** `step` counts from 0 within the chapter. */
  stage(observer: LoadObserver, step: number): Stage | Promise<Stage>;
  readonly settings?: ViewSettings;
  readonly paneModes?: readonly Mode[];
  readonly steps: readonly (readonly [seconds: number, title: string, text: string])[];
}

const FACE_ON = { yaw: 0, pitch: 0 };
const DIAGRAM = { ...FACE_ON, mode: "unlit", ortho: true } as const;

export const CHAPTERS: readonly Chapter[] = [
  {
    stage: gem,
    settings: { cull: "back" },
    steps: [
      [5, "Points.", "A 3D model starts as a list of vertices, each just an x, a y and a z. Here are twelve."],
      [4, "Edges.", "Joining pairs of vertices gives a wireframe."],
      [5, "Triangles.", "Three vertices always lie in one plane, so every surface is made of triangles."],
    ],
  },
  {
    stage: topologies,
    settings: FACE_ON,
    steps: [
      [
        8,
        "Topologies.",
        "A list takes three new vertices for each triangle. A strip reuses the last two. A loop is a strip that closes.",
      ],
    ],
  },
  {
    stage: transforms,
    settings: { yaw: 0, pitch: 55 },
    steps: [
      [
        6,
        "Transforms.",
        "A matrix places a model in the world. The left arrow is turned about its origin, then moved along x.",
      ],
      [6, "Order matters.", "The same move and the same turn, the other way round, end somewhere else."],
    ],
  },
  {
    stage: pinhole,
    settings: DIAGRAM,
    steps: [
      [
        8,
        "Perspective.",
        "Light goes straight through a pinhole to the film. Twice as far away is half as tall there, so a renderer divides by distance.",
      ],
    ],
  },
  {
    stage: frustum,
    settings: { yaw: 0, pitch: 55 },
    steps: [
      [5, "The frustum.", "A camera sees only what is inside this pyramid, from its near plane to its far one."],
      [5, "Culling.", "An object wholly outside is dropped at once, before any work is spent on its triangles."],
      [6, "Clipping.", "A triangle that crosses a side is cut there, and only the part inside goes on."],
    ],
  },
  {
    stage: slowFill,
    settings: { ...FACE_ON, mode: "unlit" },
    steps: [
      [
        9,
        "Rasterizing.",
        "A pixel is filled if its centre is inside all three edges. Its colour is a blend of the three corners' colours.",
      ],
    ],
  },
  {
    stage: halfBlocks,
    settings: DIAGRAM,
    steps: [
      [
        7,
        "Two pixels a cell.",
        "A terminal prints ▄ in the lower pixel's colour, on a background of the upper one's. That is all you are seeing.",
      ],
    ],
  },
  {
    stage: crossing,
    paneModes: ["phong", "depth"],
    steps: [
      [7, "The depth buffer.", "Each pixel remembers how far away its surface is, and only a nearer one replaces it."],
    ],
  },
  {
    stage: (_, step) => lightTerms(step),
    settings: { ...FACE_ON, target: [0, -0.15, 0], distance: 4.2 },
    steps: [
      [4, "Ambient light", "is the same everywhere, so alone it shows only an outline."],
      [5, "Diffuse light", "is brightest where a surface faces the lamp. That is what gives it shape."],
      [5, "Specular light", "is the lamp's own reflection, which makes a surface look glossy."],
    ],
  },
  {
    stage: coarseBall,
    settings: FACE_ON,
    paneModes: ["flat", "gouraud", "phong"],
    steps: [
      [
        9,
        "Shading.",
        "Flat lights each triangle once. Gouraud lights its corners and blends. Phong lights every pixel, and keeps the highlight.",
      ],
    ],
  },
  {
    stage: () => stillLife({}),
    steps: [
      [6, "Textures.", "Each vertex names a place in a picture, and each pixel looks up its colour between them."],
    ],
  },
  {
    stage: () => stillLife({ mirror: true }),
    steps: [[7, "A mirror", "is the scene drawn a second time, by the camera's reflection behind the glass."]],
  },
  {
    stage: () => stillLife({ movingLight: true }),
    settings: { shadows: true },
    steps: [[6, "Shadows.", "Each pixel sends a ray towards the lamp. If something is in the way, it stays dark."]],
  },
  {
    stage: () => stillLife({ glass: true }),
    settings: { shadows: true, mode: "raytrace" },
    steps: [
      [7, "Ray tracing.", "A ray from the eye bends as it enters glass and again as it leaves, so the ball is a lens."],
    ],
  },
  {
    stage: async (observer) => ({ scene: await openSceneFile("showroom", observer) }),
    settings: { shadows: true, mode: "pathtrace" },
    steps: [
      [
        8,
        "Path tracing",
        "follows light as it bounces at random, and averages the paths. That ends the tour: now try rastty on a model of your own.",
      ],
    ],
  },
];
