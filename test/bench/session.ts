// The built program in a 200x50 pseudo-terminal. It reads /proc, so it needs Linux.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type IPty, spawn } from "@lydell/node-pty";
import { environment } from "../support/run.js";

const ANSWERS = { "\x1b[5n": "\x1b[0n", "\x1b]11;?": "\x1b]11;rgb:0000/0000/0000\x1b\\", "\x1b[c": "\x1b[?62c" };

/** A terminal that answers queries and counts what it is sent, but spends no time on showing it. */
export class Session {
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
    return this.#megabytesOf("VmRSS");
  }

  get peakMegabytes(): number {
    return this.#megabytesOf("VmHWM");
  }

  #megabytesOf(key: string): number {
    const status = readFileSync(`/proc/${this.pty.pid}/status`, "utf8");
    return Math.round(Number(new RegExp(`${key}:\\s*(\\d+)`).exec(status)?.[1]) / 1024);
  }

  /** Waits until it has been sent so many bytes, which a picture takes and a progress bar does not. */
  async pictureOf(bytes: number): Promise<void> {
    for (let before = 0; this.bytes - before < bytes; await sleep(10)) before = this.bytes;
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
