// Parts with holes of known sizes, built by OpenSCAD.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

export const bracket = (sides) => `
$fn = ${sides};
difference() {
  union() { cube([100, 60, 10]); cube([100, 8, 40]); translate([88, 48, 9]) cylinder(d = 12, h = 7); }
  for (x = [15, 65]) translate([x, 20, -1]) cylinder(d = 5.2, h = 12);
  translate([30, 20, 4]) cylinder(d = 6, h = 7);
  translate([45, 20, 0]) rotate_extrude() polygon([[0, -1], [2.25, -1], [2.25, 7], [4.5, 7], [4.5, 11], [0, 11]]);
  translate([80, 20, 0]) rotate_extrude() polygon([[0, -1], [2, -1], [2, 8], [5, 11], [0, 11]]);
  translate([20, -1, 28]) rotate([-90, 0, 0]) cylinder(d = 8, h = 10);
  translate([20, 45, 5]) rotate([0, 30, 0]) cylinder(d = 3, h = 20, center = true);
  hull() for (x = [35, 50]) translate([x, 45, -1]) cylinder(d = 6, h = 12);
  translate([58, 40, 9]) linear_extrude(2) text("O8o", size = 7, $fn = 12);
}`;

const built = new Map();

/** As in `solids.ts`: a list of triangles, each of three points. */
export function trianglesOf(source: string) {
  if (built.has(source)) return built.get(source);
  const cwd = mkdtempSync(path.join(tmpdir(), "rastty-scad-"));
  try {
    writeFileSync(path.join(cwd, "part.scad"), source);
    execFileSync("openscad", ["-o", "part.stl", "part.scad"], { cwd, stdio: "ignore" });
    const text = readFileSync(path.join(cwd, "part.stl"), "utf8");
    const points = Array.from(text.matchAll(/vertex (.*)/g), ([, numbers]) => numbers.split(" ").map(Number));
    built.set(
      source,
      Array.from({ length: points.length / 3 }, (_, at) => points.slice(3 * at, 3 * at + 3)),
    );
    return built.get(source);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Each triangle in four. */
export const subdivided = (triangles) =>
  triangles.flatMap(([a, b, c]) => {
    const [ab, bc, ca] = [
      [a, b],
      [b, c],
      [c, a],
    ].map(([from, to]) => from.map((value, axis) => (value + to[axis]) / 2));
    return [
      [a, ab, ca],
      [ab, b, bc],
      [ca, bc, c],
      [ab, bc, ca],
    ];
  });
