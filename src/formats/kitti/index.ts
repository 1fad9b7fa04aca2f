import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { NumberType } from "../binary-number.js";
import { bufferOf } from "../byte.js";
import type { StridedArray } from "../numpy/array.js";
import { PointTable, readCloud } from "../numpy/table.js";
import { FormatError, type InputFile } from "../reader.js";
import { scanWidthOf } from "./shape.js";

/** A scan is an array that NumPy wrote with no header. */
export async function readScan(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const { name, bytes } = file;
  const width = scanWidthOf({ name, bytes: bufferOf(bytes), size: bytes.length });
  if (!width)
    throw new FormatError(
      file,
      "a .bin file is read as a lidar scan of float32 x, y, z and intensity, but this is none",
    );
  const points: StridedArray = {
    name: "",
    shape: [1, bytes.length / (4 * width), 4],
    strides: [0, 4 * width, 4],
    view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
    start: 0,
    type: NumberType.float32,
    isLittleEndian: true,
  };
  return readCloud(file, observer, new PointTable({ points: [points], colors: [], values: [] }, 0), {
    format: "KITTI",
  });
}
