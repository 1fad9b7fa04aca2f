// Has the loader read the runs of lines that are just `v 1.5 2 3` or `f 1 2 3`, of which scans have millions. It needs
// nothing but a piece of the text, so any thread can do it. Whether a run is what it seems is decided by `Statements`.
import { Workspace } from "../../kernel/workspace.js";
import { Byte } from "../byte.js";
import { FARTHEST, LIMITS } from "../limits.js";

export interface LineRun {
  /** Where its lines begin and end in the piece. */
  readonly start: number;
  readonly end: number;
  /** Three coordinates for each `v` line, or three indices from 0 for each `f` line. */
  readonly values: Float64Array | Uint32Array;
  /** How many vertices the file must have by then. */
  readonly needs: number;
}

/** Lines in one call of the loader. */
const MOST_LINES = 2 ** 12;
/** A run shorter than this costs more than it saves, so after a few of them no more of that kind are looked for. */
const SHORT_RUNS = { lines: 16, most: 4 };
/** The 8 bytes of `v 0 0 0` and a line feed become three doubles. */
const MOST_GROWTH = 3;

/** The first line is left out, since it may have begun before the piece. `values` last until the loader's next work. */
export function findLineRuns(text: Uint8Array): LineRun[] {
  const { space, at } = Workspace.layOut(text, { text, values: MOST_GROWTH * (text.length + 8) });
  const { loader } = space;
  const runs: LineRun[] = [];
  const shortRuns = new Map([Byte.v, Byte.f].map((keyword) => [keyword, 0]));
  for (let [from, to] = [at.text, at.values]; shortRuns.size > 0; ) {
    const [one, other = one] = shortRuns.keys();
    const start = loader.findLine(from, at.text + text.length, one, other);
    if (start === 0) break;
    const keyword = space.bytes[start];
    const lines =
      keyword === Byte.v
        ? loader.readVertexLines(start, FARTHEST, to, MOST_LINES)
        : loader.readFaceLines(start, LIMITS.vertices, to, MOST_LINES);
    const end = loader.runEnd();
    // Back to the line feed, for the next search to find.
    from = Math.max(start, end - 1);
    if (lines < SHORT_RUNS.lines) {
      const before = shortRuns.get(keyword) ?? 0;
      if (before < SHORT_RUNS.most) shortRuns.set(keyword, before + 1);
      else shortRuns.delete(keyword);
    }
    if (lines === 0) continue;
    const values = keyword === Byte.v ? space.doubles(to, 3 * lines) : space.ints(to, 3 * lines);
    const needs = keyword === Byte.v ? 0 : loader.greatestOf(to, 3 * lines) + 1;
    runs.push({ start: start - at.text, end: end - at.text, values, needs });
    to += 8 * Math.ceil(values.byteLength / 8);
  }
  return runs;
}

/** For another thread, whose loader will have gone on to other work by the time that the runs are used. */
export const findRunsToKeep = (text: Uint8Array): LineRun[] =>
  findLineRuns(text).map((run) => ({ ...run, values: run.values.slice() }));
