// Whether visits leave anything behind: npm run bench:visits -- [VISITS]
// The server and its clients share this process. Build first.
import { readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { writeHeapSnapshot } from "node:v8";
import { churn, holdings, remains, serveHere } from "../hosts/ssh/churn.js";

const visits = Number(process.argv[2] ?? 1000);
const WARM_UP = 100;
const { port, close } = await serveHere();

/** V8 goes on optimising functions for thousands of visits, so its code is told apart from the program's data. */
function heapBytes() {
  const file = writeHeapSnapshot(path.join(tmpdir(), `rastty-bench-${process.pid}.heapsnapshot`));
  const { snapshot, nodes } = JSON.parse(readFileSync(file, "utf8"));
  rmSync(file);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const bytes = { code: 0, data: 0 };
  for (let at = 0; at < nodes.length; at += fields.length) {
    const type = types[0][nodes[at + fields.indexOf("type")]];
    if (type !== "native") bytes[type === "code" ? "code" : "data"] += nodes[at + fields.indexOf("self_size")];
  }
  return bytes;
}

async function after(label, count) {
  await churn(port, count);
  const held = await holdings();
  const objects = remains();
  const { external } = process.memoryUsage();
  const { code, data } = heapBytes();
  const megabytes = (bytes) => +(bytes / 2 ** 20).toFixed(1);
  return {
    after: label,
    ...held,
    "visits' objects": objects,
    "data MB": megabytes(data),
    "compiled code MB": megabytes(code),
    "buffers MB": megabytes(external),
  };
}

console.table([
  await after(`${WARM_UP} to warm up`, WARM_UP),
  await after(`${visits / 2} more`, visits / 2),
  await after(`${visits} more`, visits / 2),
]);
await close();
