// The thread that looks at every triangle of a large scene for the viewer, so that keys and frames go on meanwhile.
import { parentPort } from "node:worker_threads";
import { answerTo, type Examination } from "../viewer/analysis/examine.js";

parentPort?.once("message", (examination: Examination) => parentPort?.postMessage(answerTo(examination)));
