// The thread that looks at every triangle of a large scene for the viewer, so that keys and frames go on meanwhile.
import { parentPort } from "node:worker_threads";
import { type Examination, QUESTIONS } from "../viewer/analysis/examine.js";

parentPort?.once("message", ({ question, instances }: Examination) => {
  parentPort?.postMessage(QUESTIONS[question](instances));
});
