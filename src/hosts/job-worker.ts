// A thread that runs jobs. Each row is the name of a job, and the module that exports a function of that name.
import { type MessagePort, parentPort } from "node:worker_threads";
import { serveJobs } from "../threads/messages.js";

serveJobs(parentPort as MessagePort, {
  decodeShrunk: () => import("../image/texture-budget.js"),
  packRecords: () => import("../formats/las/pack.js"),
  packChunks: () => import("../formats/las/decompress.js"),
  findRunsToKeep: () => import("../formats/obj/runs.js"),
  subtractCutters: () => import("../formats/3mf/subtract.js"),
  tessellate: () => import("../formats/step/tessellate.js"),
  measureInstances: () => import("../inspect/info/measures.js"),
  findClosedShells: () => import("../inspect/section/closed-shells.js"),
  measureParts: () => import("../inspect/info/measures.js"),
  measureShare: () => import("../inspect/assembly/measure.js"),
  measureAssembly: () => import("../inspect/assembly/measure.js"),
  checkInstances: () => import("../inspect/check/index.js"),
  findAlignment: () => import("../inspect/diff/align.js"),
  findSolidParts: () => import("../inspect/diff/groups.js"),
  prepareVersion: () => import("../inspect/diff/prepare.js"),
  findSide: () => import("../inspect/diff/side.js"),
  buildPointTree: () => import("../inspect/distance/point-tree.js"),
  measureOneWay: () => import("../inspect/distance/one-way.js"),
  findingsOf: () => import("../inspect/measure/survey.js"),
  flatEdgesOf: () => import("../render/resident/flat-edges.js"),
  buildLevels: () => import("../render/detail/build.js"),
  thumbnailOf: () => import("./thumbnail.js"),
});
