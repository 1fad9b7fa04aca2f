import type { RenderTiming } from "../../hosts/bench.js";
import { timeRenderer } from "../../hosts/bench.js";
import type { Scene } from "../../scene/scene.js";
import { defineCommand, requireInputs } from "../command.js";
import { reportWarning } from "../messages.js";
import { size, viewOptions, wholeNumber } from "../options.js";
import type { Report } from "../report.js";
import { reportOnEach, reportOptions } from "../report.js";

const DEFAULT_SIZE = [400, 200] as const;
const DEFAULT_FRAMES = 180;

function timingRows(timing: RenderTiming): [string, string][] {
  const { triangles, width, height, mode, device, frames, covered, wallMsPerFrame, cpuMsPerFrame } = timing;
  return [
    ["triangles", triangles.toLocaleString("en")],
    ["frames", `${frames} of ${width}x${height}, ${mode}`],
    ["device", device],
    ["covered", `${covered.toLocaleString("en")} pixels in the last frame`],
    ["wall", `${wallMsPerFrame.toFixed(3)} ms a frame (${Math.round(1000 / wallMsPerFrame)} a second)`],
    ["CPU", `${cpuMsPerFrame.toFixed(3)} ms a frame`],
  ];
}

export const command = defineCommand({
  usage: "INPUT... [--json] [OPTIONS]",
  summary: "Time the renderer",
  options: {
    ...reportOptions,
    size: size(`WIDTHxHEIGHT in pixels (${DEFAULT_SIZE.join("x")})`),
    frames: wholeNumber(`How many frames to time, after warming up (${DEFAULT_FRAMES})`, 1, 1_000_000),
    ...viewOptions,
    yaw: { ...viewOptions.yaw, help: "Degrees that the camera starts from the front (0)" },
    pitch: { ...viewOptions.pitch, help: "Degrees that the camera looks down from above (0)" },
    up: { ...viewOptions.up, help: "The axis that the model turns about" },
    spin: { ...viewOptions.spin, help: "Degrees a second at --fps; by default, 2 degrees a frame" },
    fps: { ...viewOptions.fps, help: "Frames to a second of motion (60)" },
    aa: { ...viewOptions.aa, help: "N by N samples a pixel (1)" },
    cull: { ...viewOptions.cull, help: "Which back faces to skip (back)" },
    // Timing ends at the framebuffer, so these change nothing; a viewer's command line may still be timed as it is.
    glyphs: { ...viewOptions.glyphs, hidden: true },
    color: { ...viewOptions.color, hidden: true },
  },
  examples: [
    ["$0 bench bunny.obj --threads 1", "Milliseconds a frame on one thread"],
    ["$0 bench mirror-ball --size 1280x720 --json", "A scene, with its own camera and lights"],
  ],
  async run(inputs, { size: [width, height] = DEFAULT_SIZE, frames = DEFAULT_FRAMES, ...options }) {
    requireInputs(inputs, "bench");
    const { json, root, define, ...settings } = options;
    const time = async (scene: Scene, name: string): Promise<Report> => {
      const timing = await timeRenderer({ scene, name }, settings, { width, height }, frames, reportWarning);
      return { facts: () => timing, rows: () => timingRows(timing) };
    };
    await reportOnEach(inputs, options, time, { skipsPixels: false });
  },
});
