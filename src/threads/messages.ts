// What passes between a job's caller and its thread.
import type { MessagePort, Worker } from "node:worker_threads";
import { letEventsThrough } from "./steps.js";

type JobRequest =
  /** Some more items of an argument that is a long list. */
  | { readonly argument: number; readonly items: readonly unknown[] }
  /** Starts the job. `callbacks` are the places of the arguments that are functions. */
  | { readonly name: string; readonly args: readonly unknown[]; readonly callbacks: readonly number[] };

export type JobReply =
  | { readonly callback: number; readonly values: unknown[] }
  | { readonly result: unknown }
  | { readonly failure: string };

/** About two milliseconds of copying. */
const STEP_BYTES = 2 ** 21;
/** Each takes some microseconds to send, however small it is. */
const ITEMS_A_STEP = 500;
/** A smaller array is quicker to copy than to move. */
const LEAST_MOVED_BYTES = 2 ** 15;

const givenUp = new WeakSet<ArrayBufferView>();

/** Marks an argument that has a buffer to itself and is not needed again, so that it is moved rather than copied. */
export function moved<Bytes extends ArrayBufferView>(bytes: Bytes): Bytes {
  givenUp.add(bytes);
  return bytes;
}

/** Sends long lists and large arrays in steps, since `postMessage` would hold up this thread for all of them at once. */
export async function sendJob(worker: Worker, name: string, given: readonly unknown[]): Promise<void> {
  const args = given.map((arg) => (typeof arg === "function" ? undefined : arg));
  for (const [argument, list] of args.entries()) {
    if (!Array.isArray(list) || list.length <= ITEMS_A_STEP || sharesLargeArray(list)) continue;
    for (let first = 0; first < list.length; first += ITEMS_A_STEP) {
      await send(worker, { argument, items: list.slice(first, first + ITEMS_A_STEP) });
      await letEventsThrough();
    }
    args[argument] = undefined;
  }
  await send(worker, { name, args, callbacks: given.flatMap((arg, at) => (typeof arg === "function" ? at : [])) });
}

/** As the parts of one mesh do. Each step would then bring a copy of its own. */
function sharesLargeArray(list: readonly unknown[]): boolean {
  const [first, next] = [0, ITEMS_A_STEP].map((start) => arraysIn(list.slice(start, start + ITEMS_A_STEP)));
  return [...first].some((array) => array.byteLength >= LEAST_MOVED_BYTES && next.has(array));
}

/** The thread's side. Each module exports a function under its job's name. The arrays in a result are moved. */
export function serveJobs(port: MessagePort, modules: Readonly<Record<string, () => Promise<object>>>): void {
  const reply = (message: JobReply, buffers?: ArrayBuffer[]): void => port.postMessage(message, buffers);
  const lists: unknown[][] = [];
  port.on("message", async (request: JobRequest) => {
    if ("items" in request) {
      lists[request.argument] ??= [];
      lists[request.argument].push(...request.items);
      return;
    }
    const args = request.args.map((arg, at) =>
      request.callbacks.includes(at) ? (...values: unknown[]) => reply({ callback: at, values }) : (lists[at] ?? arg),
    );
    lists.length = 0;
    try {
      const result = await Reflect.get(await modules[request.name](), request.name)(...args);
      reply({ result }, buffersOf([...arraysIn(result)].filter(isWorthMoving)));
    } catch (error) {
      // WebAssembly libraries throw bare numbers too.
      reply({ failure: error instanceof Error ? error.message : "" });
    }
  });
}

/** A small part of a buffer may be of Node's pool or of WebAssembly's memory, and neither can be moved. */
const isWorthMoving = ({ buffer, byteLength }: ArrayBufferView): boolean =>
  byteLength >= Math.max(LEAST_MOVED_BYTES, buffer.byteLength / 2);

const buffersOf = (arrays: ArrayBufferView[]): ArrayBuffer[] => [
  ...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer)),
];

async function send(worker: Worker, request: JobRequest): Promise<void> {
  const copies = new Map<unknown, ArrayBufferView>();
  for (const array of arraysIn(request)) {
    if (givenUp.has(array)) copies.set(array, array);
    // All of a buffer would be sent, however little of it an array takes.
    else if (array.buffer.byteLength > STEP_BYTES) copies.set(array, await copyInSteps(array));
  }
  worker.postMessage(copies.size > 0 ? withCopies(request, copies) : request, buffersOf([...copies.values()]));
}

/** Leaves out those in shared memory, which both threads see. */
function arraysIn(value: unknown, found = new Set<ArrayBufferView>()): Set<ArrayBufferView> {
  if (!ArrayBuffer.isView(value)) for (const part of partsOf(value)) arraysIn(part, found);
  else if (value.buffer instanceof ArrayBuffer) found.add(value);
  return found;
}

function partsOf(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value.every((item) => typeof item === "number") ? [] : value;
  if (value instanceof Map) return [...value.values()];
  return value?.constructor === Object ? Object.values(value) : [];
}

function withCopies(value: unknown, copies: ReadonlyMap<unknown, unknown>): unknown {
  if (partsOf(value).length === 0) return copies.get(value) ?? value;
  if (Array.isArray(value)) return value.map((item) => withCopies(item, copies));
  if (value instanceof Map) return new Map(withCopies([...value], copies) as [unknown, unknown][]);
  return Object.fromEntries(withCopies(Object.entries(value as object), copies) as [string, unknown][]);
}

async function copyInSteps(array: ArrayBufferView): Promise<ArrayBufferView> {
  const [from, to] = [
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    new Uint8Array(array.byteLength),
  ];
  for (let at = 0; at < from.length; at += STEP_BYTES) {
    await letEventsThrough();
    to.set(from.subarray(at, at + STEP_BYTES), at);
  }
  return array instanceof Buffer ? to : Reflect.construct(array.constructor, [to.buffer]);
}
