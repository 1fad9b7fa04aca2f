// The thread that finds the closed bodies of a large model, for its first section.
import { findBodies } from "../../scene/section/bodies.js";
import { serveErrands } from "../../threads/errands.js";

serveErrands(findBodies);
