import { serveTasks } from "../task-threads.js";
import { type LasTask, packRecords } from "./task.js";

serveTasks(async (task: LasTask) => {
  const { header, bytes, chunks } = task;
  return packRecords(task, chunks ? (await import("./decompress.js")).decompress(header, bytes, chunks) : bytes);
});
