/** Node's arguments for a process that prints `report`, and sends itself SIGTERM, as a function of Node's returns. */
export function signalAfter(owner: string, name: string, report = '""'): string[] {
  const preload = `
    import child_process from "node:child_process";
    import { writeSync } from "node:fs";
    import net from "node:net";
    const original = ${owner}.${name};
    ${owner}.${name} = function (...args) {
      const result = original.apply(this, args);
      writeSync(1, String(${report}));
      process.kill(process.pid, "SIGTERM");
      return result;
    };`;
  return ["--import", `data:text/javascript,${encodeURIComponent(preload)}`];
}
