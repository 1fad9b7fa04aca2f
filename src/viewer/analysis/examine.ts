import { once } from "node:events";
import { setImmediate as letEventsThrough } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import type { CheckSettings } from "../../inspect/check/findings.js";
import { checkInstances } from "../../inspect/check/index.js";
import { findSide } from "../../inspect/diff/side.js";
import type { Instances } from "../../scene/instances.js";
import { measureInstances } from "../../scene/measures.js";
import { startWorker } from "../../threads/start-worker.js";
import { findingsOf, type Survey } from "../measure/survey.js";
import { measureParts } from "../parts/geometry.js";

type Models = readonly (readonly Instances[])[];

/** Each is about one model or more, and may take a setting. */
export const QUESTIONS = {
  measures: ([model]: Models) => measureInstances(model),
  faults: ([model]: Models, settings: CheckSettings) => checkInstances(model, settings),
  parts: ([model]: Models) => measureParts(model),
  findings: ([model]: Models, survey: Survey) => findingsOf(model, survey),
  changes: ([own, other]: Models, tolerance: number | undefined) => findSide(own, other, tolerance),
};
type Questions = typeof QUESTIONS;

/** About two milliseconds of copying. */
const STEP_BYTES = 2 ** 21;

export interface Examination {
  readonly question: keyof Questions;
  readonly models: Models;
  readonly setting: unknown;
}

export const answerTo = ({ question, models, setting }: Examination): unknown =>
  QUESTIONS[question](models, setting as never);

/** Answers on a thread of its own, which does not keep the process alive; or on this one if there is no room for it. */
export function ask<Question extends keyof Questions>(
  question: Question,
  ...given: Parameters<Questions[Question]>
): Promise<ReturnType<Questions[Question]>>;
export async function ask(question: keyof Questions, ...given: unknown[]): Promise<unknown> {
  const [models, setting] = given as [Models, unknown];
  const worker = startWorker("examine-worker", {});
  if (!worker) return answerTo({ question, models, setting });
  const answer = once(worker, "message");
  // Only now, because listening for messages holds the process again.
  worker.unref();
  const [[found]] = await Promise.all([answer, send(worker, { question, models, setting })]);
  return found;
}

/** `postMessage` would copy a huge mesh in one piece, so its arrays are copied in steps and then handed over. */
async function send(worker: Worker, examination: Examination): Promise<void> {
  const buffers: ArrayBuffer[] = [];
  const models = examination.models.map((): Instances[] => []);
  for (const [at, instances] of examination.models.entries()) {
    for (const { mesh, places } of instances) {
      const copy: Record<string, unknown> = { ...mesh };
      for (const [name, array] of Object.entries(copy)) {
        if (!ArrayBuffer.isView(array) || array.byteLength <= STEP_BYTES) continue;
        buffers.push(await copyInSteps(array));
        copy[name] = Reflect.construct(array.constructor, [buffers.at(-1)]);
      }
      models[at].push({ mesh: { ...mesh, ...copy }, places });
    }
  }
  worker.postMessage({ ...examination, models } satisfies Examination, buffers);
}

async function copyInSteps({ buffer, byteOffset, byteLength }: ArrayBufferView): Promise<ArrayBuffer> {
  const [from, to] = [new Uint8Array(buffer, byteOffset, byteLength), new Uint8Array(byteLength)];
  for (let at = 0; at < byteLength; at += STEP_BYTES) {
    await letEventsThrough();
    to.set(from.subarray(at, at + STEP_BYTES), at);
  }
  return to.buffer;
}
