/** Arguments for Node. The moment that a call of `owner.name` ends, the process prints `report` and sends itself SIGTERM. */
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
