// What a key in the panel of parts costs in a model of 50,000, up to the laid-out text and without the picture.
// npm run bench:parts

import { toggleHidden, toggleIsolated } from "../../src/viewer/features/parts/actions.js";
import { PartsPanel } from "../../src/viewer/features/parts/panel.js";
import { partsReading } from "../../src/viewer/features/parts/reading.js";
import { Offscreen } from "../../src/viewer/text/offscreen.js";
import { assembly } from "../viewer/parts/models.js";
import { keyboardOf, liveOf } from "../viewer/views.js";

const bolts = (row: number) => Array.from({ length: 500 }, (_, at) => `bolt ${500 * row + at}`);
const scene = assembly(...Array.from({ length: 100 }, (_, row) => [`row ${row}`, ...bolts(row)]));
const live = liveOf(scene, {});
live.showIn({ width: 80, height: 46 });
const [panel, offscreen] = [new PartsPanel({ live }), Offscreen.acquire()];

function cpuMs(runs: number, act: (run: number) => unknown): number {
  const start = process.cpuUsage();
  for (let run = 0; run < runs; run++) {
    act(run);
    offscreen.layOut(panel.content(80, 23));
    partsReading(live);
  }
  const { user, system } = process.cpuUsage(start);
  return Math.round((user + system) / runs / 100) / 10;
}

console.table({
  open: cpuMs(1, () => {}),
  down: cpuMs(100, () => panel.onKey("down", "")),
  hide: cpuMs(20, () => toggleHidden(live)),
  search: cpuMs(11, (run) => panel.onKey("", "/bolt 4321\r"[run])),
  isolate: cpuMs(2, () => toggleIsolated(live)),
  explode: cpuMs(4, () => keyboardOf(live)(["S-x"])),
});
offscreen.release();
