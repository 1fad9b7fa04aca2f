import { lines, pack } from "../samples.js";

/** One camera at (5, 1, 2) that looks along -x with z up. Its right is +y. */
export const LENS = { width: 120, height: 80, fx: 100, fy: 150, cx: 45, cy: 52 };
const POSE = [0.5, 0.5, 0.5, -0.5, -1, 2, 5];
/** A red point, and two that give the scene a size. */
export const POINTS = [
  [1, 2.22, 2.68, 255, 0, 0],
  [0, 0, 1.5, 0, 0, 255],
  [-1, 3, 1.5, 0, 0, 255],
];
/** The red point is 1.22 to the right, 0.68 up and 4 ahead. */
export const pixelFor = ({ fx, fy, cx, cy }) => [cx + (fx * 1.22) / 4, cy - (fy * 0.68) / 4];

const { width, height, fx, fy, cx, cy } = LENS;

export const colmapText = () => ({
  "points3D.txt": lines(
    "# points",
    POINTS.map((point, at) => `${at + 1} ${point.join(" ")} 0.5 1 ${at}`),
  ),
  "cameras.txt": lines(`7 OPENCV ${width} ${height} ${fx} ${fy} ${cx} ${cy} 0 0 0 0`),
  "images.txt": lines(`1 ${POSE.join(" ")} 7 a.png`, "1 1 1 2 2 2 3 3 3 4 4 -1"),
});

const [ints, doubles] = ["int", "double"].map(
  (type) =>
    (...values) =>
      pack(type, values),
);
const longs = (...values) => ints(...values.flatMap((value) => [value, 0]));

export const colmapBinary = () => ({
  "points3D.bin": Buffer.concat([
    longs(POINTS.length),
    ...POINTS.flatMap((point, at) => [
      longs(at + 1),
      doubles(...point.slice(0, 3)),
      Buffer.from(point.slice(3)),
      doubles(0.5),
      longs(1),
      ints(1, at),
    ]),
  ]),
  "cameras.bin": Buffer.concat([longs(1), ints(7, 1), longs(width, height), doubles(fx, fy, cx, cy)]),
  "images.bin": Buffer.concat([
    longs(1),
    ints(1),
    doubles(...POSE),
    ints(7),
    Buffer.from("a.png\0"),
    longs(1),
    doubles(1, 1),
    longs(1),
  ]),
});

export const TRANSFORMS = {
  ...{ w: width, h: height, fl_x: 1, fl_y: fy, cx, cy },
  frames: [
    {
      file_path: "./images/a.png",
      fl_x: fx,
      transform_matrix: [
        [0, 0, 1, 5],
        [1, 0, 0, 1],
        [0, 1, 0, 2],
        [0, 0, 0, 1],
      ],
    },
  ],
};

export const RUN_CAMERAS = [
  {
    id: 0,
    img_name: "a.png",
    width,
    height,
    position: [5, 1, 2],
    rotation: [
      [0, 0, -1],
      [1, 0, 0],
      [0, -1, 0],
    ],
    fx,
    fy,
  },
];
