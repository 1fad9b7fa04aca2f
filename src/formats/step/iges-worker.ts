import { serveReader } from "../on-worker.js";
import { tessellate } from "./tessellate.js";

await serveReader((file, observer) => tessellate("iges", file, observer));
