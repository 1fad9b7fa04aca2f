// Times the built viewer in a 200x50 pseudo-terminal. It reads /proc, so it needs Linux.
// npm run bench:viewer -- [MODEL...] [--seconds 30]
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type IPty, spawn } from "@lydell/node-pty";
import { RASTTY } from "../support/paths.js";
import { environment } from "../support/run.js";

const STARTS = 21;
const WARM_UP_MS = 2000;
const IDLE_MS = 3000;
const ANSWERS = { "\x1b[5n": "\x1b[0n", "\x1b]11;?": "\x1b]11;rgb:0000/0000/0000\x1b\\", "\x1b[c": "\x1b[?62c" };

/** A terminal that answers queries and counts what it is sent, but spends no time on showing it. */
class Session {
  readonly pty: IPty;
  readonly startedAt = performance.now();
  readonly firstFrame: Promise<number>;
  readonly exited: Promise<number>;
  frames = 0;
  bytes = 0;
  #tail = "";

  constructor(args: string[]) {
    const env = environment({ TERM: "xterm-256color", COLORTERM: "truecolor" });
    this.pty = spawn(process.execPath, args, { cols: 200, rows: 50, env, encoding: null });
    const since = (): number => performance.now() - this.startedAt;
    this.exited = new Promise((resolve) => this.pty.onExit(() => resolve(since())));
    let hasPicture = false;
    this.firstFrame = new Promise((resolve) => {
      this.pty.onData((chunk) => {
        const text = this.#tail + Buffer.from(chunk).toString("latin1");
        // Sequences may be split between chunks: count those that end in this one.
        const count = (sequence: string): number =>
          text.slice(Math.max(0, this.#tail.length - sequence.length + 1)).split(sequence).length - 1;
        for (const [query, answer] of Object.entries(ANSWERS)) this.pty.write(answer.repeat(count(query)));
        const ended = count("\x1b[?2026l");
        hasPicture ||= text.includes("[38;2;");
        if (hasPicture && ended > 0) resolve(since());
        this.frames += ended;
        this.bytes += chunk.length;
        this.#tail = text.slice(-8);
      });
    });
  }

  /** Of all its threads. */
  get cpuMs(): number {
    const tasks = `/proc/${this.pty.pid}/task`;
    const nanoseconds = readdirSync(tasks).map((task) =>
      Number.parseInt(readFileSync(`${tasks}/${task}/schedstat`, "utf8"), 10),
    );
    return nanoseconds.reduce((sum, each) => sum + each, 0) / 1e6;
  }

  get megabytes(): number {
    return Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${this.pty.pid}/status`, "utf8"))?.[1]) / 1024);
  }

  async during(ms: number) {
    const [start, frames, bytes, cpuMs] = [performance.now(), this.frames, this.bytes, this.cpuMs];
    await sleep(ms);
    const seconds = (performance.now() - start) / 1000;
    return { seconds, frames: this.frames - frames, bytes: this.bytes - bytes, cpuMs: this.cpuMs - cpuMs };
  }

  async quit(): Promise<void> {
    this.pty.write("q");
    await this.exited;
  }
}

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
