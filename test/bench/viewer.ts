// Times the built viewer in a 200x50 pseudo-terminal. It reads /proc, so it needs Linux.
// npm run bench:viewer -- [MODEL...] [--seconds 30]
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { RASTTY } from "../support/paths.js";
import { Session } from "./session.js";

const STARTS = 21;
const WARM_UP_MS = 2000;
const IDLE_MS = 3000;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
const rounded = (value: number): number => Number(value.toFixed(2));

async function startUp() {
  const [bare, cube]: number[][] = [[], []];
  for (let run = 0; run < STARTS; run++) {
    bare.push(await new Session(["-e", "0"]).exited);
    const session = new Session([RASTTY]);
    cube.push(await session.firstFrame);
    await session.quit();
  }
  const [node, first] = [median(bare), median(cube)];
  return { "node -e 0, ms": rounded(node), "first frame, ms": rounded(first), ratio: rounded(first / node) };
}

async function spinning(input: string, seconds: number) {
  const session = new Session([RASTTY, input]);
  const opened = await Promise.race([session.firstFrame, session.exited.then(() => undefined)]);
  if (opened === undefined) throw new Error(`rastty could not open ${input}`);
  await sleep(WARM_UP_MS);
  // The heap grows to its working size for a while, so the series says more than its ends do.
  const sizes = Promise.all(
    [0, 1, 2, 3, 4].map((quarter) => sleep(250 * quarter * seconds).then(() => session.megabytes)),
  );
  const spin = await session.during(1000 * seconds);
  session.pty.write(" ");
  await sleep(WARM_UP_MS);
  const idle = await session.during(IDLE_MS);
  await session.quit();
  return {
    "first frame, ms": Math.round(opened),
    fps: rounded(spin.frames / spin.seconds),
    "CPU ms a tick": rounded(spin.cpuMs / spin.frames),
    "bytes a frame": Math.round(spin.bytes / spin.frames),
    "MB while spinning": (await sizes).join(" "),
    "idle bytes": idle.bytes,
    "idle CPU ms": rounded(idle.cpuMs),
  };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "30" } },
});
console.table({ cube: await startUp() });
const rows: Record<string, object> = {};
for (const input of ["cube", ...positionals]) rows[basename(input)] = await spinning(input, Number(values.seconds));
console.table(rows);
