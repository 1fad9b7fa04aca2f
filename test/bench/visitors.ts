// A crowd on one server: npm run bench:visitors -- [VISITORS] [SECONDS]
// The clients run on the same machine and take their share of it. Build first.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer, visit } from "../hosts/ssh/clients.js";

const [count = 100, seconds = 10] = process.argv.slice(2).map(Number);
const WARM_UP_MS = 3000;

const folder = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const server = await startServer(["cube", "--max-sessions", `${count + 1}`, "--host-key", path.join(folder, "key")]);
const megabytes = () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", `${server.child.pid}`])) / 1024);

const crowd = [];
while (crowd.length < count) crowd.push(await visit(server.port));

/** Measures the crowd while one more visitor does something. */
async function beside(company, options, act) {
  const extra = options && (await visit(server.port, options));
  const timer = extra && act(extra.channel);
  await sleep(WARM_UP_MS);
  const before = crowd.map(({ frames }) => frames);
  await sleep(1000 * seconds);
  const rates = crowd.map(({ frames }, index) => (frames - before[index]) / seconds).sort((a, b) => a - b);
  clearInterval(timer);
  extra?.client.destroy();
  return { company, "median frames a second": rates[count >> 1], slowest: rates[0], "server MB": megabytes() };
}

const table = [
  await beside("none"),
  await beside("ray traces at 400x120", { cols: 400, rows: 120 }, (channel) => void channel.write("M")),
  await beside("floods keys", {}, (channel) =>
    setInterval(() => channel.writableLength === 0 && channel.write("\x1b[C".repeat(10_000)), 10),
  ),
  await beside("stops reading", { cols: 400, rows: 120, answers: false }, (channel) => void channel.pause()),
];
for (const { client } of crowd) client.destroy();
server.child.kill();
rmSync(folder, { recursive: true });
console.log(`${count} visitors watching the cube at 80x24 in truecolor, for ${seconds} s beside each kind of company`);
console.table(table);
