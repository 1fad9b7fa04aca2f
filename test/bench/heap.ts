// The kernel's allocator with as many live blocks as a glTF of 50,000 meshes has, and a gap after every other one.
import { Heap } from "../../src/render/heap.js";

const BLOCKS = 200_000;

function timed(label, work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  console.log(`${label.padEnd(44)}${((user + system) / 1000).toFixed(0).padStart(7)} ms`);
}

const heap = new Heap();
const blocks = [];
timed(`allocate ${BLOCKS} blocks`, () => {
  for (let block = 0; block < BLOCKS; block++) blocks.push(heap.allocate(100));
});
timed("free every other one", () => {
  for (let block = 0; block < BLOCKS; block += 2) heap.free(blocks[block]);
});
timed("allocate as many that fit none of those gaps", () => {
  for (let block = 0; block < BLOCKS; block += 2) blocks[block] = heap.allocate(300);
});
timed("free them all", () => {
  for (const block of blocks) heap.free(block);
});
