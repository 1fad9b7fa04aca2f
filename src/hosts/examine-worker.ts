// The thread that looks at every triangle of a large scene for the viewer, so that keys and frames go on meanwhile.
import { parentPort, workerData } from "node:worker_threads";
import { type Examination, QUESTIONS } from "../viewer/analysis/examine.js";

const { question, instances } = workerData as Examination;
parentPort?.postMessage(QUESTIONS[question](instances));
