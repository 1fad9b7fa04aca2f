// npm run bench:volume -- [TRIANGLES] [WORD]
// The CPU time of `describeScene` on each kind of model that its volume has a path for, at a tenth of the size and at
// full size. Time that is linear in the triangles grows ten times. WORD chooses the kinds whose names hold it.
import { describeScene, Mesh, Scene, SceneObject } from "#dist/index.js";

/** A closed grid of quadrilaterals, with `place` giving the point at each two angles. */
function wrapped(rings, sides, place) {
  const positions = new Float64Array(3 * rings * sides);
  const indices = new Uint32Array(6 * rings * sides);
  const at = (ring, side) => (ring % rings) * sides + (side % sides);
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      positions.set(place((2 * Math.PI * ring) / rings, (2 * Math.PI * side) / sides), 3 * at(ring, side));
      const [a, b, c, d] = [at(ring, side), at(ring + 1, side), at(ring + 1, side + 1), at(ring, side + 1)];
      indices.set([a, b, c, a, c, d], 6 * at(ring, side));
    }
  }
  return { positions, indices };
}

const ring = (triangles, rise = (_) => 0, turns = 1, sides = Math.max(3, Math.round(Math.sqrt(triangles / 8)))) =>
  wrapped(Math.round(triangles / 2 / sides), sides, (around, across) => {
    const reach = 3 + Math.cos(across);
    return [reach * Math.cos(turns * around), reach * Math.sin(turns * around), Math.sin(across) + rise(around)];
  });

/** With a square section, so that all its triangles are long and thin. */
const pipe = (triangles) => ring(triangles, undefined, 1, 4);

const CUBE = {
  positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [corner & 1, (corner >> 1) & 1, corner >> 2]),
  indices: Uint32Array.from("021123456576014154263673042246135375", Number),
};

function latticePlaces(count, step) {
  const side = Math.ceil(Math.cbrt(count));
  const place = (at) => [at % side, Math.floor(at / side) % side, Math.floor(at / side ** 2)];
  return Array.from({ length: Math.round(count) }, (_, at) => place(at).map((value) => value * step));
}

const merged = ({ positions, indices }, places) => ({
  positions: places.flatMap((place) => Array.from(positions, (value, at) => value + place[at % 3])),
  indices: Uint32Array.from(
    places.flatMap((_, at) => Array.from(indices, (vertex) => vertex + (at * positions.length) / 3)),
  ),
});
const object = (data, settings?) => new SceneObject(new Mesh(data), undefined, settings);
const instances = (data, places) => {
  const mesh = new Mesh(data);
  return places.map((position) => new SceneObject(mesh, undefined, { position }));
};

const KINDS = {
  "one ring": (n) => [object(ring(n))],
  "one pipe of thin triangles": (n) => [object(pipe(n))],
  "one ring with a hole": (n) => [object({ ...ring(n), indices: ring(n).indices.subarray(3) })],
  "one ring in two meshes": (n) => {
    const { positions, indices } = ring(n);
    const half = 3 * Math.floor(n / 2);
    return [indices.subarray(0, half), indices.subarray(half)].map((indices) => object({ positions, indices }));
  },
  "loose triangles": (n) => [
    object(merged({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 1], indices: [0, 1, 2] }, latticePlaces(n, 2))),
  ],
  "cubes apart": (n) => [object(merged(CUBE, latticePlaces(n / 12, 2)))],
  "cubes apart, a mesh each": (n) =>
    latticePlaces(n / 20, 3).map((position, at) =>
      object({ ...CUBE, positions: CUBE.positions.map((x) => x * (1 + at / n)) }, { position }),
    ),
  "small rings apart": (n) => [object(merged(ring(500), latticePlaces(n / 500, 9)))],
  "cubes that share faces": (n) => [object(merged(CUBE, latticePlaces(n / 12, 1)))],
  "two rings that overlap": (n) => [object(ring(n / 2)), object(ring(n / 2), { rotation: [1, 0, 0] })],
  "a ring that passes through itself": (n) => [object(ring(n, (around) => 2 * Math.sin(around), 2))],
  "small rings that overlap": (n) => instances(ring(500), latticePlaces(n / 500, 6.5)),
  "cubes that overlap": (n) => instances(CUBE, latticePlaces(n / 120, 0.8)),
  "two pipes that overlap": (n) => [
    object(pipe(n / 20)),
    object(pipe(n / 20), { rotation: [0.3, 0, 0], position: [1, 0, 0] }),
  ],
};

function measure(make, triangles) {
  const scene = new Scene();
  for (const each of make(triangles)) scene.add(each);
  const start = process.cpuUsage();
  const description = describeScene(scene);
  const { user, system } = process.cpuUsage(start);
  return { ...description, ms: (user + system) / 1000 };
}

const [size = "1000000", word = ""] = process.argv.slice(2);
const rows = Object.entries(KINDS)
  .filter(([name]) => name.includes(word))
  .map(([name, make]) => {
    const [small, { triangles, ms, volume, whyNoVolume }] = [Number(size) / 10, Number(size)].map((n) =>
      measure(make, n),
    );
    return [
      name,
      { triangles, ms: Math.round(ms), growth: Number((ms / small.ms).toFixed(1)), volume: volume ?? whyNoVolume },
    ];
  });
console.table(Object.fromEntries(rows));
