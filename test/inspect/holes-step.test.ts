import { expect, it } from "vitest";
import { measureAssembly } from "../../src/inspect/assembly/measure.js";
import { modelOf } from "../../src/inspect/shapes.js";
import * as vec3 from "../../src/math/vec3.js";
import { read } from "../formats/reading.js";
import { StepFile } from "../formats/step/samples.js";

const [X, UP] = [vec3.AXES.x, vec3.AXES.z];
const SLANT = Math.PI / 6;
const SLANTED = [Math.sin(SLANT), 0, Math.cos(SLANT)] as const;

/** A disc 80 across and 10 thick, with blind, counterbored, countersunk, tapered and slanted holes. `move` places it. */
function drilledDisc(file, move) {
  const real = (value) => value.toFixed(12);
  const point = (at) => file.add(`CARTESIAN_POINT('',(${move(at).map(real)}))`);
  const direction = (way) => file.add(`DIRECTION('',(${vec3.subtract(move(way), move(vec3.ZERO)).map(real)}))`);
  const axes = (at, z = UP, x = X) => file.add(`AXIS2_PLACEMENT_3D('',${point(at)},${direction(z)},${direction(x)})`);
  /** A level circle, or an ellipse that is longer along x. */
  const rim = (center, radius, longer = radius) => {
    const vertex = file.add(`VERTEX_POINT('',${point(vec3.addScaled(center, X, longer))})`);
    const curve = `${longer > radius ? "ELLIPSE" : "CIRCLE"}('',${axes(center)},${[...new Set([longer, radius])].map(real)})`;
    return file.add(`EDGE_CURVE('',${vertex},${vertex},${file.add(curve)},.T.)`);
  };
  const outside = [0, 10].map((z) => rim([0, 0, z], 40));
  const faces = [
    file.face(`CYLINDRICAL_SURFACE('',${axes(vec3.ZERO)},40.)`, "T", [outside[0], "T"], [outside[1], "F"]),
  ];
  const [bottom, top] = [[[outside[0], "F"]], [[outside[1], "T"]]];
  const wall = (surface, low, high) => faces.push(file.face(surface, "F", [low, "F"], [high, "T"]));

  /** The profile has a radius and a height for each rim, from the lowest up. */
  const drill = (x, y, ...profile) => {
    const rims = profile.map(([radius, z]) => rim([x, y, z], radius));
    for (const [at, [radius, z]] of profile.slice(0, -1).entries()) {
      const [[wider, higher], place] = [profile[at + 1], axes([x, y, z])];
      const cone = `CONICAL_SURFACE('',${place},${real(radius)},${real(Math.atan2(wider - radius, higher - z))})`;
      if (higher === z) faces.push(file.face(`PLANE('',${place})`, "T", [rims[at + 1], "T"], [rims[at], "F"]));
      else wall(wider > radius ? cone : `CYLINDRICAL_SURFACE('',${place},${real(radius)})`, rims[at], rims[at + 1]);
    }
    top.push([rims.at(-1), "F"]);
    if (profile[0][1] === 0) bottom.push([rims[0], "T"]);
    else faces.push(file.face(`PLANE('',${axes([x, y, profile[0][1]])})`, "T", [rims[0], "T"]));
  };
  drill(-20, 0, [3, 4], [3, 10]);
  drill(0, 20, [2.25, 0], [2.25, 7], [4.5, 7], [4.5, 10]);
  drill(20, 0, [2, 0], [2, 8], [4, 10]);
  drill(20, 20, [1.7, 0], [1.7, 8], [1.7 + 2 * Math.tan((41 * Math.PI) / 180), 10]);
  drill(-20, 20, [5, 0], [5, 9.5], [5.5, 10]);
  drill(-20, -20, [2, 0], [2.5, 10]);
  drill(20, -20, [1, 0], [1, 6], [5, 10]);
  const [low, high] = [-5, 5].map((z) => rim([z * Math.tan(SLANT), -20, 5 + z], 1.5, 1.5 / Math.cos(SLANT)));
  wall(`CYLINDRICAL_SURFACE('',${axes([0, -20, 5], SLANTED, [SLANTED[2], 0, -SLANTED[0]])},1.5)`, low, high);
  faces.push(
    file.face(`PLANE('',${axes(vec3.ZERO)})`, "F", ...bottom, [low, "T"]),
    file.face(`PLANE('',${axes([0, 0, 10])})`, "T", ...top, [high, "F"]),
  );
  return file.add(`MANIFOLD_SOLID_BREP('',${file.add(`CLOSED_SHELL('',(${faces}))`)})`);
}

const near = (value, digits = 3) => expect.closeTo(value, digits);
const PLAIN = { isHole: true, through: true, countersinks: [], counterbores: [], isCounterbore: false };
/** Each row is a diameter, a depth, a centre, an axis and what is not `PLAIN`. */
const FEATURES = [
  [6, 6, [-20, 0, 7], UP, { through: false }],
  [4.5, 7, [0, 20, 3.5], UP, { counterbores: [{ diameter: near(9), depth: near(3) }] }],
  [9, 3, [0, 20, 8.5], UP, { through: false, isCounterbore: true }],
  [4, 8, [20, 0, 4], UP, { countersinks: [{ diameter: near(8), depth: near(2), angle: near(90, 1) }] }],
  [3.4, 8, [20, 20, 4], UP, { countersinks: [{ depth: near(2), angle: near(82, 1) }] }],
  [10, 9.5, [-20, 20, 4.75], UP, { countersinks: [{ diameter: near(11), depth: near(0.5) }] }],
  [4, 10, [-20, -20, 5], UP, { wideDiameter: near(5) }],
  [2, 6, [20, -20, 3], UP, { countersinks: [{ diameter: near(10), depth: near(4) }] }],
  [3, 10 / Math.cos(SLANT), [0, -20, 5], SLANTED],
  [80, 10, [0, 0, 5], UP, { isHole: false }],
];

it("finds just the holes of a STEP part: as it is, turned, and turned and far off", { timeout: 120_000 }, async () => {
  const turned = (point) => vec3.rotate(point, [1, 2, 3], 0.9, [200, 0, 0]);
  const moves = [
    (point) => point,
    turned,
    (point) => vec3.add(vec3.rotate(point, [3, -1, 1], 2.2), [10_000, -20_000, 5000]),
  ];
  for (const move of moves) {
    const file = new StepFile();
    file.product("disc", drilledDisc(file, move));
    const { scene } = await read({ "a.step": String(file) });
    const [{ features, watertight }] = measureAssembly(modelOf(scene)).parts;
    expect(watertight).toBe(true);
    for (const [diameter, depth, center, axis, more] of FEATURES) {
      const feature = features.find(
        (each) => vec3.distance(each.center, move(center)) + Math.abs(each.diameter - diameter) < 0.02,
      );
      expect(feature, `at ${center}`).toMatchObject({
        ...PLAIN,
        diameter: near(diameter),
        depth: near(depth),
        ...more,
      });
      const cosine = vec3.cosine(feature.axis, vec3.subtract(move(axis), move(vec3.ZERO)));
      expect(feature.through ? Math.abs(cosine) : cosine).toBeCloseTo(1, 6);
    }
    expect(features).toHaveLength(FEATURES.length);
  }
});
