import { once } from "node:events";
import { type Description, descriptionOf } from "../../scene/describe.js";
import { type Instances, instancesOf } from "../../scene/instances.js";
import { measureInstances } from "../../scene/measures.js";
import type { Scene } from "../../scene/scene.js";
import { type FaultyEdges, faultyEdgesOf } from "../../scene/surface.js";
import { startWorker } from "../../threads/start-worker.js";

export const QUESTIONS = { description: measureInstances, faults: faultyEdgesOf };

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

async function ask(workerData: Examination): Promise<ReturnType<(typeof QUESTIONS)[Examination["question"]]>> {
  const worker = startWorker("examine-worker", { workerData });
  if (!worker) return QUESTIONS[workerData.question](workerData.instances);
  const answer = once(worker, "message");
  // Only now, because listening for messages holds the process again.
  worker.unref();
  return (await answer)[0];
}
