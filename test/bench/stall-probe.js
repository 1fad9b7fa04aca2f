// Loaded into the viewer by stalls.ts. It logs the milliseconds of CPU that the main thread spends between two turns of
// its event loop, which is how long a key would wait on an idle machine.
import { appendFileSync, readFileSync } from "node:fs";

const log = new URL(import.meta.url).searchParams.get("log");
const cpuMs = () => Number.parseInt(readFileSync("/proc/thread-self/schedstat", "latin1"), 10) / 1e6;

let before = cpuMs();
setInterval(() => {
  const block = cpuMs() - before;
  if (block > 2) appendFileSync(log, `${Math.round(block)}\n`);
  before = cpuMs();
}, 10).unref();
