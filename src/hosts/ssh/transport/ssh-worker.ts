// The entry point of the transport's thread.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { runTransport } from "./transport.js";

await runTransport(parentPort as MessagePort, workerData);
