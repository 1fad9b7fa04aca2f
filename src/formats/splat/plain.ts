// The .splat format: no header, and 32 bytes for each splat.

import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps } from "../../threads/steps.js";
import { withRunCameras } from "../cameras/beside-splats.js";
import { FormatError, type InputFile } from "../reader.js";
import { SplatCollector } from "./collector.js";

enum Row {
  /** Three floats each. */
  center = 0,
  scale = 12,
  /** Four bytes each: red, green, blue and opacity; and w, x, y and z, with 0 at 128. */
  color = 24,
  rotation = 28,
  bytes = 32,
}

export async function readPlainSplats(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const { bytes } = file;
  if (bytes.length % Row.bytes !== 0) {
    throw new FormatError(
      file,
      `cut short: its ${bytes.length} bytes are not a whole number of ${Row.bytes}-byte splats`,
    );
  }
  const count = bytes.length / Row.bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const collector = new SplatCollector(file, count, 0);
  const { next } = collector;
  await countInSteps(count, observer.progress, (first, end) => {
    for (let at = first * Row.bytes; at < end * Row.bytes; at += Row.bytes) {
      for (let axis = 0; axis < 3; axis++) {
        next.center[axis] = view.getFloat32(at + Row.center + 4 * axis, true);
        next.scale[axis] = view.getFloat32(at + Row.scale + 4 * axis, true);
        next.color[axis] = bytes[at + Row.color + axis] / 255;
      }
      next.opacity = bytes[at + Row.color + 3] / 255;
      for (let part = 0; part < 4; part++) next.rotation[part] = bytes[at + Row.rotation + part] - 128;
      collector.add();
    }
  });
  return withRunCameras(file, observer, collector.finish(observer, "SPLAT"));
}
