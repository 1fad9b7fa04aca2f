import { once } from "node:events";
import { setImmediate as letEventsThrough } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { type Description, descriptionOf } from "../../scene/describe.js";
import { type Instances, instancesOf } from "../../scene/instances.js";
import { measureInstances } from "../../scene/measures.js";
import type { Scene } from "../../scene/scene.js";
import { type FaultyEdges, faultyEdgesOf } from "../../scene/surface.js";
import { startWorker } from "../../threads/start-worker.js";
import { measureParts } from "../parts/geometry.js";

export const QUESTIONS = { description: measureInstances, faults: faultyEdgesOf, parts: measureParts };

/** About two milliseconds of copying. */
const STEP_BYTES = 2 ** 21;

export interface Examination {
  readonly question: keyof typeof QUESTIONS;
  readonly instances: readonly Instances[];
}

/** Answers on a thread of its own, which does not keep the process alive; or on this one if there is no room for it. */
export function examine(scene: Scene, question: "description"): Promise<Description>;
export function examine(scene: Scene, question: "faults"): Promise<FaultyEdges>;
export async function examine(scene: Scene, question: Examination["question"]): Promise<Description | FaultyEdges> {
  const answer = await ask({ question, instances: instancesOf(scene) });
  return "open" in answer ? answer : descriptionOf(scene, answer);
}

export async function ask({
  question,
  instances,
}: Examination): Promise<ReturnType<(typeof QUESTIONS)[typeof question]>> {
  const worker = startWorker("examine-worker", {});
  if (!worker) return QUESTIONS[question](instances);
  const answer = once(worker, "message");
  // Only now, because listening for messages holds the process again.
  worker.unref();
  const [[found]] = await Promise.all([answer, send(worker, { question, instances })]);
  return found;
}

/** `postMessage` would copy a huge mesh in one piece, so its arrays are copied in steps and then handed over. */
async function send(worker: Worker, { question, instances }: Examination): Promise<void> {
  const buffers: ArrayBuffer[] = [];
  const copies: Instances[] = [];
  for (const { mesh, places } of instances) {
    const copy: Record<string, unknown> = { ...mesh };
    for (const [name, array] of Object.entries(copy)) {
      if (!ArrayBuffer.isView(array) || array.byteLength <= STEP_BYTES) continue;
      buffers.push(await copyInSteps(array));
      copy[name] = Reflect.construct(array.constructor, [buffers.at(-1)]);
    }
    copies.push({ mesh: { ...mesh, ...copy }, places });
  }
  worker.postMessage({ question, instances: copies } satisfies Examination, buffers);
}

async function copyInSteps({ buffer, byteOffset, byteLength }: ArrayBufferView): Promise<ArrayBuffer> {
  const [from, to] = [new Uint8Array(buffer, byteOffset, byteLength), new Uint8Array(byteLength)];
  for (let at = 0; at < byteLength; at += STEP_BYTES) {
    await letEventsThrough();
    to.set(from.subarray(at, at + STEP_BYTES), at);
  }
  return to.buffer;
}
