// Single jobs on other threads. A thread that has finished waits a moment for another job, since a new one starts slowly.
import { once } from "node:events";
import { setImmediate as letEventsThrough } from "node:timers/promises";
import { parentPort, type Worker } from "node:worker_threads";
import { startWorker } from "./start-worker.js";

/** After this long with no job a thread ends, which frees its memory. */
const LINGER_MS = 1000;
/** About two milliseconds of copying. */
const STEP_BYTES = 2 ** 21;

/** Each takes some microseconds to send, however small it is. */
const ITEMS_A_STEP = 500;

type Parcel<Message, Item> = { readonly items: readonly Item[] } | { readonly message: Message };

const idle = new Map<string, { worker: Worker; timer: NodeJS.Timeout }>();

/**
 * The answer of `dist/NAME.js`, which calls `serveErrands`, to a message of plain data. Undefined if there is no room for
 * a thread. The thread does not keep the process alive. `items` is for a list that is too long to send at once.
 */
export function runErrand<Answer>(
  name: string,
  message: unknown,
  items: readonly unknown[] = [],
): Promise<Answer> | undefined {
  const worker = takeIdle(name) ?? startWorker(name, {});
  return worker && answerOf(worker, name, () => sendAll(worker, message, items));
}

/** For the other thread. Large arrays in an answer are handed over rather than copied, so it must not keep them. */
export function serveErrands<Message, Item>(answerTo: (message: Message, items: Item[]) => unknown): void {
  const items: Item[] = [];
  parentPort?.on("message", (parcel: Parcel<Message, Item>) => {
    if ("items" in parcel) return void items.push(...parcel.items);
    const answer = answerTo(parcel.message, items.splice(0));
    const buffers = new Set(largeArraysIn(answer).map(({ buffer }) => buffer as ArrayBuffer));
    parentPort?.postMessage(answer, [...buffers]);
  });
}

function takeIdle(name: string): Worker | undefined {
  const waiting = idle.get(name);
  idle.delete(name);
  clearTimeout(waiting?.timer);
  return waiting?.worker;
}

async function answerOf<Answer>(worker: Worker, name: string, ask: () => Promise<void>): Promise<Answer> {
  const reply = once(worker, "message");
  // Only now, because listening for messages holds the process again.
  worker.unref();
  try {
    const [[answer]] = await Promise.all([reply, ask()]);
    takeIdle(name)?.terminate();
    idle.set(name, { worker, timer: setTimeout(() => takeIdle(name)?.terminate(), LINGER_MS).unref() });
    return answer;
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

async function sendAll(worker: Worker, message: unknown, items: readonly unknown[]): Promise<void> {
  for (let first = 0; first < items.length; first += ITEMS_A_STEP) {
    if (first > 0) await letEventsThrough();
    await send(worker, { items: items.slice(first, first + ITEMS_A_STEP) });
  }
  await send(worker, { message });
}

/** `postMessage` would copy huge arrays in one piece, so they are copied in steps and then handed over. */
async function send(worker: Worker, parcel: Parcel<unknown, unknown>): Promise<void> {
  const copies = new Map<ArrayBufferView, ArrayBufferView>();
  for (const array of largeArraysIn(parcel)) {
    copies.set(array, Reflect.construct(array.constructor, [await copyInSteps(array)]));
  }
  const buffers = [...copies.values()].map(({ buffer }) => buffer as ArrayBuffer);
  worker.postMessage(copies.size > 0 ? withCopies(parcel, copies) : parcel, buffers);
}

function largeArraysIn(value: unknown): ArrayBufferView[] {
  const found = new Set<ArrayBufferView>();
  const visit = (each: unknown): void => {
    if (!ArrayBuffer.isView(each)) for (const inner of partsOf(each)) visit(inner);
    // All of a buffer is sent, however little of it an array takes.
    else if (each.buffer.byteLength > STEP_BYTES) found.add(each);
  };
  visit(value);
  return [...found];
}

function partsOf(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return typeof value[0] === "number" ? [] : value;
  return value?.constructor === Object ? Object.values(value) : [];
}

function withCopies(value: unknown, copies: ReadonlyMap<unknown, unknown>): unknown {
  if (partsOf(value).length === 0) return copies.get(value) ?? value;
  if (Array.isArray(value)) return value.map((item) => withCopies(item, copies));
  return Object.fromEntries(Object.entries(value as object).map(([name, part]) => [name, withCopies(part, copies)]));
}

async function copyInSteps({ buffer, byteOffset, byteLength }: ArrayBufferView): Promise<ArrayBuffer> {
  const [from, to] = [new Uint8Array(buffer, byteOffset, byteLength), new Uint8Array(byteLength)];
  for (let at = 0; at < byteLength; at += STEP_BYTES) {
    await letEventsThrough();
    to.set(from.subarray(at, at + STEP_BYTES), at);
  }
  return to.buffer;
}
