// Seeded random keys, clicks and resizes on every kind of input. For a longer run, set RANDOM_SEEDS.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { sourceOf } from "../../src/hosts/listed-input.js";
import { Renderer } from "../../src/render/renderer.js";
import { orbitCamera } from "../../src/scene/orbit.js";
import { SLICED } from "../formats/gcode/samples.js";
import { npy } from "../formats/numpy/samples.js";
import { trainedPly } from "../formats/splat/writers.js";
import { gridOf, vtu } from "../formats/vtk/samples.js";
import { seededRandom } from "../support/random.js";
import { scratchFolder } from "../support/scratch.js";
import { box, shifted, stlOf, tube } from "../support/solids.js";
import { randomSplats } from "../support/splats.js";
import { open, until } from "./in-process.js";
import { boxObj } from "./scenes.js";

const EVENTS = 120;
const SEEDS = Array.from({ length: Number(process.env.RANDOM_SEEDS ?? 1) }, (_, seed) => seed + 1);
const helix = (turn) =>
  Array.from({ length: 60 }, (_, at) => [Math.cos(at + turn), Math.sin(at + turn), at / 30, at % 5]);

const FILES = {
  "parts.stl": stlOf(tube(3, 2, 4, 24), box([2, -1, 1], [6, 1, 2])),
  "open.obj": boxObj([20, 20, 20], 5),
  "needle.obj": boxObj([1e4, 1e-3, 1e-3]),
  "flat.obj": boxObj([1, 1, 0]),
  "far.stl": stlOf(box([0, 0, 0], [1, 1, 1]), shifted(box([0, 0, 0], [1, 1, 1]), [1e6, 0, 0])),
  "point.obj": "v 1 2 3\np 1\n",
  "line.obj": "v 0 0 0\nv 0 1 0\nl 1 2\n",
  "print.gcode": SLICED,
  "splats.ply": trainedPly(randomSplats(40)),
  "cloud.npy": npy(helix(0)),
  "frames.npy": npy([helix(0), helix(1)]),
  "grid.vtu": vtu(gridOf(2)),
};
const LETTERS = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at)).filter((key) => !/q/i.test(key));
const NAMED = ["A", "B", "C", "D", "1;2A", "1;2D", "H", "F", "Z", "5~", "6~"].map((code) => `\x1b[${code}`);
const KEYS = [...LETTERS, ...NAMED, ...NAMED, "\t", "\x7f", "\r", "\r", "\r"];

describe.for([...Object.keys(FILES), "cube", "tour"])("%s", (name) => {
  it.for(SEEDS)("takes whatever is pressed, with seed %i", async (seed) => {
    const random = seededRandom(seed * 7919 + Buffer.from(name).reduce((sum, byte) => sum + byte));
    const below = (count) => Math.floor(random() * count);
    const inputs = await listInputs([name in FILES ? join(scratchFolder({ [name]: FILES[name] }), name) : name]);
    const [renderer, faults, history] = [new Renderer(), [], []];
    const warn = (message) => faults.push(`${message} after ${JSON.stringify(history)}`);
    onTestFinished(() => renderer.dispose());
    const { seen, type, terminal, state } = open(
      renderer,
      inputs.map((input) => sourceOf(input)),
      { warn },
      { threads: 1 },
    );
    await until(() => state.live);
    const place = () => `${1 + below(terminal.columns)};${1 + below(terminal.rows)}`;
    const gestures = [
      (at) => `\x1b[<0;${at}M\x1b[<0;${at}m`,
      (at, button = below(3)) => `\x1b[<${button};${place()}M\x1b[<${32 + button};${at}M\x1b[<${button};${at}m`,
      (at) => `\x1b[<${64 + below(2)};${at}M`,
    ];
    // A command that is run from the list may be the one that quits.
    while (history.length < EVENTS && seen.closed.length === 0) {
      const chance = random();
      const size = [1 + below(80), 1 + below(24)];
      const event = chance < 0.04 ? size : chance < 0.24 ? gestures[below(3)](place()) : KEYS[below(KEYS.length)];
      history.push(event);
      if (event === size) terminal.resize(...size);
      else type(event);
      await sleep(3);
    }
    expect([faults, seen.closed.filter(Boolean)]).toEqual([[], []]);
    expect(orbitCamera(state.live.view.orbit).world.matrix.every(Number.isFinite)).toBe(true);
  });
});
