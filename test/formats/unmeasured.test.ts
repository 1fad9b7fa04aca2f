import { describe, expect, it } from "vitest";
import { las } from "./las/samples.js";
import { read } from "./reading.js";
import { lines, ply } from "./samples.js";

const text = (points, prefix = "") => lines(points.map((point) => prefix + point.join(" ")));
const WRITERS = {
  "a.xyz": text,
  "a.pcd": (points) => lines("FIELDS x y z", `POINTS ${points.length}`, "DATA ascii") + text(points),
  "a.ply": (points) => ply("binary_little_endian", [["vertex", ["float x", "float y", "float z"], points]]),
  "a.las": (points) =>
    las(
      points.map((point) => point.map((value) => 100 * value - 70)),
      { offset: [0.7, 0.7, 0.7] },
    ),
  "a.obj": (points) => text(points, "v "),
  "a.off": (points) => `OFF\n${points.length} 0 0\n${text(points)}`,
};

const grid = (side, [x, y, z]) =>
  Array.from({ length: side * side }, (_, at) => [x + (at % side), y + Math.floor(at / side), z]);
const zeros = (count) => Array(count).fill([0, 0, 0]);

describe.for(Object.keys(WRITERS))("points at the origin of %s", (name) => {
  const factsOf = async (points) => (await read({ [name]: WRITERS[name](points) })).facts;

  it("are left out if the scan is far away", async () => {
    for (const [side, count] of [
      [10, 1],
      [40, 2000],
    ]) {
      const facts = await factsOf([...zeros(count), ...grid(side, [500, 900, 80])]);
      expect(facts).toMatchObject({ points: side * side, min: [500, 900, 80] });
    }
  });

  it("are kept in a cloud that lies about it, or beside it", async () => {
    expect((await factsOf([...grid(10, [-5, -5, 1]), ...zeros(9)])).points).toBe(109);
    expect((await factsOf([...grid(10, [9, 9, 9]), ...zeros(1)])).points).toBe(101);
    expect((await factsOf([...grid(2, [900, 900, 900]), ...zeros(1)])).points).toBe(5);
  });
});

it("judges by the whole cloud, and not by the batch that a point is in", async () => {
  const points = [...zeros(1), ...grid(400, [9000, 9000, 1]), [-9000, -9000, -1]];
  expect((await read({ "a.xyz": text(points) })).facts.points).toBe(points.length);
});
