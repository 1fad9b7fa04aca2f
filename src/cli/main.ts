import { parseAndRun } from "./parser.js";

try {
  await parseAndRun(process.argv.slice(2));
} catch (error) {
  (await import("./messages.js")).reportFailure(error);
}
