// Makes the README's GIF: three demos in panes, in the pictures that the viewer shows on a terminal that has pixels.
// Time is counted in frames, so the GIF is the same on any machine, and it shows no frame rate.
import { writeFile } from "node:fs/promises";
import { encodeGif } from "../src/hosts/export/gif.js";
import { THEME } from "../src/hosts/export/theme.js";
import { CHARACTER, DotCanvas } from "../src/image/font.js";
import { paste, resized } from "../src/image/framebuffer.js";
import type { Mode, RenderOptions } from "../src/index.js";
import { Film, Framebuffer, fromHex, loadScene, openingOrbit, orbitCamera, Renderer, toRadians } from "../src/index.js";

const [COLUMNS, ROWS, FPS, FRAMES] = [152, 34, 25, 100];
/** The paths a pixel that the showroom gains in each frame as it settles, and that its sharp picture has. */
const SETTLING_PATHS = [2, 2, 4, 8, 16, 32, 32];
const SHARP_PATHS = 96;
/** A view has stood for this many frames when the viewer sharpens it. */
const REST_FRAMES = 4;

interface Pane {
  readonly demo: string;
  readonly mode: Mode;
  readonly note: string;
  /** In cells. Its title is on the row below. */
  readonly place: readonly [column: number, row: number, columns: number, rows: number];
  /** The degrees by which the camera has turned in a frame. The last frame leads back to the first. */
  yawAt(frame: number): number;
}

/** A turn away and back, which runs over the end of the loop, so that the GIF opens in motion. */
const swing = (degrees: number, startsAt: number, stopsAt: number) => (frame: number) => {
  const along = ((frame - startsAt + FRAMES) % FRAMES) / (stopsAt - startsAt + FRAMES);
  return along < 1 ? degrees * Math.sin(Math.PI * along) ** 2 : 0;
};

const PANES: readonly Pane[] = [
  {
    demo: "showroom",
    mode: "pathtrace",
    note: "path-traced on the CPU",
    place: [0, 0, 102, 33],
    yawAt: swing(-18, 91, 7),
  },
  { demo: "cube", mode: "phong", note: "", place: [103, 0, 49, 16], yawAt: (frame) => (360 * frame) / FRAMES },
  { demo: "glass", mode: "raytrace", note: "sharp at rest", place: [103, 17, 49, 16], yawAt: swing(25, 92, 12) },
];

const renderer = new Renderer();
const frames = Array.from(
  { length: FRAMES },
  () => new Framebuffer(COLUMNS * CHARACTER.width, ROWS * CHARACTER.height),
);
for (const frame of frames) new DotCanvas(frame, 1).fill(0, 0, frame.width, frame.height, THEME.background);
for (const pane of PANES) await drawPane(pane);
renderer.dispose();

const draw = async (frame: number): Promise<Framebuffer> => frames[Math.floor(frame)];
const clip = { frames: FRAMES, fps: FPS, isTransparent: false, draw };
await writeFile("docs/images/viewer.gif", encodeGif(clip, { glyphs: "half", depth: "truecolor" }, console.warn));

async function drawPane({ demo, mode, note, place: [column, row, columns, rows], yawAt }: Pane): Promise<void> {
  const scene = await loadScene(demo);
  const opening = openingOrbit(scene, demo === "cube" ? { pitch: toRadians(32) } : {});
  const [left, top] = [column * CHARACTER.width, row * CHARACTER.height];
  const [coarse, sharp] = [
    new Framebuffer(columns, 2 * rows),
    new Framebuffer(columns * CHARACTER.width, rows * CHARACTER.height),
  ];
  const background = scene.background ?? fromHex(THEME.background);
  const film = new Film(coarse.width, coarse.height);
  const sharpAfter = mode === "pathtrace" ? SETTLING_PATHS.length + 1 : REST_FRAMES;
  let [shown, rested] = [coarse, 0];

  for (const [index, frame] of frames.entries()) {
    const camera = orbitCamera({ ...opening, yaw: opening.yaw + toRadians(yawAt(index)) });
    const show = (picture: Framebuffer, options: RenderOptions): void => {
      const pixelAspect = (sharp.width / picture.width) * (picture.height / sharp.height);
      renderer.render(scene, camera, picture, { mode, background, pixelAspect, ...options });
      shown = resized(picture, sharp.width, sharp.height);
    };
    rested = index > 0 && yawAt(index) === yawAt(index - 1) ? rested + 1 : 0;
    if (rested === 0) show(coarse, { samples: 0 });
    else if (rested === sharpAfter) show(sharp, { samples: SHARP_PATHS });
    else if (rested < sharpAfter && mode === "pathtrace") show(coarse, { film, samples: SETTLING_PATHS[rested - 1] });

    paste(shown, frame, left, top);
    const title = `$ rastty ${demo}${note && `  # ${note}`}`;
    new DotCanvas(frame, 1).write(left + CHARACTER.width, top + sharp.height, title, THEME.foreground);
  }
}
