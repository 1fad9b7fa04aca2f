import { serveReader } from "../on-worker.js";
import { convertFbx } from "./convert.js";

await serveReader(convertFbx);
