// The thread that cuts negative parts, since Manifold takes seconds over a large mesh and cannot be interrupted.
import { parentPort } from "node:worker_threads";
import { type Subtraction, subtract } from "./subtract.js";

parentPort?.on("message", async (job: Subtraction) => parentPort?.postMessage(await subtract(job)));
