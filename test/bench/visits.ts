// Whether visits leave anything behind: npm run bench:visits -- [VISITS]
// The server and its clients share this process. Build first.
import { churn, holdings, serveHere } from "../hosts/ssh/churn.js";

const visits = Number(process.argv[2] ?? 1000);
const WARM_UP = 100;
const { port, close } = await serveHere();

async function after(label, count) {
  await churn(port, count);
  const held = await holdings();
  gc();
  gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  const megabytes = (bytes) => +(bytes / 2 ** 20).toFixed(1);
  return {
    after: label,
    ...held,
    "heap MB": megabytes(heapUsed),
    "buffers MB": megabytes(external),
    "resident MB": megabytes(rss),
  };
}

console.table([
  await after(`${WARM_UP} to warm up`, WARM_UP),
  await after(`${visits / 2} more`, visits / 2),
  await after(`${visits} more`, visits / 2),
]);
await close();
